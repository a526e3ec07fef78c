"""Compares two model dumps. The order of members counts, and the ids of instances do not."""

import collections
import json
import re
from collections.abc import Iterator
from typing import Any

Model = dict[str, Any]
# The variables of the main file are one more instance.
ROOT = -1


def links_in(value: Any, path: str) -> Iterator[tuple[str, int]]:
    if isinstance(value, dict) and "$ref" in value:
        yield path, value["$ref"]
    elif isinstance(value, (list, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from links_in(item, f"{path}/{key}")


def bodies_of(model: Model) -> dict[int, dict[str, Any]]:
    bodies = {ROOT: {"$type": "main.cf"} | model["variables"]}
    for instance in model["instances"]:
        relations = {
            name: [{"$ref": member} if isinstance(member, int) else member for member in members]
            for name, members in instance["relations"].items()
            if members
        }
        bodies[instance["id"]] = {"$type": instance["type"]} | instance["attributes"] | relations
    return bodies


def without_ids(value: Any) -> str:
    return re.sub(r'\{"\$ref": \d+\}', "@", json.dumps(value, sort_keys=True))


def fingerprint(model: Model) -> list[int]:
    """Colours each instance by its values, then by its links both ways until no class splits.

    A link is labelled with its position, so even two members that look alike cannot change places
    in one list alone. The result holds only within one process.
    """
    bodies = bodies_of(model)
    links = collections.defaultdict(list)
    for source, body in bodies.items():
        for path, target in links_in(body, ""):
            links[source].append(("to " + path, target))
            links[target].append(("from " + path, source))
    colours = {key: hash(without_ids(body)) for key, body in bodies.items()}
    classes = 0
    while True:
        colours = {
            key: hash((colour, *sorted((path, colours[other]) for path, other in links[key])))
            for key, colour in colours.items()
        }
        if classes == (classes := len(set(colours.values()))):
            return sorted(colours.values())


def facts_of(model: Model) -> collections.Counter[str]:
    """Each value of each instance, with instances shown by their type and name."""
    bodies = bodies_of(model)

    def label(key: int) -> str:
        values = [value for value in bodies[key].values() if isinstance(value, (str, int))]
        return f"{bodies[key]['$type']}({bodies[key].get('name', values[1:3] or '')})"

    def show(value: Any) -> str:
        text = json.dumps(value, sort_keys=True)
        return re.sub(r'\{"\$ref": (\d+)\}', lambda match: label(int(match[1])), text)

    return collections.Counter(
        f"{label(key)}.{name} = {show(value)}"
        for key, body in bodies.items()
        for name, value in body.items()
    )


def difference(theirs: Model, ours: Model) -> str | None:
    if fingerprint(theirs) == fingerprint(ours):
        return None
    their_facts, our_facts = facts_of(theirs), facts_of(ours)
    only_theirs, only_ours = sorted(their_facts - our_facts), sorted(our_facts - their_facts)
    if not only_theirs and not only_ours:
        return "instances that look alike are linked otherwise"
    return f"inmanta-core {only_theirs[:2]}, floe {only_ours[:2]}"

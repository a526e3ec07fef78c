"""Reduces a model dump to a hash that ignores instance ids and the order inside relations.

    python3 fingerprint.py DUMP.json ...

Each instance is coloured by its type and attributes, then by its neighbours' colours until no class
splits any more. Instances of std:: types count only where the rest of the model reaches them.
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def is_ref(value: Any) -> bool:
    return isinstance(value, dict) and "$ref" in value


def refs_in(value: Any) -> Iterator[int]:
    if is_ref(value):
        yield value["$ref"]
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from refs_in(item)


def body(instance: dict[str, Any]) -> list[Any]:
    relations = {
        name: [{"$ref": m} if isinstance(m, int) else m for m in members]
        for name, members in instance["relations"].items()
        if members
    }
    return [instance["type"], instance["attributes"], relations]


def fingerprint(dump: dict[str, Any], any_order: bool = False) -> str:
    """With any_order, lists of plain values are compared as multisets too."""
    bodies = {instance["id"]: body(instance) for instance in dump["instances"]}
    pending = [i for i, b in bodies.items() if not b[0].startswith("std::")] + list(
        refs_in(dump["variables"])
    )
    colours: dict[int, str] = {}
    while pending:
        if (i := pending.pop()) not in colours:
            colours[i] = ""
            pending.extend(refs_in(bodies[i]))

    def paint(value: Any) -> Any:
        if is_ref(value):
            return {"$ref": colours[value["$ref"]]}
        if isinstance(value, dict):
            return {key: paint(item) for key, item in value.items()}
        if isinstance(value, list):
            items = [paint(item) for item in value]
            return sorted(items, key=digest) if any_order or any(map(is_ref, value)) else items
        return value

    classes = 0
    while True:
        colours = {i: digest([colours[i], *map(paint, bodies[i])]) for i in colours}
        if classes == (classes := len(set(colours.values()))):
            return digest([sorted(colours.values()), paint(dump["variables"])])


if __name__ == "__main__":
    for path in sys.argv[1:]:
        data = json.loads(Path(path).read_bytes())
        print(fingerprint(data.get("model", data)), path)

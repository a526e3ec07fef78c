"""Compares two dumps, whose ids are arbitrary. The order of members counts.

Every instance gets a colour for its content, and the colours are refined by those of its
neighbours until they split no further. The models match if they hold the same colours equally
often. Equal models always match. Unequal ones can only if no instance's surroundings tell them
apart, such as one ring of six identical instances and two rings of three.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

Dump = dict[str, Any]
Node = tuple[int, int | None]  # Which model, and an instance's id or None for the variables.
Edge = tuple[str, Node]


def difference(left: Dump, right: Dump) -> str | None:
    """Describes one thing that only one of the models has, or returns None if they match."""
    contents: dict[Node, str] = {}
    edges: dict[Node, list[Edge]] = defaultdict(list)
    for side, dump in enumerate((left, right)):
        for identifier, content, references in _parts(dump):
            contents[side, identifier] = content
            for name, target in references:
                edges[side, identifier].append((f">{name}", (side, target)))
                edges[side, target].append((f"<{name}", (side, identifier)))

    colours = _paint(contents)
    count = 0
    while (odd := _unbalanced(colours)) is None and len(set(colours.values())) > count:
        count = len(set(colours.values()))
        colours = _paint(
            {
                node: (colour, *sorted((name, colours[other]) for name, other in edges[node]))
                for node, colour in colours.items()
            }
        )
    if odd is None:
        return None
    side_name = ("first", "second")[odd[0]]
    return f"the {side_name} model has no match for {contents[odd]}" + " and its links" * (
        count > 0
    )


def _parts(dump: Dump) -> Iterator[tuple[int | None, str, list[tuple[str, int]]]]:
    """Each instance and the variables: the id, the content less references, and the references."""
    references: list[tuple[str, int]] = []
    yield None, _text({"variables": _detach(dump["variables"], "", references)}), references
    for instance in dump["instances"]:
        references = [
            (f"{name}/{place}", member)
            for name, members in instance["relations"].items()
            for place, member in enumerate(members)
        ]
        attributes = _detach(instance["attributes"], "", references)
        yield instance["id"], _text({instance["type"]: attributes}), references


def _detach(value: Any, path: str, references: list[tuple[str, int]]) -> Any:
    """Returns the value without the ids in it, which go to `references` with their places."""
    match value:
        case {"$ref": target}:
            references.append((path, target))
            return {"$ref": None}
        case dict():
            return {k: _detach(v, f"{path}/{k!r}", references) for k, v in value.items()}
        case list():
            return [_detach(v, f"{path}/{i}", references) for i, v in enumerate(value)]
    return value


def _text(value: Any) -> str:
    """As text, 1, 1.0 and true differ."""
    return json.dumps(value, sort_keys=True)


def _paint(descriptions: dict[Node, str] | dict[Node, tuple[Hashable, ...]]) -> dict[Node, int]:
    palette: dict[Hashable, int] = {}
    return {node: palette.setdefault(text, len(palette)) for node, text in descriptions.items()}


def _unbalanced(colours: dict[Node, int]) -> Node | None:
    """A node whose colour is commoner in its own model than in the other."""
    counts = Counter((side, colour) for (side, _), colour in colours.items())
    for node, colour in colours.items():
        if counts[node[0], colour] > counts[1 - node[0], colour]:
            return node
    return None

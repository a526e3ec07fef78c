"""Finds the differences between two recorded compiles.

Instances have no names, so they are matched by colour refinement: an instance's first colour comes
from its own values, and each later one also from the colours of the instances that it refers to.
The first round in which the two models have different colours is the nearest to the cause.
"""

import json
import os.path
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

Record = Mapping[str, Any]
# How far a difference in shape alone may be from anything that tells two instances apart.
_MOST_ROUNDS = 64
_WIDTH = 160


class Difference(NamedTuple):
    subject: str
    left: str
    right: str


def find(left: Record, right: Record) -> Iterator[Difference]:
    models = _Model(left), _Model(right)
    if unmatched := _refine(*models):
        yield from _instance_differences(*models, *unmatched)
    else:
        yield from _variable_differences(*models)
    yield from _resource_differences(left["resources"], right["resources"])


def _text(value: Any, name_instance: Callable[[int], str]) -> str:
    """A relation has no order, so a list that holds an instance is sorted."""
    match value:
        case list():
            items = [_text(item, name_instance) for item in value]
            is_relation = any(isinstance(item, dict) and "instance" in item for item in value)
            return f"[{', '.join(sorted(items) if is_relation else items)}]"
        case {"instance": number}:
            return name_instance(number)
        case {"other": text}:
            return f"<{text}>"
        case {"dict": entries}:
            items = [f"{json.dumps(k)}: {_text(v, name_instance)}" for k, v in entries.items()]
            return f"{{{', '.join(sorted(items))}}}"
        case dict():
            ((reference, arguments),) = value.items()
            return reference + _text(arguments, name_instance)
    return json.dumps(value)


class _Model:
    def __init__(self, record: Record) -> None:
        self.instances: list[Record] = record["instances"]
        self.variables: Record = record["variables"]
        self.colours = [0] * len(self.instances)

    def coloured(self, value: Any) -> str:
        return _text(value, lambda number: f"#{self.colours[number]}")

    def signature(self, number: int) -> dict[str, str]:
        fields = self.instances[number]["fields"]
        return {name: self.coloured(fields[name]) for name in sorted(fields)}

    def label(self, number: int, depth: int = 2) -> str:
        """The entity and the index key, or else the first attributes."""
        instance = self.instances[number]
        if depth == 0:
            return str(instance["entity"])
        fields = instance["fields"]
        names = instance["keys"] or [n for n in fields if isinstance(fields[n], str | int)][:3]
        key = (f"{n}={_text(fields[n], lambda other: self.label(other, depth - 1))}" for n in names)
        return f"{instance['entity']}({', '.join(key)[:_WIDTH]})"

    def shown(self, values: Record, name: str) -> str:
        return _text(values[name], self.label) if name in values else "(absent)"


def _refine(left: _Model, right: _Model) -> tuple[list[int], list[int]] | None:
    """Returns the instances of each model that have no match, if there are any."""
    colour_count = 0
    for _ in range(_MOST_ROUNDS):
        palette: dict[tuple[object, ...], int] = {}
        left_colours, right_colours = (
            [
                palette.setdefault((instance["entity"], *model.signature(n).items()), len(palette))
                for n, instance in enumerate(model.instances)
            ]
            for model in (left, right)
        )
        if Counter(left_colours) != Counter(right_colours):
            return _surplus(left_colours, right_colours), _surplus(right_colours, left_colours)
        left.colours, right.colours = left_colours, right_colours
        if len(palette) == colour_count:
            break
        colour_count = len(palette)
    return None


def _surplus(colours: list[int], others: list[int]) -> list[int]:
    left_to_match = Counter(others)
    surplus = []
    for number, colour in enumerate(colours):
        left_to_match[colour] -= 1
        if left_to_match[colour] < 0:
            surplus.append(number)
    return surplus


def _instance_differences(
    left: _Model, right: _Model, left_surplus: list[int], right_surplus: list[int]
) -> Iterator[Difference]:
    by_label: dict[str, list[int]] = {}
    for number in right_surplus:
        by_label.setdefault(right.label(number), []).append(number)
    for number in left_surplus:
        label = left.label(number)
        if not by_label.get(label):
            yield Difference(f"instance {label}", "present", "(absent)")
            continue
        other = by_label[label].pop()
        for name in _differing(left.signature(number), right.signature(other)):
            yield _difference(
                f"instance {label}, attribute {name}",
                left.shown(left.instances[number]["fields"], name),
                right.shown(right.instances[other]["fields"], name),
            )
    for label, numbers in by_label.items():
        yield from [Difference(f"instance {label}", "(absent)", "present")] * len(numbers)


def _variable_differences(left: _Model, right: _Model) -> Iterator[Difference]:
    coloured = ({n: m.coloured(value) for n, value in m.variables.items()} for m in (left, right))
    for name in _differing(*coloured):
        shown = left.shown(left.variables, name), right.shown(right.variables, name)
        yield _difference(f"variable {name}", *shown)


def _resource_differences(left: Record, right: Record) -> Iterator[Difference]:
    for name in sorted(left.keys() | right.keys()):
        if name not in left or name not in right:
            sides = ("present" if name in side else "(absent)" for side in (left, right))
            yield Difference(f"resource {name}", *sides)
            continue
        texts = [
            {field: json.dumps(value, sort_keys=True) for field, value in side[name].items()}
            for side in (left, right)
        ]
        for field in _differing(*texts):
            shown = (side.get(field, "(absent)") for side in texts)
            yield _difference(f"resource {name}, field {field}", *shown)


def _differing(left: Mapping[str, str], right: Mapping[str, str]) -> list[str]:
    return sorted(name for name in left.keys() | right.keys() if left.get(name) != right.get(name))


def _difference(subject: str, left: str, right: str) -> Difference:
    """Cuts long texts down to where they part."""
    start = max(0, len(os.path.commonprefix([left, right])) - _WIDTH // 4)
    if max(len(left), len(right)) <= _WIDTH:
        start = 0

    def cut(text: str) -> str:
        end = start + _WIDTH
        return "..." * (start > 0) + text[start:end] + "..." * (len(text) > end)

    return Difference(subject, cut(left), cut(right))

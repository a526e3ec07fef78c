"""Finds the differences between two recorded compiles.

Instances have no names, so they are matched by colour refinement: an instance's first colour comes
from its own values, and each later one also from the colours of the instances that it refers to.
The first round in which the two models have different colours is the nearest to the cause.
"""

import json
import os.path
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from floe_inmanta.crosscheck import order

Record = Mapping[str, Any]
# How far a difference in shape alone may be from anything that tells two instances apart.
_MOST_ROUNDS = 64
_WIDTH = 160
_ORDER_ALONE = "only the order differs"


class Difference(NamedTuple):
    subject: str
    left: str
    right: str
    notes: tuple[str, ...] = ()


def find(left: Record, right: Record) -> Iterator[Difference]:
    models = _Model(left), _Model(right)
    explain = _Explainer(*models, right["reads"])
    if unmatched := _refine(*models):
        yield from _instance_differences(*models, *unmatched, explain)
    else:
        yield from _variable_differences(*models, explain)
    yield from _resource_differences(left["resources"], right["resources"], explain)


def _text(value: Any, name_instance: Callable[[int], str]) -> str:
    match value:
        case list():
            return f"[{', '.join(_text(item, name_instance) for item in value)}]"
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
    return json.dumps(value, ensure_ascii=False)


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

    def members(self, number: int, name: str) -> list[int]:
        """The colours of the instances in a list."""
        return [self.colours[member] for member in _members(self.instances[number], name)]

    def label(self, number: int, depth: int = 2) -> str:
        """The entity and the index key, or else the first attributes."""
        instance = self.instances[number]
        if depth == 0:
            return str(instance["entity"])
        fields = instance["fields"]
        names = instance["keys"] or _plain_names(instance)[: self._telling[instance["entity"]]]
        key = (f"{n}={_text(fields[n], lambda other: self.label(other, depth - 1))}" for n in names)
        return f"{instance['entity']}({', '.join(key)[:_WIDTH]})"

    @cached_property
    def _telling(self) -> dict[str, int]:
        """By entity, how many attributes tell its instances apart. Any more may be what differs."""
        rows: dict[str, list[tuple[object, ...]]] = {}
        for instance in self.instances:
            values = tuple(instance["fields"][name] for name in _plain_names(instance))
            rows.setdefault(instance["entity"], []).append(values)
        return {
            entity: next((n for n in (1, 2) if len({row[:n] for row in own}) == len(own)), 3)
            for entity, own in rows.items()
        }

    def shown(self, values: Record, name: str) -> str:
        return _text(values[name], self.label) if name in values else "(absent)"


def _plain_names(instance: Record) -> list[str]:
    fields = instance["fields"]
    return [name for kind in (str, int) for name in fields if isinstance(fields[name], kind)]


def _members(instance: Record, name: str) -> list[int]:
    items = instance["fields"][name] if name in instance["owners"] else []
    return [item["instance"] for item in items if isinstance(item, dict) and "instance" in item]


class _Explainer:
    """Makes a Difference of two texts, with what order has to do with it."""

    def __init__(self, left: _Model, right: _Model, reads: Mapping[str, Sequence[str]]) -> None:
        self._left, self._right, self._reads = left, right, reads

    def __call__(self, subject: str, left: str, right: str) -> Difference:
        notes = [_ORDER_ALONE] if order.have_same_words(left, right) else []
        if relation := order.find_source(self._swaps, left, right):
            notes.append(f"it follows {order.describe_reads(relation, self._reads)}")
        return Difference(subject, *_differing_parts(left, right), tuple(notes))

    def reordered(self, subject: str, left: str, right: str, relation: str) -> Difference:
        notes = _ORDER_ALONE, f"it is {order.describe_reads(relation, self._reads)}"
        return Difference(subject, *_differing_parts(left, right), notes)

    @cached_property
    def _swaps(self) -> list[order.Swap]:
        left, right = self._left, self._right
        labels = [[model.label(n) for n in range(len(model.instances))] for model in (left, right)]
        partners = dict(zip(labels[1], right.instances, strict=True))
        swaps = []
        for label, instance in zip(labels[0], left.instances, strict=True):
            for name, owner in instance["owners"].items() if label in partners else ():
                ours = {labels[0][n]: left.instances[n] for n in _members(instance, name)}
                theirs = [labels[1][n] for n in _members(partners[label], name)]
                pairs = ((a, b) for a, b in zip(ours, theirs, strict=False) if a != b and b in ours)
                if pair := next(pairs, None):
                    swaps.append(order.Swap(f"{owner}.{name}", *(ours[n]["fields"] for n in pair)))
        return sorted(swaps, key=lambda swap: swap.relation not in self._reads)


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
    left: _Model,
    right: _Model,
    left_surplus: list[int],
    right_surplus: list[int],
    explain: _Explainer,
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
            subject = f"instance {label}, attribute {name}"
            ours, theirs = left.instances[number], right.instances[other]
            shown = left.shown(ours["fields"], name), right.shown(theirs["fields"], name)
            members = left.members(number, name), right.members(other, name)
            if members[0] and sorted(members[0]) == sorted(members[1]):
                yield explain.reordered(subject, *shown, f"{ours['owners'][name]}.{name}")
            else:
                yield explain(subject, *shown)
    for label, numbers in by_label.items():
        yield from [Difference(f"instance {label}", "(absent)", "present")] * len(numbers)


def _variable_differences(left: _Model, right: _Model, explain: _Explainer) -> Iterator[Difference]:
    coloured = ({n: m.coloured(value) for n, value in m.variables.items()} for m in (left, right))
    for name in _differing(*coloured):
        shown = left.shown(left.variables, name), right.shown(right.variables, name)
        yield explain(f"variable {name}", *shown)


def _resource_differences(left: Record, right: Record, explain: _Explainer) -> Iterator[Difference]:
    for name in sorted(left.keys() | right.keys()):
        if name not in left or name not in right:
            ours, theirs = ("present" if name in side else "(absent)" for side in (left, right))
            yield Difference(f"resource {name}", ours, theirs)
            continue
        texts = [
            {
                field: json.dumps(value, sort_keys=True, ensure_ascii=False)
                for field, value in side[name].items()
            }
            for side in (left, right)
        ]
        for field in _differing(*texts):
            shown = (side.get(field, "(absent)") for side in texts)
            yield explain(f"resource {name}, field {field}", *shown)


def _differing(left: Mapping[str, str], right: Mapping[str, str]) -> list[str]:
    return sorted(name for name in left.keys() | right.keys() if left.get(name) != right.get(name))


def _differing_parts(left: str, right: str) -> tuple[str, str]:
    """Cuts long texts down to where they part."""
    start = max(0, len(os.path.commonprefix([left, right])) - _WIDTH // 4)
    if max(len(left), len(right)) <= _WIDTH:
        start = 0

    def cut(text: str) -> str:
        end = start + _WIDTH
        return "..." * (start > 0) + text[start:end] + "..." * (len(text) > end)

    return cut(left), cut(right)

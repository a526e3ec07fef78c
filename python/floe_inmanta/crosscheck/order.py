"""Tells when two texts differ in order alone, and which relation they take that order from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class Swap(NamedTuple):
    """Two members of one list, which stand the other way round in the second model."""

    relation: str
    first: Mapping[str, Any]  # Its fields.
    second: Mapping[str, Any]


def have_same_words(left: str, right: str) -> bool:
    # An escape such as \n is no part of the word after it.
    words = re.compile(r"\\[nrt]|\w+|\W")
    return sorted(words.findall(left)) == sorted(words.findall(right))


def find_source(swaps: Iterable[Swap], left: str, right: str) -> str | None:
    """A relation whose members swap places as values of theirs do between the texts."""
    for swap in swaps:
        for name, value in swap.first.items():
            other = swap.second.get(name)
            if isinstance(value, str | int) and isinstance(other, str | int):
                first, second = str(value), str(other)
                if _precedes(left, first, second) and _precedes(right, second, first):
                    return swap.relation
    return None


def describe_reads(relation: str, reads: Mapping[str, Sequence[str]]) -> str:
    places = ", ".join(reads.get(relation, ()))
    return f"the order of {relation}" + (f", which is read at {places}" if places else "")


def _precedes(text: str, first: str, second: str) -> bool:
    return 0 <= text.find(first) < text.find(second)

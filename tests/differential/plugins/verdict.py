"""Decides whether the compilers agree on a program."""

import enum
import itertools
import re
from typing import NamedTuple

from compilers import FLOE, INMANTA, PLAIN_FLOE

# The generator puts such a word in the name or the message of each fault that it plants.
_PLANTED = re.compile(r"fault\d+")
_WRONG_FREEZE = re.compile(r"List modified after freeze|Optional variable accessed.*after")


class Result(enum.Enum):
    PASSED = enum.auto()
    NOT_COMPARED = enum.auto()
    FAILED = enum.auto()


class Verdict(NamedTuple):
    result: Result
    kind: str
    detail: str = ""


def judge(outcomes):
    theirs = outcomes[INMANTA]
    for name in (FLOE, PLAIN_FLOE):
        ours = outcomes[name]
        if ours.has_hung or ours.status not in (0, 1):
            kind = f"{name} {'hangs' if ours.has_hung else 'crashes'}"
            return Verdict(Result.FAILED, kind, ours.errors)
    if theirs.status not in (0, 1):
        return Verdict(Result.NOT_COMPARED, "inmanta-core hangs or crashes", theirs.errors)
    is_wrong_freeze = theirs.status == 1 and _WRONG_FREEZE.search(theirs.errors)
    pairs = [(FLOE, PLAIN_FLOE)] if is_wrong_freeze else [(INMANTA, FLOE), (INMANTA, PLAIN_FLOE)]
    for left, right in pairs:
        if difference := _difference(outcomes[left], outcomes[right]):
            what, left_side, right_side = difference
            detail = f"{left}: {left_side}\n{right}: {right_side}"
            return Verdict(Result.FAILED, f"{right} differs in {what}", detail)
    if is_wrong_freeze:
        return Verdict(Result.NOT_COMPARED, "inmanta-core freezes the wrong list", theirs.errors)
    if theirs.status == 0:
        return Verdict(Result.PASSED, "same output and export")
    if _PLANTED.search(theirs.errors):
        return Verdict(Result.PASSED, "same planted fault")
    return Verdict(Result.NOT_COMPARED, "all fail, on no planted fault", theirs.errors)


def _difference(left, right):
    """What differs first, and how it is on each side."""
    if left.status != right.status:
        return "its exit status", _ending(left), _ending(right)
    if left.status:
        planted = set(_PLANTED.findall(left.errors))
        is_other = planted and planted.isdisjoint(_PLANTED.findall(right.errors))
        return ("its error", _ending(left), _ending(right)) if is_other else None
    for lines in itertools.zip_longest(left.printed, right.printed):
        if lines[0] != lines[1]:
            is_order = sorted(left.printed) == sorted(right.printed)
            return "the order of its output" if is_order else "its output", *lines
    if left.fields is None or right.fields is None:
        return "its export", *(f"has a file: {side.fields is not None}" for side in (left, right))
    for key in sorted(left.fields.keys() | right.fields.keys()):
        if left.fields.get(key) != right.fields.get(key):
            return "its export", *(f"{key} = {side.fields.get(key)}" for side in (left, right))
    return None


def _ending(outcome):
    return f"fails with\n{outcome.errors[-1500:]}" if outcome.status else "succeeds"

"""What the language's operators make of a plugin's own objects."""

import numbers
import operator
import re
import string
from collections.abc import Callable
from typing import Any

from inmanta.ast import MultiUnsetException, UnsetException
from inmanta.ast.type import TYPES
from inmanta.references import Reference

from floe_inmanta.core.variables import missing_values

_ON_NUMBERS: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "**": operator.pow,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _format(value: object, conversion: str, spec: str) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return format(string.Formatter().convert_field(value, conversion or None), spec)


def contents(value: object) -> str:
    """As Opaque::contents(). A reference's own repr() may leave out its arguments."""
    match value:
        case Reference():
            arguments = (f"{name}={contents(item)}" for name, item in value.arguments.items())
            return f"{type(value).__name__}({', '.join(arguments)})"
        case list() | tuple():
            return f"[{', '.join(map(contents, value))}]"
        case dict():
            entries = sorted(f"{key!r}: {contents(item)}" for key, item in value.items())
            return f"{{{', '.join(entries)}}}"
        case str():
            return repr(value)
    return re.sub(r" at 0x[0-9a-f]+|(?<=\w) [0-9a-f]{12}\b", "", repr(value))


_ON_ANY: dict[str, Callable[..., object]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "contents": contents,
    "equals": lambda left, right: bool(left == right),
    "format": _format,
    "repr": repr,
}


def classify(value: object) -> tuple[bool, bool]:
    """Whether it is a reference, and whether a `list` or `dict` attribute may hold it."""
    return isinstance(value, Reference), isinstance(value, Reference | numbers.Number | str)


def apply(operation: str, *operands: object) -> object:
    """As Opaque::apply() in model/value.h. It gives a Pending if the object's code has to wait."""
    try:
        return _apply(operation, *operands)
    except (UnsetException, MultiUnsetException) as error:
        if missing := missing_values(error):
            return missing[0]
        raise


def _apply(operation: str, *operands: object) -> object:
    if operation in TYPES:
        return TYPES[operation].cast(*operands)
    if operation in _ON_ANY:
        return _ON_ANY[operation](*operands)
    joins = operation == "+" and all(isinstance(operand, str) for operand in operands)
    if not joins and not all(isinstance(operand, int | float) for operand in operands):
        left, right = (type(operand).__name__ for operand in operands)
        raise TypeError(f"`{operation}` does not apply to objects of type `{left}` and `{right}`")
    return _ON_NUMBERS[operation](*operands)

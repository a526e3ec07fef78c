"""Tells the extension of each list or dict that a template is about to change.

The extension finds changes by comparing, and cannot afford that for a large value at every call.
But a template reaches a method such as `append` only through a `CallProxy`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from types import BuiltinMethodType, MethodWrapperType
from typing import Any

from inmanta.execute.proxy import CallProxy

from floe_inmanta._native import Session

_CHANGING = {
    *("append", "clear", "extend", "insert", "pop", "popitem", "remove", "reverse", "setdefault"),
    *("sort", "update", "__delitem__", "__iadd__", "__imul__", "__ior__", "__setitem__"),
}


@contextmanager
def announced_to(session: Session) -> Iterator[None]:
    original = CallProxy.__init__

    def announce(proxy: CallProxy, instance: Any, *arguments: Any, **keywords: Any) -> None:
        is_built_in = type(instance) in (BuiltinMethodType, MethodWrapperType)
        if is_built_in and instance.__name__ in _CHANGING:
            session.expect_change(instance.__self__)
        original(proxy, instance, *arguments, **keywords)

    CallProxy.__init__ = announce
    try:
        yield
    finally:
        if CallProxy.__init__ is announce:
            CallProxy.__init__ = original

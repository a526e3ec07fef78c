"""Keeps on disk the code that Python generates for dataclasses and named tuples.

Python writes their methods as text, and compiles that at each start. The libraries of inmanta-core
have a hundred such classes. The text alone decides the code, so it is the key.
"""

import collections
import dataclasses
import functools
import importlib.util
import marshal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from floe_inmanta.disk_cache import DiskCache

DISK = DiskCache("classes")
_MOST_KEPT = 1000  # Each upgrade of a library leaves some behind.
# Each module, with the built-in function to which it gives its text.
_GENERATORS: tuple[tuple[Any, Callable[..., Any]], ...] = ((dataclasses, exec), (collections, eval))


class _Store:
    """All of the code is one entry, as a file for each class would cost what it saves."""

    def __init__(self) -> None:
        self._key = ascii((importlib.util.MAGIC_NUMBER, sys.flags.optimize, sys.prefix)).encode()
        self._has_grown = False

    @functools.cached_property
    def _codes(self) -> dict[tuple[str, str], CodeType]:
        stored = DISK.get(self._key)
        codes = {} if stored is None else marshal.loads(stored)
        return codes if len(codes) < _MOST_KEPT else {}

    def run(self, function: Callable[..., Any], source: object, *namespaces: object) -> Any:
        if type(source) is str:
            key = source, function.__name__
            if key not in self._codes:
                self._codes[key] = compile(source, "<string>", key[1], dont_inherit=True)
                self._has_grown = True
            source = self._codes[key]
        return function(source, *namespaces)

    def put(self) -> None:
        if self._has_grown:
            DISK.put(self._key, marshal.dumps(self._codes))


@contextmanager
def kept() -> Iterator[None]:
    """Wraps imports that come before any module's code, which thus never meets the patch."""
    store = _Store()
    for home, function in _GENERATORS:
        setattr(home, function.__name__, functools.partial(store.run, function))
    try:
        yield
    finally:
        for home, function in _GENERATORS:
            delattr(home, function.__name__)
    store.put()

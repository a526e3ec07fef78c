"""A dict whose values are made when they are first asked for."""

from collections.abc import Callable, Iterable
from typing import Any


class LazyDict(dict[str, Any]):
    """Reading one key makes one value. Any other use first makes them all, in their order."""

    def __init__(self, find: Callable[[str], Any], names: Callable[[], Iterable[str]]) -> None:
        """`find` gives None for a key that is absent."""
        self._find = find
        self._names = names
        self._is_full = False

    def __missing__(self, key: str) -> Any:
        value = self._find(key) if isinstance(key, str) and not self._is_full else None
        if value is None:
            raise KeyError(key)
        dict.__setitem__(self, key, value)
        return value

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __bool__(self) -> bool:
        return dict.__len__(self) != 0 or len(self) != 0

    def __reduce__(self) -> tuple[type, tuple[list[tuple[str, Any]]]]:
        return dict, (list(self.items()),)

    def _fill(self) -> None:
        if not self._is_full:
            full = {name: self[name] for name in self._names()}
            dict.clear(self)
            dict.update(self, full)
            self._is_full = True


def _filling(name: str) -> Callable[..., Any]:
    def method(self: LazyDict, *arguments: Any, **keywords: Any) -> Any:
        for operand in (self, *arguments):
            if isinstance(operand, LazyDict):
                operand._fill()
        return getattr(dict, name)(self, *arguments, **keywords)

    return method


for _name in (
    *("__delitem__", "__eq__", "__ior__", "__iter__", "__len__", "__ne__", "__or__", "__repr__"),
    *("__reversed__", "__ror__", "__setitem__", "clear", "copy", "items", "keys", "pop"),
    *("popitem", "setdefault", "update", "values"),
):
    setattr(LazyDict, _name, _filling(_name))

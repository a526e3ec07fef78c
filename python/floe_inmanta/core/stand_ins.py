"""Stand-ins for the names that inmanta-core takes from a module that has not run yet.

Only the globals of inmanta-core's own modules hold one, and only until its module has run.
"""

from types import ModuleType
from typing import Any

_holders: dict[ModuleType, set[str]] = {}  # With the globals that may be stand-ins.


class StandIn:
    def __init__(self, home: ModuleType, name: str) -> None:
        self._home = home
        self._name = name

    def _target(self) -> Any:
        return getattr(self._home, self._name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `typing` probes all that an annotation holds.
            raise AttributeError(name)
        return getattr(self._target(), name)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self._target()(*args, **kwargs)

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (self._target(),)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._target())

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._target())

    def __getitem__(self, _parameters: object) -> "StandIn":
        return self

    def __or__(self, _other: object) -> type:
        return object

    __ror__ = __or__


class _RealOutside:
    """Makes a module's global the real thing to all but the module's own code."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, holder: ModuleType, _owner: type) -> Any:
        try:
            value = vars(holder)[self._name]
        except KeyError:
            raise AttributeError(self._name) from None
        return value._target() if type(value) is StandIn else value

    def __set__(self, holder: ModuleType, value: object) -> None:
        vars(holder)[self._name] = value

    def __delete__(self, holder: ModuleType) -> None:
        del vars(holder)[self._name]


def make(home: ModuleType, name: str, holder: ModuleType) -> StandIn:
    """For the module `holder`, which is being imported."""
    if name not in _holders.setdefault(holder, set()):
        _holders[holder].add(name)
        holder.__class__ = type("module", (type(holder),), {name: _RealOutside(name)})
    return StandIn(home, name)


def replace(home: ModuleType) -> None:
    """Call it once that module has run."""
    for holder, names in list(_holders.items()):
        namespace = vars(holder)
        held = {name: kept for name in names if type(kept := namespace.get(name)) is StandIn}
        for name, stand_in in held.items():
            if stand_in._home is home:
                namespace[name] = stand_in._target()
        if all(stand_in._home is home for stand_in in held.values()):
            holder.__class__ = ModuleType
            _holders.pop(holder, None)

"""Stand-ins for the names that are taken from a module that has not run yet.

Only code whose source floe has checked holds one, and only until that module has run.
"""

from types import ModuleType
from typing import Any

_holders: dict[ModuleType, set[str]] = {}  # With the globals that may be stand-ins.


class StandIn:
    def __init__(self, home: ModuleType, name: str, **attributes: object) -> None:
        vars(self).update(attributes)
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


class _Holder(ModuleType):
    """Each holder has a subclass, with a _RealOutside for each of its stand-ins."""


def note_holder(holder: ModuleType, name: str) -> None:
    """That module is being imported, and is about to get a stand-in for one of its globals."""
    if name not in _holders.setdefault(holder, set()):
        _holders[holder].add(name)
        _set_class(holder)


def replace(home: ModuleType) -> None:
    """Call it once that module has run."""
    if home in _holders:
        _set_class(home)
    for holder, names in list(_holders.items()):
        namespace = object.__getattribute__(holder, "__dict__")
        for name in list(names):
            held = namespace.get(name)
            if type(held) is StandIn and held._home is home:
                held = namespace[name] = held._target()
            if type(held) is not StandIn:
                names.discard(name)
        if not names:
            _set_class(holder)
            _holders.pop(holder, None)


def _set_class(holder: ModuleType) -> None:
    """A postponed module keeps its own class until it has run."""
    if type(holder) is ModuleType or isinstance(holder, _Holder):
        names = {name: _RealOutside(name) for name in _holders.get(holder, ())}
        holder.__class__ = type("module", (_Holder,), names) if names else ModuleType

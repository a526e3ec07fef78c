"""Gives modules a fresh start for a restart, by having Python import them again.

The libraries that they brought in are imported again too, where that is safe. If the modules were
there before the compile, as under pytest, their `inmanta_reset_state` functions must do instead.
"""

import atexit
import builtins
import functools
import gc
import os
import sys
import weakref
from collections.abc import Collection, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from types import FunctionType, MethodType, ModuleType
from typing import Any

_MODULES = "inmanta_plugins"
# floe holds on to these in ways that no search of names would find.
_STAYING = {"floe_inmanta", "inmanta", "jinja2", *sys.stdlib_module_names}
_CACHED_FUNCTION = type(functools.cache(print))
# Code keeps a value in these so that it outlasts a module.
_SHARED = (builtins, sys)


def _package(module_name: object) -> str:
    return str(module_name).partition(".")[0]


def _names_in(owner: object) -> dict[str, Any]:
    """It does not wake a module that is yet to run."""
    if issubclass(type(owner), ModuleType):
        return dict(object.__getattribute__(owner, "__dict__"))
    return dict(type.__getattribute__(owner, "__dict__")) if issubclass(type(owner), type) else {}


def _wrapped(value: Any) -> list[object]:
    """What a callable of Python's own making passes its calls on to."""
    kind = type(value)
    if kind is classmethod or kind is staticmethod:
        return [value.__func__]
    if kind is MethodType:
        return [value.__func__, value.__self__]
    if kind is functools.partial or kind is functools.partialmethod:
        return [value.func, *value.args, *value.keywords.values()]
    if kind is property:
        return [value.fget, value.fset]
    if kind is FunctionType or kind is _CACHED_FUNCTION:
        return [value.__wrapped__] if "__wrapped__" in vars(value) else []
    return []


def _homes(value: object) -> Iterator[str]:
    """The modules whose code it is or holds."""
    seen, to_visit = set(), [value]
    while to_visit:
        if id(value := to_visit.pop()) not in seen:
            seen.add(id(value))
            yield _home(value)
            to_visit += _wrapped(value)


def _home(value: Any) -> str:
    kind = type(value)
    if kind is FunctionType:
        return str(value.__globals__.get("__name__"))
    if issubclass(kind, ModuleType):
        return str(_names_in(value).get("__name__"))
    return str(_names_in(value if issubclass(kind, type) else kind).get("__module__"))


def _references(module_name: str) -> Iterator[tuple[str, str]]:
    """Each name in a module and its classes, with the module that its value comes from."""
    for name, value in _names_in(sys.modules[module_name]).items():
        for home in _homes(value):
            yield f"{module_name}.{name}", home
        if _home(value) == module_name:
            for member, inner in _names_in(value).items():
                for home in _homes(inner):
                    yield f"{module_name}.{name}.{member}", home


def _is_extension(module: object) -> bool:
    return str(_names_in(module).get("__file__")).endswith(tuple(EXTENSION_SUFFIXES))


class _CodeOf:
    """It equals what belongs to one of the packages, since `atexit` has no way to list hooks."""

    def __init__(self, packages: Collection[str]) -> None:
        self._packages = packages

    def __eq__(self, other: object) -> bool:
        return any(_package(home) in self._packages for home in _homes(other))

    __hash__ = object.__hash__


def _drop_exit_hooks(packages: Collection[str]) -> None:
    """They would save what an abandoned attempt has computed, and last of all."""
    theirs: Any = _CodeOf(packages)
    atexit.unregister(theirs)
    gc.unfreeze()
    for thing in gc.get_objects():
        if type(thing) is weakref.finalize and (waiting := thing.peek()):
            owner, function, arguments, _ = waiting
            if any(theirs == part for part in (owner, function, *arguments)):
                thing.detach()
        elif issubclass(type(thing), type) and "__del__" in _names_in(thing) and theirs == thing:
            type.__setattr__(thing, "__del__", lambda _self: None)


class ModuleState:
    """Make it before the modules are loaded."""

    def __init__(self) -> None:
        self._earlier = set(sys.modules)
        self._environment = dict(os.environb)
        self._folder = os.getcwd()
        self._shared_names = [set(vars(module)) for module in _SHARED]
        newest_first = reversed(list(sys.modules))
        self._is_ours = not any(name.startswith(f"{_MODULES}.") for name in newest_first)

    def find_patch(self, libraries: Collection[str]) -> str | None:
        """A name outside the modules that leads to their code, and so would outlive them."""
        return self._survey(libraries)[1] if self._is_ours else None

    def unload(self, libraries: Collection[str], keeps_exit_hooks: bool) -> bool:
        """False if the modules have to stay. `libraries` do in any case."""
        if not self._is_ours:
            return False
        leaving, patch = self._survey(libraries)
        if patch is not None:
            return False
        if not keeps_exit_hooks:
            _drop_exit_hooks(leaving)
        for module, known in zip(_SHARED, self._shared_names, strict=True):
            for name in vars(module).keys() - known:
                if not callable(vars(module)[name]):  # A library that stays may need its function.
                    delattr(module, name)
        for name in [name for name in sys.modules if _package(name) in leaving]:
            del sys.modules[name]
        for variable in os.environb.keys() - self._environment.keys():
            del os.environb[variable]
        os.environb.update(self._environment)
        os.chdir(self._folder)
        return True

    def _survey(self, libraries: Collection[str]) -> tuple[set[str], str | None]:
        """The packages that can be imported again, and a patch that stands in the way."""
        modules: dict[str, list[str]] = {}
        for name in list(sys.modules):
            modules.setdefault(_package(name), []).append(name)
        # An extension cannot be imported twice.
        native = {_package(name) for name, module in sys.modules.items() if _is_extension(module)}
        staying = {*_STAYING, *libraries, *native, *map(_package, self._earlier)} - {_MODULES}
        to_visit = list(staying)
        while to_visit:
            for module in modules.get(to_visit.pop(), ()):
                for name, home in _references(module):
                    if home.startswith(f"{_MODULES}."):
                        return set(), name
                    if (package := _package(home)) not in staying and package != _MODULES:
                        staying.add(package)
                        to_visit.append(package)
        return modules.keys() - staying, None

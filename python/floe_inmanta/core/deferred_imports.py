"""Postpones the parts of inmanta-core's imports that a compile seldom uses.

Importing `inmanta.plugins` also imports the server, its database layer and the REST client, which
takes longer than most compiles. Here such a module runs, whole, when anything is first asked of it.
"""

import importlib._bootstrap
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib._bootstrap import _DeadlockError, _ModuleLockManager  # type: ignore[attr-defined]
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import FrameType, ModuleType
from typing import Any

from floe_inmanta.core import deferrable, deferred_models, stand_ins

# The import system has set these, and running a module does not change them.
_SET_BY_IMPORT = {
    "__class__",
    "__file__",
    "__loader__",
    "__name__",
    "__package__",
    "__path__",
    "__spec__",
}
_IS_FUNCTION = 1  # inspect.CO_OPTIMIZED.

_running: dict[str, int] = {}  # The thread that is running each module.
_offers: dict[str, tuple[Callable[[ModuleSpec], bool], dict[str, object]]] = {}
_observers: list[Callable[[ModuleType], None]] = []


class _DeferredModule(ModuleType):
    """A module whose code has not run to its end."""

    def __getattribute__(self, name: str) -> Any:
        own_name = ModuleType.__getattribute__(self, "__name__")
        if name not in _SET_BY_IMPORT and not is_running(own_name):
            asker, full_name = sys._getframe(1), f"{own_name}.{name}"
            if name in deferrable.MODULES[own_name] and is_import_system(asker):
                return None  # It only tests that the name is there.
            if (stand_in := _stand_in_for(asker, self, name)) is not None:
                return stand_in
            if full_name in deferrable.DEFINED_IN:
                return getattr(importlib.import_module(deferrable.DEFINED_IN[full_name]), name)
            if _needs_no_package(full_name):
                return importlib.import_module(full_name)
            run(self)
        return ModuleType.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _SET_BY_IMPORT and not _needs_no_package(f"{self.__name__}.{name}"):
            run(self)
        ModuleType.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        run(self)
        ModuleType.__delattr__(self, name)


def is_import_system(frame: FrameType) -> bool:
    return frame.f_globals is vars(importlib._bootstrap)


def is_running(name: str) -> bool:
    """Whether this thread is in the middle of that module."""
    return _running.get(name) == threading.get_ident()


def is_waiting(module: object) -> bool:
    return type(module) is _DeferredModule


def _needs_no_package(name: str) -> bool:
    return name in deferrable.INDEPENDENT or name in deferrable.MODULES


def _stand_in_for(asker: FrameType, home: ModuleType, name: str) -> stand_ins.StandIn | None:
    """None unless the code that asks can do with one."""
    if (spec := asker.f_globals.get("__spec__")) is None:  # `python -m` sets it too.
        return None
    # Python 3.13 evaluates the annotations of a generic function in a function of this name.
    is_generic = asker.f_code.co_name.startswith("<generic parameters of ")
    is_at_import = is_generic or not asker.f_code.co_flags & _IS_FUNCTION
    is_listed = name in deferrable.MODULES[home.__name__] and deferrable.takes_stand_ins(spec.name)
    suits, attributes = _offers.get(f"{home.__name__}.{name}", (None, {}))
    if not ((is_listed and is_at_import) or (suits and suits(spec))):
        return None
    if is_at_import:
        stand_ins.note_holder(sys.modules[asker.f_globals["__name__"]], name)
    return stand_ins.StandIn(home, name, **attributes)


def offer(full_name: str, suits: Callable[[ModuleSpec], bool], **attributes: object) -> None:
    """Code that it suits gets a stand-in with these attributes, for a name of a waiting module."""
    _offers[full_name] = suits, attributes


def _package_of(name: str) -> ModuleType | None:
    return sys.modules.get(name.rpartition(".")[0])


def run(module: ModuleType | None) -> None:
    """Runs a module that is waiting. Other threads wait for it, as they would for an import."""
    if module is None or not is_waiting(module):
        return
    name = module.__name__
    if name not in deferrable.INDEPENDENT:
        run(_package_of(name))
    try:
        with _ModuleLockManager(name):
            if is_waiting(module) and name not in _running:
                _execute(module)
    except _DeadlockError:  # A cycle of imports across threads, which Python lets pass too.
        pass


def _execute(module: ModuleType) -> None:
    name = module.__name__
    with importing(defines_models=name.startswith("inmanta.")):
        _running[name] = threading.get_ident()
        try:
            module.__loader__.exec_module(module)  # type: ignore[union-attr]
            for observer in _observers:
                observer(module)
            if is_waiting(module):
                module.__class__ = ModuleType
                stand_ins.replace(module)
        finally:
            del _running[name]


@contextmanager
def importing(defines_models: bool = False) -> Iterator[None]:
    """Wraps imports that inmanta-core makes at its start. `defines_models` postpones those."""
    with ExitStack() as context:
        if threading.active_count() == 1:  # Both change what all threads share.
            if not _running:
                context.enter_context(_before_any_filter())
            if defines_models:
                context.enter_context(deferred_models.defining())
        yield


@contextmanager
def _before_any_filter() -> Iterator[None]:
    """As at the start: the filters set since then miss its warnings, and outrank its filters."""
    with warnings.catch_warnings(action="ignore"):
        older = list(warnings.filters)
        yield
        added = [entry for entry in warnings.filters if entry not in older]
    warnings.filters += added  # type: ignore[operator]


class _Loader(SourceFileLoader):
    """It gives way to a plain loader, which is all that the module and a reload see."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__loader__ = module.__spec__.loader = SourceFileLoader(self.name, self.path)
        if self.name in deferrable.MODULES and is_installed():
            module.__class__ = _DeferredModule
        else:
            _execute(module)


class _PackageFirstLoader(SourceFileLoader):
    """Runs a postponed package, which may well import the wanted module itself."""

    def exec_module(self, module: ModuleType) -> None:
        del sys.modules[self.name]
        run(_package_of(self.name))
        importlib.import_module(self.name)


class _Finder:
    postpones = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_of_core = name.partition(".")[0] in deferrable.PACKAGES or name in deferrable.MODULES
        if target is not None or not is_of_core:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return spec
        package = name.rpartition(".")[0]
        if is_waiting(_package_of(name)) and not (_needs_no_package(name) or is_running(package)):
            spec.loader = _PackageFirstLoader(name, spec.origin)
        elif type(spec.loader) is SourceFileLoader and (
            spec.submodule_search_locations is not None
            or name in deferrable.MODULES
            or name in deferrable.CONFIGURED_BY
        ):
            spec.loader = _Loader(name, spec.origin)
        return spec


_FINDER = _Finder()


def is_installed() -> bool:
    return _FINDER.postpones


def observe(observer: Callable[[ModuleType], None]) -> None:
    """It gets each package, and each module of the tables, once that has run."""
    _observers.append(observer)


def install() -> None:
    _FINDER.postpones = True
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _FINDER)


def uninstall() -> None:
    """Runs all that is waiting.

    Imports go on waiting until then: inmanta-core's cycles of imports work only in its own order,
    or else with the modules of the table taken out of them.
    """
    left = list(deferrable.MODULES)
    while name := next((name for name in left if is_waiting(sys.modules.get(name))), None):
        left.remove(name)
        run(sys.modules[name])
    _FINDER.postpones = False
    with suppress(ValueError):  # Another thread was first.
        sys.meta_path.remove(_FINDER)

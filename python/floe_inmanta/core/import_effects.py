"""Keeps the postponed imports from showing.

A module may rely on all that importing inmanta-core does. What is cheap, such as to register the
settings, is done at the start. The rest is done just before a module could notice that it is not.
"""

import importlib
import logging
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import MethodType, ModuleType
from typing import Any

from floe_inmanta.core import deferrable, deferred_imports, deferred_models, patches, source_scan
from floe_inmanta.core.source_scan import Finding

_intercepted: list[ModuleType] = []


def start() -> None:
    """Call it before inmanta-core is imported."""
    if not patches.applies("imports"):
        return
    deferred_imports.observe(_after_import)
    deferred_imports.install()
    sys.meta_path.insert(0, _READER)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in deferrable.PACKAGES:
            _after_import(module)
    with deferred_models.defining():
        # inmanta-core's modules import one another, and its command starts with this one.
        for name in ("inmanta.compiler", *deferrable.WITH_SETTINGS):
            importlib.import_module(name)
    # Each log record would run asyncio, only to learn that no task is under way.
    logging.logAsyncioTasks = not deferred_imports.is_waiting(sys.modules.get("asyncio"))  # type: ignore[attr-defined]
    logging.addLevelName(sys.modules["inmanta.const"].LOG_LEVEL_TRACE, "TRACE")


class _ModuleReader:
    """Reads each Python file of a module before it runs, also if the model does not import it."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith("inmanta_plugins.") or not deferred_imports.is_installed():
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (other.find_spec(name, path, target) for other in others)), None)
        if spec and spec.origin and source_scan.scan(spec.origin) is Finding.INSPECTS_IMPORTS:
            finish()
        return spec


_READER = _ModuleReader()


def finish() -> None:
    """Leaves the process as if nothing had been postponed."""
    with deferred_imports.importing():
        deferred_imports.uninstall()
        sys.meta_path[:] = (finder for finder in sys.meta_path if finder is not _READER)
        while _intercepted:
            _stop_intercepting(_intercepted.pop())
        if getattr(sys.modules["__main__"].__spec__, "name", None) != "inmanta.app":
            importlib.import_module("inmanta.app")
        deferred_models.build()


def _after_import(module: ModuleType) -> None:
    if module is sys.modules.get("asyncio"):
        logging.logAsyncioTasks = True  # type: ignore[attr-defined]
    if isinstance(module, ModuleType) and "__path__" in vars(module):
        if deferred_imports.is_installed():
            _intercept(module)
    elif name := deferrable.CONFIGURED_BY.get(module.__name__):
        deferred_imports.run(importlib.import_module(name))
    elif module.__name__ == "inmanta.protocol.common":
        module.MethodProperties.methods = _RegisteredMethods(module.MethodProperties.methods)


class _RegisteredMethods:
    """Two modules register the client's methods, which takes most of the REST layer's time."""

    def __init__(self, methods: object) -> None:
        self._methods = methods

    def __get__(self, _instance: object, owner: Any) -> object:
        if not any(map(deferred_imports.is_running, deferrable.WITH_METHODS)):
            for name in deferrable.WITH_METHODS:
                deferred_imports.run(importlib.import_module(name))
            owner.methods = self._methods
        return self._methods


def _get_submodule(package: ModuleType, name: str) -> Any:
    """After `import urllib`, a module can use `urllib.request`, as inmanta-core has imported it."""
    full_name = f"{package.__name__}.{name}"
    if (
        name.startswith("__")
        or full_name in sys.modules  # It is in the middle of its import.
        or deferred_imports.is_import_system(sys._getframe(1))
        or not deferred_imports.is_installed()
        or PathFinder.find_spec(full_name, package.__path__) is None
    ):
        message = f"module {package.__name__!r} has no attribute {name!r}"
        raise AttributeError(message, name=name, obj=package)
    finish()
    return getattr(package, name)


class _InterceptedPackage(ModuleType):
    """For a package with a `__getattr__` of its own, which Python asks first."""

    __getattr__ = _get_submodule


def _intercept(package: ModuleType) -> None:
    if "__getattr__" not in vars(package):
        vars(package)["__getattr__"] = MethodType(_get_submodule, package)
    elif type(package) is ModuleType:
        package.__class__ = _InterceptedPackage
    else:
        return  # It was waiting, so it has imported its own submodules.
    _intercepted.append(package)


def _stop_intercepting(package: ModuleType) -> None:
    if type(package) is _InterceptedPackage:
        package.__class__ = ModuleType  # type: ignore[assignment]
    else:
        del vars(package)["__getattr__"]

"""Keeps the postponed imports from showing.

A module may rely on all that importing inmanta-core does. What is cheap, such as to register the
settings, is done at the start. The rest is done just before a module could notice that it is not.
"""

import importlib
import logging
import re
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any

from floe_inmanta.core import deferrable, deferred_imports, deferred_models

# Python has no hook for these ways to see what is imported, so the modules' source tells of them.
# Each is a word, and a pattern for the text from there on.
_INSPECTIONS = {
    b"ModuleType": rb"",
    b"__dict__": rb"(?<!self\.)(?<!cls\.)",
    b"__globals__": rb"",
    b"__subclasses__": rb"",
    b"dir(": rb"\bdir\((?!self\b|cls\b)",
    b"from sys import": rb"",
    b"get_objects": rb"",
    b"getmembers": rb"",
    b"import sys as": rb"",
    b"loggerDict": rb"",
    b"sys.meta_path": rb"",
    b"sys.modules": rb"(?!sys\.modules\[__name__\])",
    b"sys.path": rb"",
    b"vars(": rb"\bvars\((?!self\b|cls\b)",
    b"warnings.filters": rb"",
}

_watched: list[ModuleType] = []


def start() -> None:
    """Call it before inmanta-core is imported."""
    deferred_imports.install(_after_import)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in deferrable.PACKAGES:
            _after_import(module)
    with deferred_models.defining():
        # inmanta-core's modules import one another, and its command starts with this one.
        for name in ("inmanta.compiler", *deferrable.WITH_SETTINGS):
            importlib.import_module(name)
    logging.addLevelName(sys.modules["inmanta.const"].LOG_LEVEL_TRACE, "TRACE")


def prepare_for(sources: Iterable[str]) -> None:
    """Call it before these Python files of modules run."""
    if deferred_imports.is_installed() and any(map(_may_inspect_imports, sources)):
        finish()


def finish() -> None:
    """Leaves the process as if nothing had been postponed."""
    with deferred_imports.importing():
        deferred_imports.uninstall()
        while _watched:
            _unwatch(_watched.pop())
        if getattr(sys.modules["__main__"].__spec__, "name", None) != "inmanta.app":
            importlib.import_module("inmanta.app")
        deferred_models.build()


def _may_inspect_imports(path: str) -> bool:
    if not path.endswith(".py"):
        return True
    source = Path(path).read_bytes()
    for word, pattern in _INSPECTIONS.items():
        at = source.find(word)
        while at >= 0:
            if re.compile(pattern).match(source, at):
                return True
            at = source.find(word, at + 1)
    return False


def _after_import(module: ModuleType) -> None:
    if isinstance(module, ModuleType) and "__path__" in vars(module):
        _watch(module)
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


class _WatchedPackage(ModuleType):
    """For a package with a `__getattr__` of its own, which Python asks first."""

    __getattr__ = _get_submodule


def _watch(package: ModuleType) -> None:
    if "__getattr__" not in vars(package):
        vars(package)["__getattr__"] = MethodType(_get_submodule, package)
    elif type(package) is ModuleType:
        package.__class__ = _WatchedPackage
    else:
        return  # It was waiting, so it has imported its own submodules.
    _watched.append(package)


def _unwatch(package: ModuleType) -> None:
    if type(package) is _WatchedPackage:
        package.__class__ = ModuleType  # type: ignore[assignment]
    else:
        del vars(package)["__getattr__"]

"""Postpones the parts of inmanta-core's imports that a compile seldom uses.

Importing `inmanta.plugins` also imports the server, its database layer and the REST client, which
takes longer than most compiles. Here such a module runs when it is first used. A use that this file
does not foresee costs only time: the module runs at that moment.
"""

import importlib.machinery
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

# Each postponed module, with the names that can be imported from it without running it. Those must
# be classes or functions that are only called, subclassed or used in annotations.
_DEFERRED: dict[str, tuple[str, ...]] = {
    "asyncpg": ("Connection", "Record"),
    "asyncpg.connection": ("Connection",),
    "asyncpg.pool": ("Pool",),
    "click": ("Group",),
    "cookiecutter.main": ("cookiecutter",),
    "email_validator": (),
    "inmanta.agent": (),
    "inmanta.data": ("LogLine", "convert_boolean"),
    "inmanta.parser.plyInmantaParser": ("cache_manager",),
    "inmanta.protocol": ("Client", "Result", "SyncClient", "json_encode"),
    "inmanta.protocol.endpoints": ("SyncClient",),
    "inmanta.server.bootloader": ("InmantaBootloader",),
    "inmanta.server.services.databaseservice": ("initialize_database_connection_pool",),
    "inmanta.server.services.metricservice": ("MetricsService",),
    "jsonpath_ng": (),
    "ruamel.yaml": ("YAML",),
    "ruamel.yaml.comments": ("CommentedMap",),
    "tornado.concurrent": (),
    "tornado.gen": (),
}
# What can be imported from a postponed package without running the package.
_SUBMODULES = {
    *_DEFERRED,
    "inmanta.agent.cache",
    "inmanta.agent.config",
    "inmanta.agent.handler",
    "inmanta.data.model",
}
_TOKEN_MODULE = "inmanta.protocol.auth.auth"


class _Forward:
    """Stands for a name in a module that has not run yet."""

    def __init__(self, module: ModuleType, name: str) -> None:
        self.__module = module
        self.__name = name

    def __target(self) -> Any:
        _run(self.__module)
        return getattr(self.__module, self.__name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `typing` probes all that an annotation holds.
            raise AttributeError(name)
        return getattr(self.__target(), name)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self.__target()(*args, **kwargs)

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (self.__target(),)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__target())

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self.__target())

    def __getitem__(self, _parameters: object) -> "_Forward":
        return self

    def __or__(self, _other: object) -> type:
        return object

    __ror__ = __or__


class _DeferredModule(ModuleType):
    """A module whose code has not run yet."""

    def __getattr__(self, name: str) -> Any:
        if name in _DEFERRED[self.__name__] and _may_forward(self.__name__):
            return _Forward(self, name)
        if f"{self.__name__}.{name}" in _SUBMODULES:
            return importlib.import_module(f"{self.__name__}.{name}")
        if name == "__path__":  # It is no package.
            raise AttributeError(name)
        _run(self)
        return getattr(self, name)


def _may_forward(module: str) -> bool:
    """Whether the code that asks for a name can do with a stand-in. A library's own cannot."""
    asker = sys._getframe(2).f_globals.get("__name__", "")
    if asker.startswith("inmanta_plugins."):
        return module.startswith("inmanta.")
    return asker.startswith(("inmanta.", "importlib._bootstrap")) and not asker.startswith(
        "inmanta.protocol"
    )


def _package_of(name: str) -> ModuleType | None:
    return sys.modules.get(name.rpartition(".")[0])


def _run(module: ModuleType | None) -> None:
    # A package sets up what its modules need: `inmanta.protocol` registers the client's methods.
    if isinstance(module, _DeferredModule):
        _run(_package_of(module.__name__))
    if isinstance(module, _DeferredModule):
        module.__class__ = ModuleType  # type: ignore[assignment]
        assert module.__spec__ and module.__spec__.origin
        importlib.machinery.SourceFileLoader(module.__name__, module.__spec__.origin).exec_module(
            module
        )


class _DeferringLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        module.__class__ = _DeferredModule


class _PackageFirstLoader(importlib.machinery.SourceFileLoader):
    """Runs a postponed package, which may well import the wanted module itself."""

    def exec_module(self, module: ModuleType) -> None:
        del sys.modules[self.name]
        _run(_package_of(self.name))
        importlib.import_module(self.name)


class _DeferringFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        needs_package = name not in _SUBMODULES and isinstance(_package_of(name), _DeferredModule)
        if not needs_package and name not in _DEFERRED:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return None
        if needs_package:
            spec.loader = _PackageFirstLoader(name, spec.origin)
        elif isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _DeferringLoader(name, spec.origin)
        return spec


def install() -> None:
    """Call it before inmanta-core is imported."""
    sys.meta_path.insert(0, _DeferringFinder())
    from inmanta.config import Config

    # Each change of a setting would import the REST client, only to empty a cache of token keys.
    empty_cache = Config._config_updated
    Config._config_updated = staticmethod(lambda: _TOKEN_MODULE in sys.modules and empty_cache())

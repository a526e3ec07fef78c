"""Postpones the parts of inmanta-core's imports that a compile seldom uses.

Importing `inmanta.plugins` also imports the server, its database layer and the REST client, which
takes longer than most compiles. Here such a module runs when anything is first asked of it. Only
inmanta-core's own modules get stand-ins, as they are imported, and they never hand one out.
"""

import functools
import importlib._bootstrap
import importlib.machinery
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib._bootstrap import _DeadlockError, _ModuleLockManager  # type: ignore[attr-defined]
from types import FrameType, ModuleType
from typing import Any

from floe_inmanta.core import fit

# Each postponed module, with the names that inmanta-core can import from it without running it.
# Those must be classes or functions that are only called, subclassed or used in annotations.
_DEFERRED: dict[str, tuple[str, ...]] = {
    "asyncpg": ("Connection", "Record"),
    "asyncpg.connection": ("Connection",),
    "asyncpg.pool": ("Pool",),
    "click": ("Group",),
    "cookiecutter.main": ("cookiecutter",),
    "cryptography.hazmat.primitives.asymmetric.rsa": ("RSAPublicNumbers",),
    "cryptography.hazmat.primitives.serialization": (),
    "email_validator": (),
    "inmanta.agent": (),
    "inmanta.data": ("LogLine",),
    "inmanta.parser.plyInmantaParser": ("cache_manager",),
    "inmanta.protocol": ("Client", "Result", "SyncClient", "json_encode"),
    "inmanta.protocol.common": (),
    "inmanta.protocol.auth.policy_engine": (),
    "inmanta.protocol.methods": (),
    "inmanta.protocol.methods_v2": (),
    "inmanta.server.bootloader": ("InmantaBootloader",),
    "inmanta.server.services.databaseservice": ("initialize_database_connection_pool",),
    "inmanta.server.services.metricservice": ("MetricsService",),
    "jsonpath_ng": (),
    "jwt": (),
    "ruamel.yaml": ("YAML",),
    "ruamel.yaml.comments": ("CommentedMap",),
    "texttable": (),
    "toml": (),
    "tornado.concurrent": (),
    "tornado.gen": (),
}
# What can be imported from a postponed package, and run, without running the package.
_INDEPENDENT = {
    "inmanta.agent.cache",
    "inmanta.agent.config",
    "inmanta.agent.handler",
    "inmanta.data.model",
    "inmanta.protocol.auth",
    "inmanta.protocol.common",
    "inmanta.protocol.endpoints",
    "inmanta.protocol.exceptions",
    "inmanta.protocol.openapi",
    "inmanta.protocol.rest",
}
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
_TOKEN_MODULE = "inmanta.protocol.auth.auth"
_IS_FUNCTION = 1  # inspect.CO_OPTIMIZED.

_running: dict[str, int] = {}  # The thread that is running each module.


class _Forward:
    """Stands for a name in a module that has not run yet."""

    def __init__(self, module: ModuleType, name: str) -> None:
        self.__module = module
        self.__name = name

    def _target(self) -> Any:
        return getattr(self.__module, self.__name)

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

    def __getitem__(self, _parameters: object) -> "_Forward":
        return self

    def __or__(self, _other: object) -> type:
        return object

    __ror__ = __or__


class _RealOutside:
    """Makes a module's global the real thing to all but the module's own code."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, module: ModuleType, _owner: type) -> Any:
        try:
            value = vars(module)[self._name]
        except KeyError:
            raise AttributeError(self._name) from None
        if type(value) is _Forward:
            value = vars(module)[self._name] = value._target()
        return value

    def __set__(self, module: ModuleType, value: object) -> None:
        vars(module)[self._name] = value

    def __delete__(self, module: ModuleType) -> None:
        del vars(module)[self._name]


class _DeferredModule(ModuleType):
    """A module whose code has not run to its end."""

    def __getattribute__(self, name: str) -> Any:
        own_name = ModuleType.__getattribute__(self, "__name__")
        if name not in _SET_BY_IMPORT and _running.get(own_name) != threading.get_ident():
            if name in _DEFERRED[own_name] and _may_forward(sys._getframe(1), name):
                return _Forward(self, name)
            if _needs_no_package(f"{own_name}.{name}"):
                return importlib.import_module(f"{own_name}.{name}")
            _run(self)
        return ModuleType.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _SET_BY_IMPORT and not _needs_no_package(f"{self.__name__}.{name}"):
            _run(self)
        ModuleType.__setattr__(self, name, value)


def _needs_no_package(name: str) -> bool:
    return name in _INDEPENDENT or name in _DEFERRED


def _may_forward(asker: FrameType, name: str) -> bool:
    """Whether the code that asks can do with a stand-in. If so, its module will hide that."""
    if asker.f_globals is vars(importlib._bootstrap):  # It only tests that the name is there.
        return True
    owner = getattr(asker.f_globals.get("__spec__"), "name", "")  # Also under `python -m`.
    is_core = owner.startswith("inmanta.") and (
        owner == _TOKEN_MODULE or not owner.startswith("inmanta.protocol")
    )
    if not is_core or owner in _DEFERRED or asker.f_code.co_flags & _IS_FUNCTION:
        return False
    module = sys.modules[asker.f_globals["__name__"]]
    module.__class__ = type("module", (type(module),), {name: _RealOutside(name)})
    return True


def _package_of(name: str) -> ModuleType | None:
    return sys.modules.get(name.rpartition(".")[0])


def _run(module: ModuleType | None) -> None:
    """Other threads wait until it is complete, as they would for an import."""
    if module is None or type(module) is not _DeferredModule:
        return
    name = module.__name__
    if name not in _INDEPENDENT:
        _run(_package_of(name))
    try:
        with _ModuleLockManager(name):
            if type(module) is _DeferredModule and name not in _running:
                _execute(module)
    except _DeadlockError:  # A cycle of imports across threads, which Python lets pass too.
        pass


def _execute(module: ModuleType) -> None:
    name = module.__name__
    assert module.__file__
    _running[name] = threading.get_ident()
    try:
        with models_built_on_use(name.startswith("inmanta.")):
            importlib.machinery.SourceFileLoader(name, module.__file__).exec_module(module)
        if name == "inmanta.protocol.common":
            properties = module.MethodProperties
            properties.methods = _RegisteredMethods(properties.methods)
        module.__class__ = ModuleType
    finally:
        del _running[name]


class _RegisteredMethods:
    """Two modules register the client's methods, which takes most of the package's time."""

    def __init__(self, methods: object) -> None:
        self._methods = methods

    def __get__(self, _instance: object, _owner: type) -> object:
        for name in ("inmanta.protocol.methods", "inmanta.protocol.methods_v2"):
            _run(importlib.import_module(name))
        return self._methods


@contextmanager
def models_built_on_use(is_wanted: bool = True) -> Iterator[None]:
    """Most of inmanta-core's models are the server's: build a validator when it is used."""
    import pydantic

    settings = pydantic.BaseModel.model_config
    is_outermost = is_wanted and "defer_build" not in settings
    if is_outermost:
        settings["defer_build"] = True
    try:
        yield
    finally:
        if is_outermost:
            settings.pop("defer_build", None)


class _DeferringLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        # A reload runs it.
        module.__loader__ = module.__spec__.loader = importlib.machinery.SourceFileLoader(
            self.name, self.path
        )
        module.__class__ = _DeferredModule


class _PackageFirstLoader(importlib.machinery.SourceFileLoader):
    """Runs a postponed package, which may well import the wanted module itself."""

    def exec_module(self, module: ModuleType) -> None:
        del sys.modules[self.name]
        _run(_package_of(self.name))
        importlib.import_module(self.name)


class _DeferringFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        package = name.rpartition(".")[0]
        needs_package = (
            not _needs_no_package(name)
            and type(sys.modules.get(package)) is _DeferredModule
            and _running.get(package) != threading.get_ident()
        )
        if target is not None or not (needs_package or name in _DEFERRED):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return None
        if needs_package:
            spec.loader = _PackageFirstLoader(name, spec.origin)
        elif isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _DeferringLoader(name, spec.origin)
        return spec


@functools.cache
def install() -> None:
    """Call it before inmanta-core is imported."""
    sys.meta_path.insert(0, _DeferringFinder())
    from inmanta.config import Config

    # Each change of a setting would import the REST client, only to empty a cache of token keys.
    empty_cache = getattr(Config, "_config_updated", None)
    if empty_cache is None:
        raise fit.misfit("inmanta.config.Config._config_updated")
    Config._config_updated = staticmethod(lambda: _TOKEN_MODULE in sys.modules and empty_cache())

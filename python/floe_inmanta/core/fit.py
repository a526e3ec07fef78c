"""Checks that the installed inmanta-core is one whose insides floe knows."""

import functools
import importlib
import importlib.util
import operator
import sys

from floe_inmanta import _native, environment
from floe_inmanta.core import deferred_imports

# By module: the names that floe reads or replaces, though they are no stable API.
_NAMES = {
    "inmanta.ast": ["MockImport", "Namespace._Namespace__children", "Namespace.defines_types"],
    "inmanta.ast.attribute": ["Attribute._wrap_type", "Attribute.type_internal"],
    "inmanta.ast.entity": [
        "Entity._get_own_defaults",
        "Entity.from_python",
        "Entity.pair_dataclass",
        "Entity.pair_dataclass_stage1",
    ],
    "inmanta.ast.statements.call": ["PluginFunction.call_direct", "PluginFunction.call_in_context"],
    "inmanta.compiler": [
        "Finalizers._Finalizers__finalizers",
        "ProjectLoader._reset_module_state",
        "do_compile",
    ],
    "inmanta.execute.runtime": ["ExecutionContext", "Instance.dataclass_self", "QueueScheduler"],
    "inmanta.export": ["Exporter._Exporter__dep_manager", "unknown_parameters"],
    "inmanta.module": [
        "Project._get_metadata_from_disk",
        "Project._project",
        "Project.load_plugins",
    ],
    "inmanta.plugins": ["CheckedArgs", "Plugin.check_args", "PluginMeta.get_functions"],
}


class UnsupportedReleaseError(Exception):
    pass


def check_release() -> None:
    """It imports nothing."""
    if importlib.util.find_spec("inmanta") is None:
        raise UnsupportedReleaseError(
            "floe needs inmanta-core, which is not installed\n"
            f"run `{sys.executable} -m pip install inmanta-core`"
        )
    if reason := _native.unsupported_release(environment.python_path()):
        raise UnsupportedReleaseError(reason)


@functools.cache
def check_names() -> None:
    """It leaves out a module that is postponed, as to look at it would run it."""
    for module, names in _NAMES.items():
        for name in () if deferred_imports.is_waiting(sys.modules.get(module)) else names:
            try:
                operator.attrgetter(name)(importlib.import_module(module))
            except (ImportError, AttributeError):
                raise misfit(f"{module}.{name}") from None


def find_misfit() -> str | None:
    """One line on why floe cannot compile here, or None."""
    try:
        check_release()
        check_names()
    except UnsupportedReleaseError as error:
        return str(error).partition("\n")[0]
    return None


def misfit(name: str) -> UnsupportedReleaseError:
    import importlib.metadata

    release = importlib.metadata.version("inmanta-core")
    return UnsupportedReleaseError(
        f"floe {_native.VERSION} does not fit inmanta-core {release}, which lacks `{name}`"
    )

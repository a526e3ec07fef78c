"""Has inmanta-core load the Python code of the modules that floe found, without parsing again."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from inmanta import module
from inmanta.ast import Namespace
from inmanta.plugins import Plugin, PluginMeta

from floe_inmanta import descriptions


def python_path() -> list[bytes]:
    """The folders that hold `inmanta_plugins/` or inmanta-core."""
    folders = [Path(folder).absolute() for folder in sys.path]
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable___"):  # setuptools maps packages to their source folders.
            for package, folder in getattr(finder, "MAPPING", {}).items():
                if package.partition(".")[0] == "inmanta_plugins":
                    folders.append(Path(folder).parents[package.count(".")])
    return [bytes(folder) for folder in folders if any(folder.glob("inmanta*"))]


def load_modules(project: module.Project, described: descriptions.Project) -> None:
    if project.loaded:
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Loaded V1 module")  # floe has said so, with a location.
        for name in _module_order(described.units):
            if name not in described.built_in_modules:
                project.get_module(name, allow_v1=True)
    project.loaded = True
    project.load_plugins()


def _module_order(units: list[descriptions.Unit]) -> list[str]:
    """inmanta-core follows the last import first. Dependency managers run in that order."""
    imports = {unit.name: ["std", *(name for name, _ in unit.imports)] for unit in units}
    stack = imports.pop(units[0].name)
    modules = []
    while stack:
        parts = stack.pop().split("::")
        modules.append(parts[0])
        for length in range(1, len(parts) + 1):
            stack += imports.pop("::".join(parts[:length]), [])
    return list(dict.fromkeys(modules))


def make_plugins(namespaces: Mapping[str, Namespace]) -> dict[str, Plugin]:
    """The loaded plugins whose namespace the model imports, by full name."""
    plugins = {}
    with _without_reading_sources():
        for full_name, plugin_class in PluginMeta.get_functions().items():
            if (namespace := namespaces.get(full_name.rpartition("::")[0])) is not None:
                plugins[full_name] = plugin_class(namespace)
    return plugins


@contextmanager
def _without_reading_sources() -> Iterator[None]:
    """A plugin tokenizes its source only to learn a line number, which its code object has."""

    def first_line(function: Callable[..., Any]) -> tuple[list[str], int]:
        return [], inspect.unwrap(function).__code__.co_firstlineno

    original = inspect.getsourcelines
    inspect.getsourcelines = first_line  # type: ignore[assignment]
    try:
        yield
    finally:
        inspect.getsourcelines = original

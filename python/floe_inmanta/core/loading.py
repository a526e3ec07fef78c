"""Has inmanta-core load the Python code of the modules that floe found, without parsing again."""

import inspect
import logging
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from inmanta import module
from inmanta.plugins import Plugin, PluginMeta

from floe_inmanta import descriptions
from floe_inmanta.core import import_effects, shortcuts
from floe_inmanta.core.model import Model

# floe says these itself, with a location.
_TOLD_BY_FLOE = ("installed as a V1 module and a V2", "does not match the directory name")


class _LoneFileProject(module.Project):
    """The folder of a model file that has no project.yml."""

    def _get_metadata_from_disk(self) -> module.ProjectMetadata:
        return module.ProjectMetadata(name="floe")


def open_project(described: descriptions.Project) -> module.Project:
    """Makes it the current one, and goes to the folder in which its plugins work."""
    has_metadata = os.path.exists(os.path.join(described.root, module.Project.PROJECT_FILE))
    kind = module.Project if has_metadata else _LoneFileProject
    os.chdir(described.working_folder)
    path = os.curdir if described.root == described.working_folder else described.root
    project = kind(path, main_file=described.main_file, attach_cf_cache=False)
    module.Project.set(project, clean=False)
    os.chdir(described.working_folder)
    return project


def load_modules(project: module.Project, described: descriptions.Project) -> None:
    shortcuts.install_in_core()
    if not project.loaded:
        with _without_repeating_floe():
            for name in described.modules:
                project.get_module(name, allow_v1=True)
        project.loaded = True
        import_effects.prepare_for(
            path for loaded in project.modules.values() for path, _ in loaded.get_plugin_files()
        )
        project.load_plugins()
    if described.has_known_std:
        shortcuts.install_in_std()


@contextmanager
def _without_repeating_floe() -> Iterator[None]:
    def is_new(record: logging.LogRecord) -> bool:
        return not any(text in str(record.msg) for text in _TOLD_BY_FLOE)

    module.LOGGER.addFilter(is_new)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Loaded V1 module")
            warnings.filterwarnings("ignore", category=module.ModuleDeprecationWarning)
            yield
    finally:
        module.LOGGER.removeFilter(is_new)


def make_plugins(model: Model) -> dict[str, Plugin]:
    """The loaded plugins whose namespace the model imports, by full name."""
    plugins = {}
    with _without_reading_sources():
        for full_name, plugin_class in PluginMeta.get_functions().items():
            if (namespace := model.home_of(full_name)[0]) is not None:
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

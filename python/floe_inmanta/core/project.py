"""floe's own project. inmanta-core's is opened as soon as anything uses `inmanta.module`."""

import importlib
import logging
import os
import traceback
from contextlib import chdir, nullcontext
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from inmanta import loader, module

from floe_inmanta import descriptions
from floe_inmanta.core import core_project, deferred_imports, load_record, patches
from floe_inmanta.core.source_scan import Finding, scan


class _Module:
    def __init__(self, name: str, found: load_record.Module) -> None:
        self.name = name
        self.path, self._files = found
        self._path = self.path

    def load_plugins(self) -> None:
        for path, name in self._files:
            try:
                importlib.import_module(name)
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                line = {frame.filename: frame.lineno for frame in frames}.get(path)
                failure = module.PluginModuleLoadException(error, self.name, name, path, line)
                raise failure.to_compiler_exception()  # noqa: B904


class Project:
    """It has the attributes that floe uses. Modules get nothing of it but its folders."""

    __slots__ = ("__dict__", "_folder", "_module_names", "in_core")

    def __init__(self, path: str, main_file: str) -> None:
        self.in_core: Any = None  # Once there is such a project, the two share their attributes.
        self._folder = os.getcwd()
        self._module_names: list[str] = []
        self.project_path = path
        self.main_file = main_file
        self.autostd = True
        self.loaded = False
        self.modules: dict[str, Any] = {}
        self._ast_cache = None

    def __getattr__(self, name: str) -> Any:
        deferred_imports.run(module)
        return getattr(self.in_core or self._open_in_core(), name)

    def is_using_virtual_env(self) -> bool:
        return True

    def find_modules(self, described: descriptions.Project) -> None:
        """inmanta-core does, unless there is a record of what it finds."""
        self._module_names = described.modules
        is_debugging = core_project.LOGGER.isEnabledFor(logging.DEBUG)
        if is_debugging or not (deferred_imports.is_waiting(module) and patches.applies("project")):
            self._open_in_core()
            return
        key = load_record.key_of(self.project_path, described)
        if (record := load_record.find(key)) is None:
            deferred_imports.run(module)
            load_record.make(key, self._open_in_core)
            return
        self.modulepath = record.modulepath
        self.modules = {name: _Module(name, found) for name, found in record.modules.items()}
        core_project.log_again(record.logged)
        deferred_imports.observe(self._after_import)
        deferred_imports.offer("inmanta.module.Project", _asks_only_for_folders, get=current)

    def load_plugins(self) -> None:
        if self.in_core is not None:
            self.in_core.load_plugins()
            return
        loader.PluginModuleFinder.configure_module_finder(self.modulepath)
        for found in self.modules.values():
            found.load_plugins()

    def _after_import(self, imported: ModuleType) -> None:
        if imported is module:
            with core_project.without_logging(""):
                self._open_in_core()

    def _open_in_core(self) -> Any:
        with nullcontext() if os.getcwd() == self._folder else chdir(self._folder):
            opened = self.in_core or core_project.make_current(self.project_path, self.main_file)
            core_project.find_modules(opened, self._module_names)
        opened.loaded = self.loaded
        opened.root_ns = vars(self).get("root_ns", opened.root_ns)
        self.in_core, self.__dict__ = opened, vars(opened)
        return opened


def _asks_only_for_folders(asker: ModuleSpec) -> bool:
    is_of_module = asker.name.startswith("inmanta_plugins.")
    return is_of_module and scan(asker.origin or "") is Finding.ASKS_ONLY_FOR_FOLDERS


_current: Project | None = None


def current() -> Any:
    """As `Project.get()` of inmanta-core."""
    return module.Project.get() if _current is None or _current.in_core else _current


def make_current(path: str, main_file: str) -> Project:
    global _current
    _current = Project(path, main_file)
    return _current


def open_nearest(main_file: str) -> None:
    """The project that holds the current folder, with the path that inmanta-core gives it."""
    for folder in (os.curdir, *map(str, Path.cwd().parents)):
        if os.path.exists(os.path.join(folder, core_project.PROJECT_FILE)):
            make_current(folder, main_file)
            return
    module.Project.get(main_file)  # It raises inmanta-core's own error.

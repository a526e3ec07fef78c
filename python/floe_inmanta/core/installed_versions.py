"""Remembers the versions of installed modules, from one compile of a test run to the next.

pytest-inmanta has Python forget its folders for each compile. To find a version, inmanta-core then
lists all of `sys.path` again and parses the package's metadata, which takes longer than a compile.
"""

import copy
import importlib.metadata
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from inmanta import module


class _Found(NamedTuple):
    places: list[object]
    package: importlib.metadata.Distribution
    text: str | None
    version: object


_found: dict[str, _Found] = {}  # By the module's name.


class _Source(module.ModuleV2Source):
    @classmethod
    def get_installed_version(cls, module_name: str) -> Any:
        places, known = _places(), _found.get(module_name)
        if known and known.places == places and known.text == _text_of(known.package):
            return known.version
        version = super().get_installed_version(module_name)
        if version is not None:
            package = importlib.metadata.distribution(cls.get_package_name_for(module_name))
            _found[module_name] = _Found(places, package, _text_of(package), version)
        return version


@contextmanager
def remembered(project: module.Project) -> Iterator[None]:
    """Wraps the loading of that project. It does nothing if a test has replaced the search."""
    source = project.module_source
    if not (
        type(source) is module.ModuleV2Source
        and _home(source.get_installed_version) is vars(module)
        and _home(importlib.metadata.version) is vars(importlib.metadata)
        and _home(importlib.metadata.distribution) is vars(importlib.metadata)
    ):
        yield
        return
    project.module_source = copy.copy(source)
    project.module_source.__class__ = _Source
    try:
        yield
    finally:
        project.module_source = source


def _home(function: object) -> object:
    return getattr(function, "__globals__", None)


def _places() -> list[object]:
    """To install or remove a package changes the folder that holds it."""
    return [*sys.meta_path, *map(_stamp, sys.path)]


def _stamp(folder: str) -> tuple[object, ...]:
    try:
        status = os.stat(folder or os.curdir)
    except OSError:
        return (folder,)
    return folder, status.st_ino, status.st_mtime_ns, status.st_nlink


def _text_of(package: importlib.metadata.Distribution) -> str | None:
    """An editable installation may have its file rewritten in place."""
    return package.read_text("METADATA") or package.read_text("PKG-INFO")

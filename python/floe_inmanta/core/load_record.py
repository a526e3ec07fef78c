"""Remembers what inmanta-core found when it loaded a project's metadata and its modules'.

To check those few files it imports its package management, which takes a third of a short export.
While none of them has changed, what it found last time still holds.
"""

import hashlib
import json
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pydantic

from floe_inmanta import _native, descriptions, environment
from floe_inmanta.core.core_project import LOGGER
from floe_inmanta.disk_cache import DiskCache

_METADATA = ("module.yml", "project.yml", "requirements.txt", "setup.cfg")
_WITHOUT_PYTHON = ("files", "model", "templates")

DISK = DiskCache("projects")

# A module's folder, and each of its Python files with the name under which it is imported.
Module = tuple[str, list[tuple[str, str]]]


class Record(NamedTuple):
    modulepath: list[str]
    modules: dict[str, Module]
    logged: list[tuple[int, str]]
    # The places that loading has led to, and the digest of what they held.
    folders: list[str]
    packages: list[str]
    digest: str


def key_of(project_path: str, described: descriptions.Project) -> bytes:
    """All that loading depends on, and that is known before it."""
    core = os.stat(sys.modules["inmanta.module"].__file__ or "")
    installed = [
        os.path.join(os.fsdecode(folder), "inmanta_plugins", name)
        for folder in environment.python_path()
        for name in described.modules
    ]
    parts = [
        (_native.VERSION, sys.prefix, pydantic.VERSION, core.st_ino, core.st_ctime_ns),
        (LOGGER.getEffectiveLevel(), warnings.filters),
        (os.getcwd(), project_path, described.modules),
        [os.path.realpath(package) for package in installed if os.path.exists(package)],
        *_metadata(described.root),
    ]
    return environment.for_any_copy(ascii(parts)).encode()


def find(key: bytes) -> Record | None:
    if (content := DISK.get(key)) is None:
        return None
    record = Record(*json.loads(environment.for_this_copy(content.decode())))
    return record if record.digest == _digest(record.folders, record.packages) else None


def make(key: bytes, load: Callable[[], Any]) -> None:
    """`load` gives inmanta-core's project. Nothing is kept if it warns, as it must warn again."""
    logged: list[tuple[int, str]] = []
    warned: list[object] = []

    def note(entry: logging.LogRecord) -> bool:
        logged.append((entry.levelno, entry.getMessage()))
        return True

    def show(*warning: Any, original: Callable[..., None] = warnings.showwarning) -> None:
        warned.append(warning)
        original(*warning)

    LOGGER.filters.insert(0, note)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show  # type: ignore[assignment]
            project = load()
    finally:
        LOGGER.removeFilter(note)
    if warned:
        return
    found = project.modules
    folders = [each.path for each in found.values()]
    # A module that appears in one of these places may take the place of another.
    folders += [os.path.join(path, name) for path in project.modulepath for name in found]
    folders += filter(None, [project.downloadpath])  # inmanta-core makes it if it is missing.
    # That of a v1 module may not be there yet.
    packages = [each.get_plugin_dir() or f"{each.path}/plugins" for each in found.values()]
    digest = _digest(folders, packages)
    modules = {name: (each.path, list(each.get_plugin_files())) for name, each in found.items()}
    record = Record(project.modulepath, modules, logged, folders, packages, digest)
    DISK.put(key, environment.for_any_copy(json.dumps(record)).encode())


def _digest(folders: list[str], packages: list[str]) -> str:
    parts = [*map(list, map(_metadata, folders)), *map(list, map(_python_files, packages))]
    return hashlib.sha256(environment.for_any_copy(ascii(parts)).encode()).hexdigest()


def _metadata(folder: str) -> Iterator[tuple[object, ...]]:
    if not os.path.exists(folder):
        return
    marks = (".git", "inmanta_plugins", "model/_init.cf")
    yield os.path.realpath(folder), *(os.path.exists(f"{folder}/{mark}") for mark in marks)
    for name in _METADATA:
        with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
            yield name, file.read()


def _python_files(package: str) -> Iterator[tuple[object, ...]]:
    for folder, folders, files in os.walk(package):
        skipped = ("__pycache__", *_WITHOUT_PYTHON) if folder == package else ("__pycache__",)
        folders[:] = [name for name in folders if name not in skipped]
        yield folder, *(name for name in files if name.endswith((".py", ".pyc")))

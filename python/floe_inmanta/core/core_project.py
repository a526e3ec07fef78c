"""Has inmanta-core's project find the modules that floe found, without parsing again."""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from inmanta import module

PROJECT_FILE = "project.yml"
LOGGER = logging.getLogger("inmanta.module")

# floe says these itself, with a location.
_TOLD_BY_FLOE = ("installed as a V1 module and a V2", "does not match the directory name")


def make_current(path: str, main_file: str) -> module.Project:
    """`Project.set` would also change folder, and forget where the modules' Python code is."""
    kind = module.Project if os.path.exists(os.path.join(path, PROJECT_FILE)) else _lone_file_kind()
    module.Project._project = kind(path, main_file=main_file, attach_cf_cache=False)
    return module.Project._project


def _lone_file_kind() -> type[module.Project]:
    class LoneFileProject(module.Project):
        """The folder of a model file that has no project.yml."""

        def _get_metadata_from_disk(self) -> module.ProjectMetadata:
            return module.ProjectMetadata(name="floe")

    return LoneFileProject


def find_modules(project: module.Project, names: Iterable[str]) -> None:
    with without_logging(*_TOLD_BY_FLOE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Loaded V1 module")
        warnings.filterwarnings("ignore", category=module.ModuleDeprecationWarning)
        for name in names:
            project.get_module(name, allow_v1=True)


def log_again(entries: Iterable[tuple[int, str]]) -> None:
    """What an earlier process has logged as it made the project and found its modules."""
    with without_logging(*_TOLD_BY_FLOE):
        for level, message in entries:
            LOGGER.log(level, message)


@contextmanager
def without_logging(*texts: str) -> Iterator[None]:
    def is_wanted(record: logging.LogRecord) -> bool:
        return not any(text in str(record.msg) for text in texts)

    LOGGER.addFilter(is_wanted)
    try:
        yield
    finally:
        LOGGER.removeFilter(is_wanted)

"""Tells whether a new interpreter would import the same code as this one has."""

import os
import site
import sys
import time

_TICK_NANOSECONDS = 20_000_000  # Files get their times from a coarser clock.
_COUNTED_ENDINGS = (
    ".dist-info",
    ".egg",
    ".egg-info",
    ".egg-link",
    ".pth",
    ".py",
    ".pyc",
    ".so",
    ".zip",
)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


def importable_names(folder: str) -> set[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return set()
    return {name for name in names if name.endswith(_COUNTED_ENDINGS) or name.isidentifier()} - {
        "__pycache__"
    }


class Installation:
    """Make it first of all."""

    def __init__(self) -> None:
        self._start = time.time_ns() - _TICK_NANOSECONDS
        folders = [*sys.path, *site.getsitepackages(), site.getusersitepackages()]
        self._listings = {os.path.abspath(folder): importable_names(folder) for folder in folders}
        self._stamps = {folder: _stamp(folder) for folder in self._listings}
        self._is_stale = False

    def add_imports(self) -> None:
        files = [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg")]
        for folder, names in self._listings.items():
            files += (os.path.join(folder, name) for name in names if name.endswith(".pth"))
        for module in list(sys.modules.values()):
            if isinstance(file := getattr(module, "__file__", None), str):
                files.append(os.path.abspath(file))
        stamps = {file: _stamp(file) for file in files}
        self._stamps |= stamps
        self._is_stale = any(
            stamp and self._start < stamp[1] <= time.time_ns() for stamp in stamps.values()
        )

    def has_changed(self) -> bool:
        for path, before in self._stamps.items():
            if not self._is_stale and _stamp(path) != before:
                # A folder on the path may be one in which compiles write.
                self._is_stale = self._listings.get(path) != importable_names(path)
        return self._is_stale

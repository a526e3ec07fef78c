"""What this process has that a compile needs to know of."""

import functools
import os
import sys

from floe_inmanta import _native

# Shared by all compiles of the process, so that each file is parsed once.
WORKSPACE = _native.Workspace()

# Where the compiles of this process keep to, if anywhere.
scratch_copy: _native.ScratchCopy | None = None
_ANY_COPY = "<scratch copy>"
# The part of each path in this process's scratch copy that is new for each command.
scratch_name = _ANY_COPY


def for_any_copy(text: str) -> str:
    """What is kept on disk under such a text holds for the next scratch copy too."""
    return text.replace(scratch_name, _ANY_COPY)


def for_this_copy(text: str) -> str:
    return text.replace(_ANY_COPY, scratch_name)


def python_path() -> list[bytes]:
    """The folders that may hold `inmanta_plugins/` or inmanta-core."""
    folders = _search_path(tuple(_stamped(os.fsencode(os.path.abspath(e))) for e in sys.path))
    return [folder for folder in folders if _has_inmanta(_stamped(folder))]


# A folder, with what changes when its entries do. As Python's own finders, the functions below list
# a folder again only when it has changed.
_Stamped = tuple[bytes, int, int]


def _stamped(folder: bytes) -> _Stamped:
    try:
        status = os.stat(folder)
    except OSError:
        return folder, 0, 0
    return folder, status.st_mtime_ns, status.st_nlink


@functools.lru_cache(maxsize=16)
def _search_path(sys_path: tuple[_Stamped, ...]) -> list[bytes]:
    return _native.search_path_for([folder for folder, _, _ in sys_path])


@functools.lru_cache(maxsize=256)
def _has_inmanta(folder: _Stamped) -> bool:
    try:
        return any(name.startswith(b"inmanta") for name in os.listdir(folder[0]))
    except OSError:
        return False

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
    folders = _native.search_path_for([os.fsencode(os.path.abspath(entry)) for entry in sys.path])
    return [folder for folder in folders if _has_inmanta(os.fsdecode(folder))]


def _has_inmanta(folder: str) -> bool:
    try:
        status = os.stat(folder)
        return _lists_inmanta(folder, status.st_mtime_ns, status.st_nlink)
    except OSError:
        return False


@functools.lru_cache(maxsize=256)
def _lists_inmanta(folder: str, _modified: int, _subfolders: int) -> bool:
    """As Python's own finders, it lists a folder again only when that has changed."""
    return any(name.startswith("inmanta") for name in os.listdir(folder))

"""What this process has that a compile needs to know of."""

import os
import sys
from pathlib import Path

from floe_inmanta import _native

# Shared by all compiles of the process, so that each file is parsed once.
WORKSPACE = _native.Workspace()


def python_path() -> list[bytes]:
    """The folders that may hold `inmanta_plugins/` or inmanta-core."""
    folders = [Path(folder).absolute() for folder in sys.path]
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable___"):  # setuptools maps packages to their source folders.
            for package, folder in getattr(finder, "MAPPING", {}).items():
                if package.partition(".")[0] in ("inmanta", "inmanta_plugins"):
                    folders.append(Path(folder).parents[package.count(".")])
    return [bytes(folder) for folder in folders if _has_inmanta(folder)]


def _has_inmanta(folder: Path) -> bool:
    try:
        return any(name.startswith("inmanta") for name in os.listdir(folder))
    except OSError:
        return False

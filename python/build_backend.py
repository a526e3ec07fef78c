"""hatchling, then auditwheel, which copies in the extension's libraries and tags the wheel."""

import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling import build
from hatchling.build import (
    build_editable,
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, object] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, build.build_wheel(folder, config_settings, metadata_directory))
        repaired = Path(folder, "repaired")
        command = [sys.executable, "-m", "auditwheel", "repair", "--wheel-dir"]
        subprocess.run([*command, repaired, plain], check=True)
        (wheel,) = repaired.iterdir()
        Path(wheel_directory, wheel.name).write_bytes(wheel.read_bytes())
    return wheel.name

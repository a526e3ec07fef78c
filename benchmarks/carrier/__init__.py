"""A synthetic stand-in for the largest projects: VPN services on a generated device module."""

import json
import shutil
from pathlib import Path

from benchmarks.carrier import device_module, device_schema, inventory


def generate(out: Path, services: int, device_files: int, partial: int | None = None) -> Path:
    """With `partial`, the inventory keeps only that many of its services."""
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(__file__).with_name("project"), out, ignore=caches)
    device_module.write(device_schema.grow(device_files, 0), out / "libs/acme_os/model")
    content = inventory.make(services, 0)
    content["instances"] = content["instances"][:partial]
    (out / "inventory.json").write_text(json.dumps(content), encoding="utf-8")
    return out

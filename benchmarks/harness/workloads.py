"""The workloads, as projects of any size."""

import dataclasses
from pathlib import Path

from benchmarks.synthetic.generator import PRESETS, generate

MODELS = Path(__file__).resolve().parent.parent / "workloads"
SYNTHETIC = "synthetic"

# The size at which each workload has just over a million instances.
MILLION = {
    "wait-cycles": 250_000,
    "wide": 1_000_000,
    "tenants": 14_000,
    "chain": 334_000,
    "tree": 251_000,
    SYNTHETIC: 7_000,
}


def write_project(workload: str, size: int, parent: Path) -> Path:
    """Writes the project into a new folder under `parent`, and returns that folder."""
    root = parent / f"{workload}-{size}"
    if workload == SYNTHETIC:
        generate(dataclasses.replace(PRESETS["systemtenant"], size=size), root)
        return root
    (root / "libs").mkdir(parents=True, exist_ok=True)
    (root / "project.yml").write_text(f"name: {workload}\nmodulepath: libs\ndownloadpath: libs\n")
    _, _, rest = (MODELS / f"{workload}.cf").read_text().partition("\n")
    (root / "main.cf").write_text(f"size = {size}\n{rest}")
    return root


def label(workload: str, size: int) -> str:
    for preset, shape in PRESETS.items():
        if (workload, size) == (SYNTHETIC, shape.size):
            return f"preset `{preset}`"
    return f"`{workload}` ({size:,})"

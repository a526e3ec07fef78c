"""The compilers under test: floe's release build, and two releases of inmanta-core."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness.models import Dump
from benchmarks.harness.process import ROOT, Command, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
RELEASES = ("reference", "newest")  # As tools/install.sh names them.
COUNTERS = (
    "statements",
    "instances",
    "freezes",
    "wait_cycles",
    "heap_operations",
    "comparisons",
    "restarts",
)


def install(*sets: str) -> None:
    subprocess.run([ROOT / "tools/install.sh", *sets], check=True)


def build(*targets: str) -> Path:
    """Builds the targets in the release configuration, and returns the folder of its binaries."""
    if subprocess.call(["./bazelw", "build", "--config=release", *targets], cwd=ROOT):
        sys.exit("error: the release build failed")
    return (ROOT / "bazel-bin").resolve()


@dataclass(frozen=True)
class Floe:
    binary: Path

    def command(self, project: Path, *flags: str | Path) -> Command:
        return [self.binary, "compile", project, *flags]

    def counters(self, project: Path, *flags: str | Path) -> dict[str, int]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "stats.json")
            run(self.command(project, "--stats-json", path, *flags))
            stats = json.loads(path.read_text())
        return {name: stats[name] for name in COUNTERS}

    def model(self, project: Path) -> Dump:
        return json.loads(run(self.command(project, "--dump", "-")).stdout)


def run_inmanta(release: str, project: Path) -> tuple[dict[str, Any], Dump]:
    """Compiles once, and returns the figures and the model."""
    install(release)
    python = CACHE / f"floe-{release}/bin/python"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "outcome.json")
        done = run([python, "-P", Path(__file__).with_name("inmanta_probe.py"), output], project)
        figures = json.loads(output.read_text())
    figures["cpu_seconds"] = done.cpu_seconds - float(done.stdout.splitlines()[-1])
    return figures, figures.pop("model")

"""The compilers under test: floe's release build, and the newest inmanta-core."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness.process import ROOT, Command, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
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

    def difference(self, dump: Path, project: Path) -> str | None:
        """The start of how the project's model differs from the dump, if it does."""
        done = run([self.binary, "diff", "--variables", dump, project], check=False)
        return (done.stdout + done.stderr)[:500] if done.status else None


def inmanta_script(name: str) -> Path:
    """Of the newest release."""
    install("newest")
    return CACHE / "floe-newest/bin" / name


def probe_inmanta(project: Path, dump: Path) -> dict[str, Any]:
    """Compiles once, writes the model, and returns the counters."""
    probe = Path(__file__).with_name("inmanta_probe.py")
    done = run([inmanta_script("python"), "-P", probe, dump], project)
    counters: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return counters


def install_wheel() -> Path:
    """Beside the newest inmanta-core and the published modules. Returns the folder of scripts."""
    arguments = ["newest", ".", "tests/python/requirements.txt"]
    return Path(run([ROOT / "tools/wheel_environment.sh", *arguments]).stdout.strip())

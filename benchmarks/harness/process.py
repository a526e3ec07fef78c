"""Runs a command and measures the whole process."""

import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[str | Path]
TURNS = 3
# On a virtual machine a short run is at the mercy of one stall, such as for memory that the host
# took back while the other side ran.
TURN_SECONDS = 3


class CommandError(Exception):
    """A command that had to succeed did not."""


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    cpu_seconds: float  # User and system, with its children.


def run(command: Command, cwd: Path = ROOT, *, check: bool = True) -> Run:
    before = _children_cpu_seconds()
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if check and done.returncode != 0:
        spelled = shlex.join(map(str, command))
        raise CommandError(f"{spelled} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return Run(done.returncode, done.stdout, done.stderr, _children_cpu_seconds() - before)


def best_cpu_seconds(command: Command, runs: int) -> float:
    """Other work on the machine only ever adds time, so the least is the truest."""
    return min(run(command).cpu_seconds for _ in range(runs))


def mean_cpu_seconds(command: Command, runs: int) -> float:
    """After an untimed run: a virtual machine takes back idle memory, and is slow to return it."""
    run(command)
    return sum(run(command).cpu_seconds for _ in range(runs)) / runs


def cost(command: Command, cwd: Path = ROOT, *, check: bool = True) -> dict[str, float]:
    """A child's peak includes its parent's, so a small program has to start the command."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        timer = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}"]
        done = run([*timer, *command], cwd, check=check)
        return {
            "cpu_seconds": done.cpu_seconds,
            "wall_seconds": time.perf_counter() - start,
            "peak_bytes": 1024 * int(report.read()),
        }


def peak_bytes(command: Command) -> float:
    return cost(command)["peak_bytes"]


def take_turns(
    commands: Sequence[Command], cwd: Path, *, check: bool = True, turns: int = TURNS
) -> list[dict[str, float]]:
    """The median cost of each command. Warm the caches first."""
    costs: list[list[dict[str, float]]] = [[] for _ in commands]
    for _ in range(turns):
        for command, runs in zip(commands, costs, strict=True):
            end = time.monotonic() + TURN_SECONDS
            while time.monotonic() < end:
                runs.append(cost(command, cwd, check=check))
    return [
        {name: statistics.median(run[name] for run in runs) for name in runs[0]} for runs in costs
    ]


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

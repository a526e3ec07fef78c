"""`floe lsp` as an author meets it, beside Inmanta's language server."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.compilers import CACHE, install
from benchmarks.harness.process import ROOT, CommandError, run
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, duration, megabytes, times

LATENCY = ROOT / "tests/compiler/lsp/latency.py"
SMALL, LARGE, THEIRS = "2,000 files", "17,000 files", "`inmantals`, 2,000 files"
EDIT, MEMORY = "edit to a definition", "peak memory"
# In seconds or bytes, for the small project and for the large one.
LIMITS = {
    "first diagnostics": (0.4, 2),
    "edit to a statement": (0.02, 0.05),
    "completion": (0.02, 0.05),
    "definition": (0.02, 0.05),
    EDIT: (0.1, 0.5),
    MEMORY: (120e6, 600e6),
}
LEAST_RATIO = 50


def _latencies(command: Path, project: Path, *flags: str) -> dict[str, float]:
    """The last figure of each line. An action at which the server fails has none."""
    done = run([sys.executable, "-B", LATENCY, command, project, *flags], check=False)
    rows = re.findall(r"^([a-z ]+?) +(?:[\d.]+ ms median +)?([\d.]+) (ms|MiB)", done.stdout, re.M)
    figures = {name: float(size) * (1e-3 if unit == "ms" else 2**20) for name, size, unit in rows}
    if EDIT not in figures:
        raise CommandError(f"{command} did not follow the edits:\n{done.stdout}{done.stderr}")
    return figures


def _inmantals(scratch: Path) -> Path:
    install("inmantals")
    script = scratch / "inmantals"
    python = shlex.quote(str(CACHE / "floe/inmantals/bin/python"))
    script.write_text(f"#!/bin/sh\nexec {python} -P -m inmantals.pipeserver\n")
    script.chmod(0o755)
    return script


def measure(bench: Bench) -> dict[str, dict[str, float]]:
    small, large = (write_carrier(bench.scratch, 10, files) for files in (2_000, 17_000))
    floe = bench.scripts / "floe"  # There it finds `std` and Jinja, as in a user's environment.
    return {
        SMALL: _latencies(floe, small),
        LARGE: _latencies(floe, large),
        THEIRS: _latencies(_inmantals(bench.scratch), small, "--save", "--rounds", "4"),
    }


def tabulate(figures: dict[str, Any]) -> Table:
    columns = (SMALL, LARGE, THEIRS)
    table = Table(["Carrier", *columns])
    for name, limits in LIMITS.items():
        spell = megabytes if name == MEMORY else duration
        found = [figures[column].get(name) for column in columns]
        table.add(name.capitalize(), *("None" if each is None else spell(each) for each in found))
        for column, each, limit in zip(columns, found, limits, strict=False):
            miss = f"{name} takes over {spell(limit)} on {column}"
            table.expect(each is not None and each <= limit, miss)
    ratio = figures[THEIRS][EDIT] / figures[SMALL][EDIT]
    table.add("An edit to a definition is faster by", times(ratio), "", "")
    table.expect(ratio >= LEAST_RATIO, f"an {EDIT} is not {times(LEAST_RATIO)} as fast as a save")
    return table

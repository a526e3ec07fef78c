"""`floe diff` of two sizes of a workload that differ by one, and of carrier with itself."""

from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, CommandError, run, take_turns
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, duration, spent, times
from benchmarks.harness.workloads import MILLION

WORKLOADS = ("wait-cycles", "wide", "tenants", "chain")
MOST_COMPILES = 3
MOST_GROWTH = 15
CARRIER = "carrier"
CARRIER_SERVICES = 10
CARRIER_FILES = 5000
MOST_CARRIER_COMPILES = 1.5


def _beside_compiles(floe: Path, old: Path, new: Path) -> list[dict[str, float]]:
    diff: Command = [floe, "diff", old, new]
    if run(diff, check=False).status != int(old != new):
        raise CommandError(f"the diff of {new} has no result, or a wrong one")
    compiles: Command = ["sh", "-c", '"$0" compile "$1" && "$0" compile "$2"', floe, old, new]
    return take_turns([compiles, diff], ROOT, check=False)


def _costs(bench: Bench, workload: str, size: int) -> list[dict[str, float]]:
    old, new = bench.project(workload, size), bench.project(workload, size + 1)
    return _beside_compiles(bench.floe.binary, old, new)


def measure(bench: Bench) -> dict[str, Any]:
    carrier = write_carrier(bench.scratch, CARRIER_SERVICES, CARRIER_FILES)
    figures: dict[str, Any] = {
        workload: {
            "tenth": _costs(bench, workload, MILLION[workload] // 10)[1],
            "million": _costs(bench, workload, MILLION[workload]),
        }
        for workload in WORKLOADS
    }
    return figures | {CARRIER: _beside_compiles(bench.scripts / "floe", carrier, carrier)}


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Workload", "Both compiles", "`floe diff`", "Ratio", "Against a tenth the size"])
    for name, row in figures.items():
        is_carrier = name == CARRIER
        compiles, diff = row if is_carrier else row["million"]
        ratio = diff["cpu_seconds"] / compiles["cpu_seconds"]
        growth = None if is_carrier else diff["cpu_seconds"] / row["tenth"]["cpu_seconds"]
        label = f"carrier, {CARRIER_FILES:,} files" if is_carrier else f"`{name}`"
        both = duration(compiles["cpu_seconds"])
        table.add(label, both, spent(diff), times(ratio), "" if growth is None else times(growth))
        most = MOST_CARRIER_COMPILES if is_carrier else MOST_COMPILES
        table.expect(ratio <= most, f"{label} takes over {most} times its compiles")
        table.expect((growth or 0) <= MOST_GROWTH, f"{label} grows over {MOST_GROWTH} times")
    return table

"""`floe diff` of two sizes of a workload that differ by one, beside their two compiles."""

from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, CommandError, run, take_turns
from benchmarks.harness.table import Table, duration, spent, times
from benchmarks.harness.workloads import MILLION

WORKLOADS = ("wait-cycles", "wide", "tenants", "chain")
MOST_COMPILES = 3
MOST_GROWTH = 15


def _costs(bench: Bench, workload: str, size: int) -> list[dict[str, float]]:
    old, new = bench.project(workload, size), bench.project(workload, size + 1)
    diff: Command = [bench.floe.binary, "diff", old, new]
    if not run(diff, check=False).stdout.endswith(" unchanged.\n"):
        raise CommandError(f"the diff of {workload} has no result")
    compiles: Command = ["sh", "-c", '"$0" compile "$1" && "$0" compile "$2"', diff[0], old, new]
    return take_turns([compiles, diff], ROOT, check=False)


def measure(bench: Bench) -> dict[str, Any]:
    return {
        workload: {
            "tenth": _costs(bench, workload, MILLION[workload] // 10)[1],
            "million": _costs(bench, workload, MILLION[workload]),
        }
        for workload in WORKLOADS
    }


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Workload", "Both compiles", "`floe diff`", "Ratio", "Against a tenth the size"])
    for name, row in figures.items():
        compiles, diff = row["million"]
        ratio = diff["cpu_seconds"] / compiles["cpu_seconds"]
        growth = diff["cpu_seconds"] / row["tenth"]["cpu_seconds"]
        table.add(
            f"`{name}`", duration(compiles["cpu_seconds"]), spent(diff), times(ratio), times(growth)
        )
        table.expect(
            ratio <= MOST_COMPILES, f"`{name}` takes over {MOST_COMPILES} times its compiles"
        )
        table.expect(growth <= MOST_GROWTH, f"`{name}` grows over {MOST_GROWTH} times")
    return table

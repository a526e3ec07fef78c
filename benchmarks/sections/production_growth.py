"""`floe export` of carrier, with ten times the services or the files."""

from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, take_turns
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, spent, times

# Services and files, before and after.
STEPS = {"Services": ((1000, 500), (10_000, 500)), "Files": ((10, 1700), (10, 17_000))}


def measure(bench: Bench) -> dict[str, list[dict[str, float]]]:
    export: Command = [bench.scripts / "floe", "export", "-j", "floe.json"]
    return {
        name: take_turns(
            [["env", "-C", write_carrier(bench.scratch, *size), *export] for size in sizes], ROOT
        )
        for name, sizes in STEPS.items()
    }


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Ten times the", "From", "Before", "After", "Time grows"])
    for name, (before, after) in figures.items():
        growth = after["cpu_seconds"] / before["cpu_seconds"]
        start = "{:,} services on {:,} files".format(*STEPS[name][0])
        table.add(name, start, spent(before), spent(after), times(growth))
        table.expect(growth <= 12, f"ten times the {name.lower()} take over 12 times as long")
    return table

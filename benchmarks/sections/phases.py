"""How a compile's time divides over its phases."""

from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.table import Table, duration
from benchmarks.harness.workloads import label
from benchmarks.sections.ratios import TARGETS

RUNS = 10
PHASES = ("parse", "plan", "evaluate", "check")


def measure(bench: Bench) -> list[dict[str, Any]]:
    figures = []
    for workload, size, _ in TARGETS:
        project = bench.project(workload, size)
        runs = [bench.floe.stats(project) for _ in range(RUNS)]
        seconds = {phase: min(stats[f"{phase}_seconds"] for stats in runs) for phase in PHASES}
        figures.append({"name": label(workload, size), **seconds})
    return figures


def tabulate(figures: list[dict[str, Any]]) -> Table:
    table = Table(["Project", *map(str.title, PHASES)])
    for row in figures:
        table.add(row["name"], *(duration(row[phase]) for phase in PHASES))
    return table

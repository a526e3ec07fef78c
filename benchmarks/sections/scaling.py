"""Time and memory from a thousand instances to a million."""

import itertools
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import mean_cpu_seconds, peak_bytes
from benchmarks.harness.table import Table, duration, times
from benchmarks.harness.workloads import MILLION

ROUNDS = 5
# The divisor of each size, and how many runs make one sample of it. A short run can fall in a
# quiet moment that a long one never gets, so the two largest sizes take equally long to sample.
STEPS = {1000: 10, 100: 10, 10: 10, 1: 1}


def measure(bench: Bench) -> dict[str, list[dict[str, Any]]]:
    return {workload: _series(bench, workload) for workload in MILLION}


def _series(bench: Bench, workload: str) -> list[dict[str, Any]]:
    sizes = [MILLION[workload] // divisor for divisor in STEPS]
    projects = [bench.project(workload, size) for size in sizes]
    samples = list(zip(map(bench.floe.command, projects), STEPS.values(), strict=True))
    # The sizes take turns, so that a busy spell does not fall on one of them alone.
    rounds = [[mean_cpu_seconds(*sample) for sample in samples] for _ in range(ROUNDS)]
    return [
        {
            "size": size,
            "cpu_seconds": min(seconds),
            "peak_bytes": peak_bytes(bench.floe.command(project)),
            **bench.floe.counters(project),
        }
        for size, project, seconds in zip(sizes, projects, zip(*rounds, strict=True), strict=True)
    ]


def tabulate(figures: dict[str, list[dict[str, Any]]]) -> Table:
    table = Table(
        [
            "Workload",
            "10³",
            "10⁴",
            "10⁵",
            "10⁶",
            "Worst step",
            "ns an instance",
            "Bytes an instance",
        ]
    )
    for workload, series in figures.items():
        seconds = [point["cpu_seconds"] for point in series]
        step = max(larger / smaller for smaller, larger in itertools.pairwise(seconds))
        largest = series[-1]
        table.add(
            f"`{workload}`",
            *map(duration, seconds),
            times(step),
            f"{1e9 * largest['cpu_seconds'] / largest['instances']:,.0f}",
            f"{largest['peak_bytes'] / largest['instances']:,.0f}",
        )
        limit = 15 if workload == "tree" else 12
        table.expect(step <= limit, f"ten times `{workload}` takes over {limit} times as long")
        table.expect(largest["instances"] >= 10**6, f"`{workload}` is short of a million instances")
    return table

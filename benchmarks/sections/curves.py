"""inmanta-core at smaller sizes, for the plot. Its models must match there too."""

from typing import Any

from benchmarks import side_by_side
from benchmarks.harness.bench import Bench
from benchmarks.harness.table import Table
from benchmarks.harness.workloads import label
from benchmarks.sections.ratios import TARGETS


def measure(bench: Bench) -> list[dict[str, Any]]:
    return [
        {
            "name": label(workload, size),
            "workload": workload,
            **side_by_side.compare(bench.floe, bench.project(workload, size)),
        }
        for workload, largest, _ in TARGETS
        for size in (largest // 16, largest // 4)
    ]


def tabulate(comparisons: list[dict[str, Any]]) -> Table:
    return side_by_side.tabulate(comparisons)

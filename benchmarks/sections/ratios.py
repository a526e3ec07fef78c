"""floe beside inmanta-core, on models that need no Python."""

from typing import Any

from benchmarks import side_by_side
from benchmarks.harness.bench import Bench
from benchmarks.harness.table import Table
from benchmarks.harness.workloads import SYNTHETIC, label
from benchmarks.synthetic.generator import PRESETS

# The workload, its size, and how many times as fast floe must be.
TARGETS = [
    ("wait-cycles", 2400, 1000),
    ("wide", 50_000, 300),
    ("tenants", 500, 100),
    ("chain", 20_000, 100),
    (SYNTHETIC, PRESETS["systemtenant"].size, 100),
]


def measure(bench: Bench) -> list[dict[str, Any]]:
    return [
        {
            "name": label(workload, size),
            "workload": workload,
            "target": target,
            "counters": bench.floe.counters(bench.project(workload, size)),
            **side_by_side.compare(bench.floe, bench.project(workload, size)),
        }
        for workload, size, target in TARGETS
    ]


def tabulate(comparisons: list[dict[str, Any]]) -> Table:
    return side_by_side.tabulate(comparisons)

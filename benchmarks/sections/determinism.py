"""Whether the same input gives the same counters and the same bytes, wherever it is."""

import hashlib
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.table import Table
from benchmarks.harness.workloads import MILLION, label, write_project

RUNS = 5


def measure(bench: Bench) -> list[dict[str, Any]]:
    figures = []
    dump = bench.scratch / "dump.json"
    for workload, largest in MILLION.items():
        size = largest // 100
        counters, dumps = [], set()
        for number in range(RUNS):
            project = write_project(workload, size, bench.scratch / f"copy-{number}")
            counters.append(bench.floe.counters(project, "--dump", dump))
            dumps.add(hashlib.sha256(dump.read_bytes()).digest())
        repeats = len(dumps) == 1 and counters == counters[:1] * RUNS
        figures.append({"name": label(workload, size), "repeats": repeats, **counters[0]})
    return figures


def tabulate(figures: list[dict[str, Any]]) -> Table:
    shown = ["statements", "freezes", "wait_cycles", "comparisons", "restarts"]
    table = Table(["Project", *(f"`{name}`" for name in shown), f"Same in {RUNS} runs"])
    for row in figures:
        table.add(row["name"], *(f"{row[n]:,}" for n in shown), "yes" if row["repeats"] else "no")
        table.expect(row["repeats"], f"the counters or dumps of {row['name']} vary")
    return table

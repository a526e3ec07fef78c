"""Each heap, on the events of real compiles."""

import subprocess
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.micro import results_of
from benchmarks.harness.table import Table
from benchmarks.harness.workloads import label

TRACES = {"chain": 50_000, "tenants": 2_000, "tree": 50_000, "wait-cycles": 50_000}
HEAPS = {
    "d_ary_2": "`d_ary_heap`, 2",
    "d_ary_4": "`d_ary_heap`, 4",
    "d_ary_8": "`d_ary_heap`, 8",
    "pairing": "`pairing_heap` (shipped)",
    "two_arrays": "Two arrays",
}


def measure(bench: Bench) -> dict[str, dict[str, float]]:
    figures = {}
    for workload, size in TRACES.items():
        trace = bench.scratch / f"{workload}.trace"
        with trace.open("wb") as file:
            recorder = bench.tool("scheduler/record_trace")
            subprocess.run([recorder, bench.project(workload, size)], stdout=file, check=True)
        results = results_of([bench.tool("scheduler/heap_replay"), trace])
        figures[workload] = {heap: 1e9 * results[f"{workload}/{heap}"]["each"] for heap in HEAPS}
        figures[workload]["operations"] = results[f"{workload}/pairing"]["operations"]
    return figures


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Trace", "Operations", *HEAPS.values()])
    for workload, row in figures.items():
        nanoseconds = (f"{row[heap]:.0f}" for heap in HEAPS)
        table.add(label(workload, TRACES[workload]), f"{row['operations']:,.0f}", *nanoseconds)
    totals = {
        heap: sum(row[heap] * row["operations"] for row in figures.values()) for heap in HEAPS
    }
    del totals["two_arrays"]
    table.expect(totals["pairing"] == min(totals.values()), "another of Boost's heaps is faster")
    return table

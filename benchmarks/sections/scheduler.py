"""The scheduler alone, beside a naive one that scans and sorts the candidates."""

from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.micro import results_of
from benchmarks.harness.table import Table, duration

SIZES = {1_000: "10³", 10_000: "10⁴", 100_000: "10⁵", 1_000_000: "10⁶"}
ROWS = {
    "find_wait_cycle<Scheduler>": "`find_wait_cycle`",
    "find_wait_cycle<NaiveScheduler>": "The same, naive",
    "heap_update<Scheduler>": "Two heap updates and a peek",
    "heap_update<NaiveScheduler>": "The same, naive",
    "whole_run<Scheduler>": "A whole run, with keys in order of creation",
    "whole_run<NaiveScheduler>": "The same, naive",
    "whole_run<Scheduler, Arrival::kScattered>": "A whole run, with keys in random order",
}


def measure(bench: Bench) -> dict[str, list[float]]:
    results = results_of([bench.tool("scheduler/scaling")])
    names = {row: [f"{row}/{size}" for size in SIZES] for row in ROWS}
    return {
        row: [results[name]["cpu_time"] / 1e9 for name in names[row] if name in results]
        for row in ROWS
    }


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Candidates", *SIZES.values()])
    for row, seconds in figures.items():
        table.add(ROWS[row], *map(duration, seconds), *[""] * (len(SIZES) - len(seconds)))
    fewest, *_, most = figures["find_wait_cycle<Scheduler>"]
    table.expect(most <= 3 * fewest, "`find_wait_cycle` slows down with the candidates")
    return table

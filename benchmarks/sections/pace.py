"""Whether the last freezes of `chain` cost what the first did."""

import json
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import run
from benchmarks.harness.table import Table, duration, times
from benchmarks.harness.workloads import MILLION, label

RUNS = 15
SIZES = (20_000, MILLION["chain"])
LIMIT = 1.2


def measure(bench: Bench) -> list[dict[str, Any]]:
    figures = []
    for size in SIZES:
        command = [bench.tool("freeze_pace"), bench.project("chain", size)]
        runs = [json.loads(run(command).stdout) for _ in range(RUNS)]
        tenths = list(map(min, zip(*runs, strict=True)))
        figures.append({"name": label("chain", size), "tenths": tenths})
    return figures


def tabulate(figures: list[dict[str, Any]]) -> Table:
    table = Table(["Workload", "First tenth of the freezes", "Last tenth", "Ratio"])
    for row in figures:
        name, (first, *_, last) = row["name"], row["tenths"]
        table.add(name, duration(first), duration(last), times(last / first))
        table.expect(last <= LIMIT * first, f"{name} ends over {LIMIT} times as slow as it starts")
    return table

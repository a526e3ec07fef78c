"""Whether the last freezes of `chain` cost what the first did."""

import json
import statistics
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import run
from benchmarks.harness.table import Table, duration, times
from benchmarks.harness.workloads import MILLION, label

RUNS = 9
LIMIT = 1.2


def measure(bench: Bench) -> dict[str, Any]:
    size = MILLION["chain"]
    command = [bench.tool("freeze_pace"), bench.project("chain", size)]
    runs = [json.loads(run(command).stdout) for _ in range(RUNS)]
    return {"size": size, "tenths": list(map(statistics.median, zip(*runs, strict=True)))}


def tabulate(figures: dict[str, Any]) -> Table:
    first, *_, last = figures["tenths"]
    table = Table(["Workload", "First tenth of the freezes", "Last tenth", "Ratio"])
    table.add(label("chain", figures["size"]), duration(first), duration(last), times(last / first))
    table.expect(last <= LIMIT * first, f"the last tenth takes over {LIMIT} times the first")
    return table

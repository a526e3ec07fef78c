"""Five minutes of compiles in one process, with failing models and restarts among them."""

import json
import statistics
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import run
from benchmarks.harness.table import Table, duration, megabytes
from benchmarks.harness.workloads import MILLION

SECONDS = 300
FAILING = sorted((Path(__file__).parent.parent / "failing").glob("*.cf"))


def measure(bench: Bench) -> dict[str, Any]:
    projects = [bench.project(workload, size // 200) for workload, size in MILLION.items()]
    output = run([bench.tool("soak"), str(SECONDS), *projects, *FAILING]).stdout
    rounds = [json.loads(line) for line in output.splitlines()]
    settled = rounds[len(rounds) // 20 :]  # The first twentieth is the warm-up.
    tenth = len(settled) // 10
    return {
        "compiles": len(rounds) * (len(projects) + len(FAILING)),
        "meant_to_fail": len(rounds) * len(FAILING),
        "failed": sum(r["failed"] for r in rounds),
        "restarts": sum(r["restarts"] for r in rounds),
        "first": _summary(settled[:tenth]),
        "last": _summary(settled[-tenth:]),
    }


def _summary(rounds: list[dict[str, float]]) -> dict[str, float]:
    return {
        "cpu_seconds": statistics.median(r["cpu_seconds"] for r in rounds),
        "resident_bytes": max(r["resident_bytes"] for r in rounds),
    }


def tabulate(figures: dict[str, Any]) -> Table:
    counts = "{compiles:,} compiles, {failed:,} failed, {restarts:,} restarts".format(**figures)
    table = Table([counts, "First tenth", "Last tenth", "Change"])
    for name, key, spell, limit in (
        ("Resident memory", "resident_bytes", megabytes, 0.05),
        ("Median CPU time of a round", "cpu_seconds", duration, 0.10),
    ):
        first, last = figures["first"][key], figures["last"][key]
        change = last / first - 1
        table.add(name, spell(first), spell(last), f"{change:+.1%}")
        table.expect(change <= limit, f"{name.lower()} grows by over {limit:.0%}")
    table.expect(figures["failed"] == figures["meant_to_fail"] > 0, "the wrong models failed")
    table.expect(figures["restarts"] > 0, "no compile restarted")
    return table

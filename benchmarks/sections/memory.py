"""Peak memory at a million instances, with and without a dump."""

from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import peak_bytes
from benchmarks.harness.table import Table, megabytes
from benchmarks.harness.workloads import MILLION, SYNTHETIC, label
from benchmarks.synthetic.generator import PRESETS

# The workload, its size, and the most bytes that it may take.
PROJECTS = [
    ("tenants", 13_750, 620e6),
    ("tree", MILLION["tree"], 650e6),
    ("wide", MILLION["wide"], 400e6),
    (SYNTHETIC, PRESETS["million"].size, None),
]


def measure(bench: Bench) -> list[dict[str, Any]]:
    figures = []
    dump = bench.scratch / "dump.json"
    for workload, size, limit in PROJECTS:
        project = bench.project(workload, size)
        figures.append(
            {
                "name": label(workload, size),
                "limit": limit,
                "instances": bench.floe.counters(project)["instances"],
                "plain": peak_bytes(bench.floe.command(project)),
                "dumping": peak_bytes(bench.floe.command(project, "--dump", dump)),
                "dump_bytes": dump.stat().st_size,
            }
        )
    return figures


def tabulate(figures: list[dict[str, Any]]) -> Table:
    table = Table(["Project", "Instances", "Peak memory", "With `--dump`", "Size of the dump"])
    for row in figures:
        name, plain, dumping, limit = row["name"], row["plain"], row["dumping"], row["limit"]
        sizes = map(megabytes, (plain, dumping, row["dump_bytes"]))
        table.add(name, f"{row['instances']:,}", *sizes)
        table.expect(dumping <= 1.1 * plain, f"the dump of {name} adds over a tenth")
        if limit:
            table.expect(plain < limit, f"{name} takes over {megabytes(limit)}")
    return table

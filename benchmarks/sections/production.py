"""`export` and `pytest` beside inmanta-core, on projects with Python plugins."""

import json
import math
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, cost, run, take_turns
from benchmarks.harness.projects import (
    STD_TESTS,
    unpack_std,
    write_carrier,
    write_one_resource,
    write_requires,
    write_subtypes,
    write_tested,
)
from benchmarks.harness.table import Table, megabytes, spent, times

SHARES = {
    "start-up": "Start-up",
    "modules": "Modules",
    "exporter": "Exporter",
    "floe": "floe's own",
}
# An older exporter lists references in the order of a set.
ALIKE = ("env", "PYTHONHASHSEED=0")


def measure(bench: Bench) -> list[dict[str, Any]]:
    def export(name: str, project: Path, **targets: float) -> dict[str, Any]:
        return {"name": name, **targets, **_export(bench, project)}

    here = bench.scratch
    in_place: Command = ["--use-module-in-place", "--venv", bench.scripts.parent, "tests"]
    return [
        export("carrier, 1,000 services on 500 files", write_carrier(here, 1000, 500), ratio=16),
        export("carrier, 10 services on 5,000 files", write_carrier(here, 10, 5000), ratio=6),
        export(
            "carrier, 10 services on 17,000 files",
            write_carrier(here, 10, 17_000),
            ratio=20,
            most=400e6,
        ),
        export("`fleet` (300)", write_tested(here, "fleet", 300), ratio=12),
        export("`pods` (200)", write_tested(here, "pods", 200), ratio=20),
        export("`vault` (1,000)", write_tested(here, "vault", 1000), ratio=7),
        export("One resource", write_one_resource(here), ratio=6),
        export("10,000 resources with 200,000 `requires`", write_requires(here, 125, 40), ratio=11),
        export("8,000 subtypes", write_subtypes(here, 8000), most=200e6),
        {
            "name": "`pytest`, carrier on 500 files",
            "ratio": 10,
            **_test(bench, write_carrier(here, 10, 500) / "libs/vpn", *in_place),
        },
        {
            "name": "`pytest`, the compile tests of `std`",
            "ratio": 3,
            **_test(bench, unpack_std(here, bench.scripts), *STD_TESTS),
        },
    ]


def _export(bench: Bench, project: Path) -> dict[str, Any]:
    ours: Command = [*ALIKE, bench.scripts / "floe", "export", "-j", "floe.json"]
    theirs: Command = [*ALIKE, bench.scripts / "inmanta", "export", "-j", "inmanta.json"]
    figures = _compare(bench, project, ours, theirs, ["floe", "export", "-j", "floe.json"])
    same_export = [bench.scripts / "python", ROOT / "tests/python/same_export.py"]
    run([*same_export, "inmanta.json", "floe.json"], project)
    return figures


def _test(bench: Bench, module: Path, *flags: str | Path) -> dict[str, Any]:
    theirs: Command = [bench.scripts / "pytest", *flags]
    return _compare(bench, module, [*theirs, "--floe"], theirs, ["pytest", *flags, "--floe"])


def _compare(
    bench: Bench, folder: Path, ours: Command, theirs: Command, words: Command
) -> dict[str, Any]:
    for command in (ours, theirs):
        cost(command, folder)
    figures: dict[str, Any] = dict(
        zip(("floe", "inmanta"), take_turns([ours, theirs], folder), strict=True)
    )
    shares = bench.scratch / "shares.json"
    run(
        [bench.scripts / "python", "-P", ROOT / "benchmarks/harness/shares.py", shares, *words],
        folder,
    )
    return figures | {"shares": json.loads(shares.read_text())}


def tabulate(rows: list[dict[str, Any]]) -> Table:
    table = Table(["Work", "inmanta-core", "floe", "Faster", "Target", *SHARES.values()])
    for row in rows:
        name, ours, theirs, shares = row["name"], row["floe"], row["inmanta"], row["shares"]
        ratio = theirs["cpu_seconds"] / ours["cpu_seconds"]
        targets = [f"{row['ratio']}\N{MULTIPLICATION SIGN}"] if "ratio" in row else []
        target = ", in ".join(targets + ([megabytes(row["most"])] if "most" in row else []))
        parts = (f"{shares.get(share, 0) / sum(shares.values()):.0%}" for share in SHARES)
        table.add(name, spent(theirs), spent(ours), times(ratio), target, *parts)
        table.expect(
            ours["peak_bytes"] < theirs["peak_bytes"], f"{name} takes more memory with floe"
        )
        is_met = ratio >= row.get("ratio", 0) and ours["peak_bytes"] <= row.get("most", math.inf)
        table.expect(is_met, f"{name} is short of {target}")
    return table

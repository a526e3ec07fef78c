"""`export` and `pytest` beside inmanta-core, on projects with Python plugins."""

import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, CommandError, cost, run, take_turns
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
    here = bench.scratch

    def export(write: Callable[..., Path], *size: object) -> Callable[[], dict[str, Any]]:
        return lambda: _export(bench, write(here, *size))

    def test_carrier() -> dict[str, Any]:
        flags: Command = ["--use-module-in-place", "--venv", bench.scripts.parent, "tests"]
        return _test(bench, write_carrier(here, 10, 500) / "libs/vpn", *flags)

    def test_std() -> dict[str, Any]:
        return _test(bench, unpack_std(here, bench.scripts), *STD_TESTS)

    rows: list[tuple[str, Callable[[], dict[str, Any]], dict[str, float]]] = [
        ("carrier, 1,000 services on 500 files", export(write_carrier, 1000, 500), {"ratio": 16}),
        ("carrier, 10 services on 5,000 files", export(write_carrier, 10, 5000), {"ratio": 6}),
        (
            "carrier, 10 services on 17,000 files",
            export(write_carrier, 10, 17_000),
            {"ratio": 20, "most": 400e6},
        ),
        ("`fleet` (300)", export(write_tested, "fleet", 300), {"ratio": 12}),
        ("`pods` (200)", export(write_tested, "pods", 200), {"ratio": 20}),
        ("`vault` (1,000)", export(write_tested, "vault", 1000), {"ratio": 7}),
        ("One resource", export(write_one_resource), {"ratio": 6}),
        (
            "10,000 resources with 200,000 `requires`",
            export(write_requires, 125, 40),
            {"ratio": 11},
        ),
        ("8,000 subtypes", export(write_subtypes, 8000), {"most": 200e6}),
        ("`pytest`, carrier on 500 files", test_carrier, {"ratio": 10}),
        ("`pytest`, the compile tests of `std`", test_std, {"ratio": 3}),
    ]
    if not (wanted := [row for row in rows if re.search(bench.rows, row[0])]):
        raise CommandError(f"no row matches `{bench.rows}`")
    return [{"name": name, **targets, **figures()} for name, figures, targets in wanted]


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
    costs = take_turns([ours, theirs], folder, turns=bench.turns)
    figures: dict[str, Any] = dict(zip(("floe", "inmanta"), costs, strict=True))
    shares = bench.scratch / "shares.json"
    run(
        [bench.scripts / "python", "-P", ROOT / "benchmarks/harness/shares.py", shares, *words],
        folder,
    )
    return figures | {"shares": json.loads(shares.read_text())}


def tabulate(rows: list[dict[str, Any]]) -> Table:
    table = Table(["Work", "inmanta-core", "floe", "Faster", *SHARES.values()])
    for row in rows:
        name, ours, theirs, shares = row["name"], row["floe"], row["inmanta"], row["shares"]
        ratio = theirs["cpu_seconds"] / ours["cpu_seconds"]
        targets = [f"{row['ratio']}\N{MULTIPLICATION SIGN}"] if "ratio" in row else []
        target = ", in ".join(targets + ([megabytes(row["most"])] if "most" in row else []))
        parts = (f"{shares.get(share, 0) / sum(shares.values()):.0%}" for share in SHARES)
        table.add(name, spent(theirs), spent(ours), times(ratio), *parts)
        table.expect(
            ours["peak_bytes"] < theirs["peak_bytes"], f"{name} takes more memory with floe"
        )
        is_met = ratio >= row.get("ratio", 0) and ours["peak_bytes"] <= row.get("most", math.inf)
        table.expect(is_met, f"{name} is short of {target}")
    return table

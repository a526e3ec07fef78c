"""Runs floe and two releases of inmanta-core in turn on the same projects.

It checks that the models match, and prints whole-process CPU time, peak memory and the ratios.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.harness.compilers import RELEASES, Floe, build, install, run_inmanta
from benchmarks.harness.models import difference
from benchmarks.harness.process import CommandError, best_cpu_seconds, peak_bytes
from benchmarks.harness.table import Table, duration, megabytes, times
from benchmarks.harness.workloads import MILLION, label, write_project

FLOE_RUNS = 10


def compare(floe: Floe, project: Path, releases: Sequence[str] = RELEASES) -> dict[str, Any]:
    """The figures of floe, and those of each release with how its model differs, if it does."""
    model = floe.model(project)
    outcomes = []
    for release in releases:
        with tempfile.TemporaryDirectory() as folder:  # inmanta-core writes into the project.
            figures, theirs = run_inmanta(release, shutil.copytree(project, Path(folder, "copy")))
        outcomes.append({**figures, "difference": difference(model, theirs)})
    return {
        "instances": len(model["instances"]),
        "cpu_seconds": best_cpu_seconds(floe.command(project), FLOE_RUNS),
        "peak_bytes": peak_bytes(floe.command(project)),
        "inmanta": outcomes,
    }


def tabulate(comparisons: list[dict[str, Any]]) -> Table:
    """Each comparison has a "name", and may have the least ratio to expect as its "target"."""
    table = Table(["Project", "Instances", "Compiler", "CPU time", "Peak memory", "floe is faster"])
    for ours in comparisons:
        name, seconds, target = ours["name"], ours["cpu_seconds"], ours.get("target")
        memory = megabytes(ours["peak_bytes"])
        table.add(name, f"{ours['instances']:,}", "floe", duration(seconds), memory, "")
        for theirs in ours["inmanta"]:
            compiler = f"inmanta-core {theirs['version']}"
            ratio = theirs["cpu_seconds"] / seconds
            memory = megabytes(theirs["peak_bytes"])
            table.add("", "", compiler, duration(theirs["cpu_seconds"]), memory, times(ratio))
            table.expect(not theirs["difference"], f"{name}, {compiler}: {theirs['difference']}")
            if target:
                table.expect(ratio >= target, f"{name} is not {target} times as fast as {compiler}")
    return table


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.side_by_side", description=__doc__)
    parser.add_argument(
        "projects",
        nargs="+",
        metavar="PROJECT",
        help=f"a project folder, or WORKLOAD:SIZE with one of {', '.join(MILLION)}",
    )
    parser.add_argument("--floe", type=Path, help="the binary (default: make a release build)")
    parser.add_argument("--release", choices=RELEASES, help="only this one of inmanta-core")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        projects = {}
        for text in args.projects:
            workload, _, size = text.partition(":")
            if workload in MILLION and size.isdecimal():
                project = write_project(workload, int(size), Path(scratch))
                projects[label(workload, int(size))] = project
            elif Path(text, "project.yml").is_file():
                projects[text] = Path(text).resolve()
            else:
                parser.error(f"{text} is neither WORKLOAD:SIZE nor a folder with a project.yml")
        install("time")
        floe = Floe((args.floe or build("//:floe") / "floe").resolve())
        releases = [args.release] if args.release else RELEASES
        table = tabulate(
            [{"name": name, **compare(floe, p, releases)} for name, p in projects.items()]
        )
    print(table.markdown())
    print(f"{table.met} passed, {len(table.misses)} failed")
    return 1 if table.misses else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CommandError as error:
        sys.exit(f"error: {error}")

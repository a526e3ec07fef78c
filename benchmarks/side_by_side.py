"""Runs floe and the newest inmanta-core in turn on the same projects.

It checks that the models match, and prints whole-process CPU time, peak memory and the ratios.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.harness.compilers import Floe, build, inmanta_script, install, probe_inmanta
from benchmarks.harness.process import CommandError, take_turns
from benchmarks.harness.table import Table, spent, times
from benchmarks.harness.workloads import MILLION, label, write_project


def compare(floe: Floe, project: Path) -> dict[str, Any]:
    """The figures of floe, and those of inmanta-core with how its model differs, if it does."""
    with tempfile.TemporaryDirectory() as folder:  # inmanta-core writes into the project.
        copy = shutil.copytree(project, Path(folder, "copy"))
        counters = probe_inmanta(copy, Path(folder, "dump.json"))
        difference = floe.difference(Path(folder, "dump.json"), project)
        ours, theirs = take_turns(
            [floe.command(copy), [inmanta_script("inmanta"), "compile"]], copy
        )
    return {
        "instances": floe.counters(project)["instances"],
        **ours,
        "inmanta": {**theirs, **counters, "difference": difference},
    }


def tabulate(comparisons: list[dict[str, Any]]) -> Table:
    """Each comparison has a "name", and may have the least ratio to expect as its "target"."""
    peer = f"inmanta-core {comparisons[0]['inmanta']['version']}"
    table = Table(["Project", "Instances", peer, "floe", "floe is faster"])
    for ours in comparisons:
        name, theirs, target = ours["name"], ours["inmanta"], ours.get("target")
        ratio = theirs["cpu_seconds"] / ours["cpu_seconds"]
        table.add(name, f"{ours['instances']:,}", spent(theirs), spent(ours), times(ratio))
        table.expect(not theirs["difference"], f"{name}: {theirs['difference']}")
        if target:
            table.expect(ratio >= target, f"{name} is not {target} times as fast")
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
        table = tabulate([{"name": name, **compare(floe, p)} for name, p in projects.items()])
    print(table.markdown())
    print(f"{table.met} passed, {len(table.misses)} failed")
    return 1 if table.misses else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CommandError as error:
        sys.exit(f"error: {error}")

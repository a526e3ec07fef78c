#!/usr/bin/env python3
"""Compiles models whose freeze order is hard to find, and prints a table of how many are solved.

It fails if a group misses its target, or if a model that has no order compiles.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generate import generate, render

BACKWARDS = ("back", "joint", "born", "islands")


@dataclass(frozen=True)
class Group:
    families: tuple[str, ...]
    lists: int
    seeds: int  # For each family.
    least_solved: float = 1
    most_attempts: int | None = None


QUICK = [
    Group(BACKWARDS, 50, 3, 0.9),
    Group(("chain", "ladder", "layered", "tree"), 100, 1, most_attempts=3),
    Group(("cycle",), 20, 1, 0, most_attempts=100),
]
FULL = [
    Group(BACKWARDS, 50, 100, 0.95),
    Group(BACKWARDS, 300, 30, 0.75),
    Group(("back", "joint", "born"), 3000, 3, 0),
    Group(("islands",), 3000, 5),
    Group(("chain", "ladder", "layered", "tree"), 3000, 5, most_attempts=3),
    Group(("cycle",), 3, 10, 0, most_attempts=8),
    *(Group(("cycle",), lists, 10, 0, most_attempts=100) for lists in (50, 300, 3000)),
]


def compile_model(floe: str, family: str, lists: int, seed: int) -> tuple[bool, int]:
    """Whether it compiles, and the attempts."""
    with tempfile.NamedTemporaryFile("w", suffix=".cf") as model:
        Path(model.name).write_text(render(generate(family, lists, seed)))
        command = [floe, "compile", model.name, "--stats-json", "-"]
        result = subprocess.run(command, capture_output=True, check=False)
    stats = json.loads(result.stdout)
    return result.returncode == 0, 1 + stats["restarts"] + stats["search_attempts"]


def meets_target(floe: str, group: Group, first_seed: int) -> bool:
    solved = most = 0
    for family in group.families:
        seeds = range(first_seed, first_seed + group.seeds)
        results = [compile_model(floe, family, group.lists, seed) for seed in seeds]
        successes = sum(compiles for compiles, _ in results)
        attempts = [count for _, count in results]
        cells = [f"`{family}`", group.lists, f"{successes} of {group.seeds}"]
        print(
            "", *cells, statistics.median_high(attempts), max(attempts), "", sep=" | ", flush=True
        )
        if family == "cycle" and successes:
            return False
        solved += successes
        most = max(most, *attempts)
    models = group.seeds * len(group.families)
    return solved >= group.least_solved * models and most <= (group.most_attempts or most)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("floe")
    parser.add_argument("--quick", action="store_true", help="a sample that takes seconds")
    parser.add_argument("--first-seed", type=int, default=5000)
    options = parser.parse_args()
    print("| Family | Lists | Solved | Median attempts | Most |\n|---|---|---|---|---|")
    groups = QUICK if options.quick else FULL
    failed = [g for g in groups if not meets_target(options.floe, g, options.first_seed)]
    for group in failed:
        print("missed:", group)
    print(f"{len(groups) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

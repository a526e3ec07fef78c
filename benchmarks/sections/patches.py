"""What each of floe's shortcuts in Python gains, by a run with that one turned off."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import Command, cost, run
from benchmarks.harness.projects import STD_TESTS, unpack_std, write_one_resource, write_tested
from benchmarks.harness.table import Table, duration

LEAST_GAIN = 0.05
EXPORT = ("export", "-j", "out.json")
ONE, FLEET, PODS, VAULT = "One resource", "`fleet` (300)", "`pods` (200)", "`vault` (1,000)"
SWITCHED = "One resource, by `inmanta`"
TESTS = "`pytest`, the compile tests of `std`"
# To save time, a shortcut is tried on the others only if it gains too little on this one.
FIRST_TRY = {
    "parser": TESTS,
    "metadata": TESTS,
    "plugins": TESTS,
    "source-lines": TESTS,
    "imports": ONE,
    "classes": ONE,
    "models": SWITCHED,
    "project": ONE,
    "exporter": VAULT,
    "proxies": PODS,
    "calls": VAULT,
    "template-proxies": VAULT,
    "template-cache": PODS,
    "template-calls": VAULT,
    "template-tracebacks": VAULT,
}
TURNS = {ONE: 7, SWITCHED: 7, FLEET: 4, PODS: 4, VAULT: 4, TESTS: 3}

# It takes the value of FLOE_SHORTCUTS, and gives the seconds of one turn.
Timer = Callable[[str], float]


def measure(bench: Bench) -> list[dict[str, Any]]:
    program = "import json, floe_inmanta.core.patches as p; print(json.dumps(p.TABLE))"
    table = json.loads(run([bench.scripts / "python", "-c", program]).stdout)
    purposes = {name: purpose for name, purpose, *_, gain in table if gain is not None}
    timers = _timers(bench)
    best: dict[str, dict[str, Any]] = {}

    def try_on(work: str, names: list[str]) -> None:
        for name, figures in _take_turns(timers[work], names, TURNS[work]).items():
            if name not in best or _gain(figures) > _gain(best[name]):
                best[name] = {"work": work, **figures}

    for work in timers:
        try_on(work, [name for name in purposes if FIRST_TRY.get(name, ONE) == work])
    for work in timers:
        try_on(work, [name for name in purposes if _gain(best[name]) < LEAST_GAIN])
    return [{"name": name, "purpose": purpose, **best[name]} for name, purpose in purposes.items()]


def _timers(bench: Bench) -> dict[str, Timer]:
    def cold(command: Command, folder: Path, setting: str) -> float:
        return cost(["env", f"FLOE_SHORTCUTS={setting}", *command], folder)["cpu_seconds"]

    here = bench.scratch
    export = partial(cold, [bench.scripts / "floe", *EXPORT])
    tests: Command = [bench.scripts / "pytest", "--floe", *STD_TESTS]
    switched: Command = ["FLOE_COMPILER=1", bench.scripts / "inmanta", *EXPORT]
    return {
        ONE: partial(export, write_one_resource(here)),
        SWITCHED: partial(cold, switched, write_one_resource(here)),
        FLEET: partial(export, write_tested(here, "fleet", 300)),
        PODS: partial(export, write_tested(here, "pods", 200)),
        VAULT: partial(export, write_tested(here, "vault", 1000)),
        TESTS: partial(cold, tests, unpack_std(here, bench.scripts)),
    }


def _take_turns(timer: Timer, names: list[str], turns: int) -> dict[str, dict[str, float]]:
    """Other work on the machine only ever adds time, and so does a cache that is still empty."""
    if not names:
        return {}
    settings = ["", *(f"no-{name}" for name in names)]
    rounds = [[timer(setting) for setting in settings] for _ in range(turns)]
    with_all, *without = map(min, zip(*rounds, strict=True))
    return {
        name: {"with": with_all, "without": seconds}
        for name, seconds in zip(names, without, strict=True)
    }


def _gain(figures: dict[str, Any]) -> float:
    return float(figures["without"] / figures["with"] - 1)


def tabulate(rows: list[dict[str, Any]]) -> Table:
    table = Table(["Shortcut", "What it does", "Measured on", "With", "Without", "Gain"])
    for row in rows:
        name, gain = f"`{row['name']}`", _gain(row)
        seconds = duration(row["with"]), duration(row["without"])
        table.add(name, row["purpose"], row["work"], *seconds, f"{gain:.0%}")
        table.expect(gain >= LEAST_GAIN, f"{name} gains under {LEAST_GAIN:.0%} on every benchmark")
    return table

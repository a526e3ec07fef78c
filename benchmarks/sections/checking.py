"""`floe check` beside a compile that fails at the very end of planning."""

import shutil
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import ROOT, Command, CommandError, run, take_turns
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, duration
from benchmarks.harness.workloads import SYNTHETIC, label
from benchmarks.synthetic.generator import PRESETS

MOST_EXTRA = 1.0
MOST_CARRIER_SECONDS = 0.3
CARRIER = "carrier, 2,000 files, with its Python"


def _device_module(bench: Bench) -> Path:
    """Without Python code, for which a compile would start an interpreter."""
    project = write_carrier(bench.scratch, 1, 17_000)
    for plugins in project.glob("libs/*/plugins"):
        shutil.rmtree(plugins)
    files = sorted(project.glob("libs/acme_os/model/**/*.cf"))
    names = ("::".join(f.relative_to(project / "libs").with_suffix("").parts) for f in files)
    imports = (name.replace("::model", "").removesuffix("::_init") for name in names)
    (project / "main.cf").write_text("".join(f"import {name}\n" for name in imports))
    return project


def measure(bench: Bench) -> dict[str, list[dict[str, float]]]:
    size = PRESETS["systemtenant"].size
    projects = {
        label(SYNTHETIC, size): bench.project(SYNTHETIC, size),
        "carrier's device module, 17,000 files": _device_module(bench),
    }
    figures = {}
    for name, project in projects.items():
        (project / "stop.cf").write_text((project / "main.cf").read_text() + "\nstd::none()\n")
        plan = bench.floe.command(project, "-f", "stop.cf", "--warnings", "ignore")
        check: Command = [bench.floe.binary, "check", project]
        run(check)
        if "a plugin or a cast" not in run(plan, check=False).stderr:
            raise CommandError(f"the compile of {name} does not fail where it should")
        figures[name] = take_turns([plan, check], ROOT, check=False)
    carrier = write_carrier(bench.scratch, 10, 2_000)
    figures[CARRIER] = take_turns([[bench.floe.binary, "check", carrier]], ROOT)
    return figures


def tabulate(figures: dict[str, Any]) -> Table:
    table = Table(["Project", "Parsing and planning", "`floe check`", "Extra"])
    for name, costs in figures.items():
        if name == CARRIER:
            seconds = costs[0]["cpu_seconds"]
            table.add(name, "", duration(seconds), "")
            table.expect(seconds <= MOST_CARRIER_SECONDS, f"checking {name} takes over 0.3 s")
            continue
        plan, check = (cost["cpu_seconds"] for cost in costs)
        table.add(name, duration(plan), duration(check), f"{check / plan - 1:+.0%}")
        table.expect(check <= (1 + MOST_EXTRA) * plan, f"checking {name} doubles the time")
    return table

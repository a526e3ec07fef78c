"""Each command, cold and warm, on three published modules that floe was not tuned to."""

import json
import shutil
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.compilers import CACHE
from benchmarks.harness.process import ROOT, Command, CommandError, cost, run
from benchmarks.harness.table import Table, duration, times
from benchmarks.sections.warm import daemon

SOURCE = ROOT / "benchmarks/published"
MODULES = ("aws", "git_ops", "kubernetes")
SITES = 100
RUNS = 2
EXPORT = ("export", "-j")


def measure(bench: Bench) -> list[dict[str, Any]]:
    setting = _install(bench)
    return [row for name in MODULES for row in _measure_module(bench, setting, name)]


def _install(bench: Bench) -> Command:
    """Beside the environment, as one of them has a plugin that each run of pytest would load."""
    prefix = CACHE / "floe/published"
    where = f"import sysconfig; print(sysconfig.get_path('purelib', vars={{'base': '{prefix}'}}))"
    folder = run([bench.scripts / "python", "-c", where]).stdout.strip()
    setting = ["env", f"PYTHONPATH={folder}"]
    pip: Command = [bench.scripts / "python", "-m", "pip", "install", "-q", "--prefix", prefix]
    run([*setting, *pip, "-r", SOURCE / "requirements.txt"])
    return setting


def _write(bench: Bench, name: str, sites: int) -> Path:
    project = bench.scratch / f"{name}-{sites}"
    for part in ("common", name):
        shutil.copytree(SOURCE / part, project, dirs_exist_ok=True)
    _, _, model = (project / "main.cf").read_text().partition("\n")
    (project / "main.cf").write_text(f"size = {sites}\n{model}")
    if name == "git_ops":
        (slices := project / "git_ops/active/sites").mkdir(parents=True)
        for site in range(sites):
            ports = [{"number": number, "vlan": site + number} for number in range(8)]
            content = json.dumps({"address": f"10.0.{site}.1", "ports": ports})
            (slices / f"site{site}@v1.json").write_text(content)
    return project


def _measure_module(bench: Bench, setting: Command, name: str) -> list[dict[str, Any]]:
    project, larger = _write(bench, name, SITES), _write(bench, name, SITES + 1)

    def command(program: str, *arguments: str | Path) -> Command:
        return [*setting, bench.scripts / program, *arguments]

    def best(words: Command, folder: Path = project, check: bool = True) -> dict[str, float]:
        costs = [cost(words, folder, check=check) for _ in range(RUNS)]
        return {figure: min(each[figure] for each in costs) for figure in costs[0]}

    ours = {"compile": command("floe", "compile"), "export": command("floe", *EXPORT, "floe.json")}
    pytest = command("pytest", "--use-module-in-place", "--venv", bench.scripts.parent, "tests")
    diff = command("floe", "diff", "--resources", project, larger)
    if not (answer := run(diff, project, check=False)).stdout.endswith(" unchanged.\n"):
        raise CommandError(f"the diff of {name} has no result:\n{answer.stderr}")
    run(ours["export"], project)

    export = best(command("inmanta", *EXPORT, "inmanta.json"))
    two_exports = {figure: 2 * value for figure, value in export.items()}
    tests = project / "libs/estate"
    rows = {
        "compile": {"inmanta": best(command("inmanta", "compile")), "cold": best(ours["compile"])},
        "export": {"inmanta": export, "cold": best(ours["export"])},
        "pytest": {"inmanta": best(pytest, tests), "cold": best([*pytest, "--floe"], tests)},
        "crosscheck": {"inmanta": export, "cold": best(command("floe", "crosscheck"))},
        "diff --resources": {"inmanta": two_exports, "cold": best(diff, check=False)},
    }
    with daemon(bench, project, setting):
        for work, words in ours.items():
            rows[work]["warm"] = best(words)
    same_export = command("python", ROOT / "tests/python/same_export.py")
    run([*same_export, "inmanta.json", "floe.json"], project)
    return [{"module": name, "work": work, **row} for work, row in rows.items()]


def tabulate(rows: list[dict[str, Any]]) -> Table:
    table = Table(["Module", "Command", "inmanta-core", "floe", "Faster", "Warm", "Faster"])
    for row in rows:
        theirs, cold, warm = row["inmanta"], row["cold"], row.get("warm")
        ratio = theirs["cpu_seconds"] / cold["cpu_seconds"]
        cells = [duration(theirs["cpu_seconds"]), duration(cold["cpu_seconds"]), times(ratio)]
        if warm:
            gain = theirs["wall_seconds"] / warm["wall_seconds"]
            cells += [duration(warm["wall_seconds"]), times(gain)]
        table.add(f"`{row['module']}`", f"`{row['work']}`", *cells, *[""] * (5 - len(cells)))
        # A crosscheck runs both compilers.
        least = 0.5 if row["work"] == "crosscheck" else 1
        miss = f"`{row['work']}` of `{row['module']}` is short of {times(least)}"
        table.expect(ratio > least, miss)
    return table

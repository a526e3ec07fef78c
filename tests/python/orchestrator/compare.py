"""Server-side compiles on a real orchestrator, with inmanta-core and then with floe's daemon.

Usage: PYTHON compare.py [TENANTS]
PYTHON has the newest inmanta-core and the wheel. It needs git, PostgreSQL and a package index.
Each case must store the same resources, and a partial compile take a quarter of the time.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from servers import ENVIRONMENT, database, orchestrator

CASES = ["full", "partial", "validate", "update", "fact", "raise", "double", "type", "cycle"]
TIMED_RUNS = 5


def make_environment(call, folder):
    repository = shutil.copytree(Path(__file__).with_name("project"), folder / "repository")
    author = ["-c", "user.name=floe", "-c", "user.email=floe@example.invalid"]
    for words in (["init", "-qb", "main"], ["add", "."], [*author, "commit", "-qm", "Add a model"]):
        subprocess.run(["git", *words], cwd=repository, check=True)
    project = call("PUT", "v2/project", name="demo")["data"]["id"]
    call(
        "PUT",
        "v2/environment",
        project_id=project,
        name="dev",
        environment_id=ENVIRONMENT,
        repository=str(repository),
        branch="main",
    )
    for key, value in {"auto_deploy": False, "recompile_backoff": 0}.items():
        call("POST", f"v2/environment_settings/{key}", value=value)


def compile_case(call, case):
    kind = {"partial": case == "partial", "export": case != "validate", "update": case == "update"}
    number = call("POST", "v2/trigger", environment=ENVIRONMENT, variables={"CASE": case}, **kind)[
        "data"
    ]
    while not (report := call("GET", f"v2/compilereport/{number}")["data"])["completed"]:
        time.sleep(0.5)
    return report


def outcome(call, report):
    stored = (
        call("GET", f"v1/version/{report['version']}")["resources"] if report["version"] else []
    )
    # The server gives a set a new id in each version, so its first member stands for it here.
    firsts = {}
    for row in sorted(stored, key=lambda row: row["resource_id"]):
        firsts.setdefault(row["resource_set"], row["resource_id"])
    rows = {
        row["resource_id"]: (
            row["attribute_hash"],
            row["is_undefined"],
            firsts[row["resource_set"]],
            row["attributes"] | {"requires": sorted(row["attributes"]["requires"])},
        )
        for row in stored
    }
    errors = [
        (error["type"], error["category"])
        for error in (report["compile_data"] or {}).get("errors", [])
    ]
    return report["success"], rows, errors[:1]


def seconds(report):
    return (
        datetime.fromisoformat(report["completed"]) - datetime.fromisoformat(report["started"])
    ).total_seconds()


def run_cases(call, compiler):
    outcomes = {case: outcome(call, compile_case(call, case)) for case in CASES}
    compile_case(call, "full")
    reports = [compile_case(call, "partial") for _ in range(TIMED_RUNS)]
    assert all(f"COMPILER={compiler}" in report["reports"][-1]["outstream"] for report in reports)
    return outcomes, statistics.median(map(seconds, reports))


def main(tenants="250"):
    with tempfile.TemporaryDirectory() as name, database(folder := Path(name)) as port:
        variables = {"TENANTS": tenants, "XDG_RUNTIME_DIR": name}
        with orchestrator(folder, port, variables | {"FLOE_COMPILER": "0"}) as call:
            make_environment(call, folder)
            compile_case(call, "first")
            theirs, their_time = run_cases(call, "core")
        try:
            with orchestrator(
                folder, port, variables | {"FLOE_COMPILER": "1", "FLOE_DAEMON": "1"}
            ) as call:
                ours, our_time = run_cases(call, "floe")
        finally:
            for project in (folder / "state").glob("**/compiler/project.yml"):
                stop = [Path(sys.executable).with_name("floe"), "daemon", "stop", project.parent]
                subprocess.run(stop, env=variables, check=True)

    checks = {case: ours[case] == theirs[case] for case in CASES}
    checks["speed"] = 4 * our_time <= their_time
    checks["resources"] = len(theirs["full"][1]) > int(tenants)
    # The partial export takes 18 ports from one tenant, and must leave all else as it was.
    full, partial = ours["full"][1], ours["partial"][1]
    checks["partial replaces one set"] = len(partial) == len(full) - 18 and all(
        full[name] == row for name, row in partial.items() if "name=t1-" not in row[2]
    )
    checks["references"] = any(row[3]["mutators"] for row in full.values())
    print(f"a partial compile: {their_time:.2f} s with inmanta-core, {our_time:.2f} s with floe")
    failed = [name for name, holds in checks.items() if not holds]
    print(
        *(
            f"FAILED: {name} {str(theirs.get(name))[:200]} {str(ours.get(name))[:200]}"
            for name in failed
        ),
        sep="\n",
    )
    print(f"{len(checks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

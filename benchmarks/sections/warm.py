"""Wall time of an export through the daemon, beside a cold one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import Command, cost, run, take_turns
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, duration, times

EXPORT = ("export", "-j", "out.json")
SERVICE_FILE = "libs/vpn/model/l3vpn.cf"
# Each makes another edit every time that it runs.
EDITS = {
    "a statement": f"echo 'std::assert(true)' >>{SERVICE_FILE}",
    "a definition": f"""printf 'entity E%s:\\nend\\n' $$ >>{SERVICE_FILE}""",
}


@contextmanager
def daemon(bench: Bench, project: Path, setting: Command = ()) -> Iterator[int]:
    """Gives its process id. `setting` goes before each command."""
    started = run([*setting, bench.scripts / "floe", "daemon", "start"], project).stdout
    try:
        yield int(started.partition("\npid ")[2].split()[0])
    finally:
        run([*setting, bench.scripts / "floe", "daemon", "stop"], project)


def measure(bench: Bench) -> list[dict[str, Any]]:
    floe: Command = [bench.scripts / "floe", *EXPORT]
    module: Command = [bench.scripts / "python", "-m", "inmanta.app", *EXPORT]
    small, large = (
        write_carrier(bench.scratch, 1000, 2000, partial=1),
        write_carrier(bench.scratch, 10, 17_000),
    )
    rows = []

    def compare(name: str, project: Path, cold: Command, warm: Command, **more: object) -> None:
        cost(cold, project)
        with daemon(bench, project):
            slow, quick = take_turns([cold, warm], project)
        rows.append(
            {"name": name, "cold": slow["wall_seconds"], "warm": quick["wall_seconds"], **more}
        )

    compare(
        "`floe export`, 1 service on 2,000 files",
        small,
        module,
        floe,
        peer="inmanta-core",
        target=25,
    )
    switched: Command = ["env", "FLOE_COMPILER=1", *module]
    compare(
        "The same through `python -m inmanta.app`",
        small,
        module,
        switched,
        peer="inmanta-core",
        target=20,
    )
    for (kind, edit), target in zip(EDITS.items(), (5, None), strict=True):
        edited: Command = ["sh", "-c", f'{edit} && exec "$@"', "sh", *floe]
        compare(
            f"17,000 files, after an edit to {kind}",
            large,
            ["env", "FLOE_DAEMON=0", *floe],
            edited,
            peer="floe",
            target=target,
        )
    return rows


def tabulate(rows: list[dict[str, Any]]) -> Table:
    table = Table(["Work", "Cold", "Warm", "Faster"])
    for row in rows:
        ratio, target = row["cold"] / row["warm"], row["target"]
        table.add(
            row["name"],
            f"{duration(row['cold'])} with {row['peer']}",
            duration(row["warm"]),
            times(ratio),
        )
        if target:
            table.expect(
                ratio >= target, f"{row['name']} is short of {target}\N{MULTIPLICATION SIGN}"
            )
    return table

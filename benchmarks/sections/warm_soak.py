"""The daemon's memory over a thousand compiles, each after an edit."""

import re
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import run
from benchmarks.harness.projects import write_carrier
from benchmarks.harness.table import Table, megabytes
from benchmarks.sections.warm import EXPORT, SERVICE_FILE, daemon

COMPILES = 1000


def measure(bench: Bench) -> dict[str, int]:
    project = write_carrier(bench.scratch, 1000, 2000, partial=1)
    text, sizes = (project / SERVICE_FILE).read_text(), []
    with daemon(bench, project) as pid:
        for n in range(COMPILES):
            edit = f"entity E{n}:\nend\n" if n % 10 == 9 else f"std::assert({n} >= 0)\n"
            (project / SERVICE_FILE).write_text(text + edit)
            run([bench.scripts / "floe", *EXPORT], project)
            status = run([bench.scripts / "floe", "daemon", "status"], project).stdout
            (kib,) = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
            sizes.append(1024 * int(kib))
    return {"compiles": int(status.split()[-1]), "first": sizes[0], "most": max(sizes)}


def tabulate(figures: dict[str, int]) -> Table:
    growth = figures["most"] / figures["first"] - 1
    table = Table(["Warm compiles", "Memory after the first", "At most", "Growth"])
    table.add(
        f"{figures['compiles']:,}",
        megabytes(figures["first"]),
        megabytes(figures["most"]),
        f"{growth:+.1%}",
    )
    table.expect(figures["compiles"] == COMPILES, "some compiles ran cold")
    table.expect(growth <= 0.05, "the daemon grows by over 5%")
    return table

"""The machine, and how busy it was in the last quarter of an hour."""

import os
import platform
import re
from pathlib import Path

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import run
from benchmarks.harness.table import Table


def measure(_: Bench) -> dict[str, str]:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    return {
        "Processor": names[0] if names else platform.machine(),
        "Cores": str(os.cpu_count()),
        "Memory": f"{memory / 2**30:.0f} GiB",
        "System": platform.freedesktop_os_release()["PRETTY_NAME"],
        "Compiler": "g++ " + run(["g++", "-dumpfullversion"]).stdout.strip(),
        "Load average": f"{os.getloadavg()[2]:.1f}",
    }


def tabulate(figures: dict[str, str]) -> Table:
    return Table(list(figures), [list(figures.values())])

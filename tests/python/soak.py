"""Compiles again and again in one Python process, and fails if its memory or its work grows.

Usage: soak.py [SECONDS]
A round is a model that compiles, one that restarts, one whose plugin raises and one with a fault.
The first tenth of the time is the warm-up. Work is counted in calls and not timed: a restart walks
Python's heap, and on a shared machine the time of that varies by half.
"""

import contextlib
import cProfile
import gc
import io
import logging
import os
import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path

from inmanta import compiler, module
from inmanta.ast import CompilerException

from conftest import HERE, NEEDS_A_RESTART
from floe_inmanta import compiler_hook

MODEL = """
import probe
greeting = "hello"
for n in std::sequence(100):
    node = probe::Node(name=f"n{n}", note=std::create_environment_reference("SECRET"))
    point = probe::mirror(probe::Point(x=n))
    probe::Leaf(name=probe::marked(f"leaf{n}"), parent=node, weight=point.x)
    std::print([probe::weigh(node), std::template("probe/node.j2"), probe::unknown()])
end
"""
ENDINGS = {"": True, NEEDS_A_RESTART: True, "probe::crash()": False, "probe::Node(name=1)": False}


def compiles(project, model):
    (project.project_path / "main.cf").write_text(model)
    compiler.ProjectLoader._reset_module_state()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            compiler_hook.do_compile()
    except CompilerException:
        return False
    return True


def run_round(project):
    for ending, is_valid in ENDINGS.items():
        assert compiles(project, MODEL + ending) == is_valid, ending


def count_work(project):
    """The calls of one round, and the objects that outlive it."""
    gc.collect()
    with cProfile.Profile() as profile:
        run_round(project)
    calls = sum(entry.callcount for entry in profile.getstats())
    gc.collect()
    return calls, len(gc.get_objects())


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def main(seconds):
    warnings.simplefilter("ignore")
    logging.disable()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(HERE / "probe", folder / "libs/probe")
        (folder / "project.yml").write_text("name: soak\nmodulepath: libs\n")
        project = module.Project(folder)
        module.Project.set(project)
        tenths, rounds = [], 0
        for _ in range(10):
            end, peak = time.monotonic() + seconds / 10, 0
            while time.monotonic() < end:
                run_round(project)
                rounds += 1
                peak = max(peak, resident_mb())
            tenths.append((peak, *count_work(project)))

    print(f"{rounds * len(ENDINGS)} compiles; the second and the last tenth:")
    drifts = False
    for unit, first, last in zip(("MB", "calls", "objects"), tenths[1], tenths[-1], strict=True):
        print(f"  {first:,.0f} and {last:,.0f} {unit}")
        drifts |= last > 1.05 * first
    return "it drifts" if drifts else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 300))

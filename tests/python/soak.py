"""Compiles again and again in one Python process, and fails if memory or time drifts.

Usage: soak.py [SECONDS]
A round is a model that compiles, one that restarts, one whose plugin raises and one with a fault.
The first tenth of the rounds is the warm-up.
"""

import contextlib
import io
import logging
import os
import shutil
import statistics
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
        times, sizes = [], []
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            start = time.process_time()
            for ending, is_valid in ENDINGS.items():
                assert compiles(project, MODEL + ending) == is_valid, ending
            times.append(time.process_time() - start)
            sizes.append(resident_mb())

    tenth = len(times) // 10
    first, last = slice(tenth, 2 * tenth), slice(-tenth, None)
    memory = max(sizes[first]), max(sizes[last])
    rounds = statistics.median(times[first]), statistics.median(times[last])
    print(
        f"{len(times) * len(ENDINGS)} compiles; first and last tenth: {memory[0]:.1f} and "
        f"{memory[1]:.1f} MB, {rounds[0] * 1e3:.0f} and {rounds[1] * 1e3:.0f} ms a round"
    )
    return 0 if memory[1] <= 1.05 * memory[0] and rounds[1] <= 1.1 * rounds[0] else "it drifts"


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 300))

"""Times `floe compile` beside `inmanta compile`, and splits floe's time. Fails below a target.

Usage: measure.py [RUNS]
Each figure is the median of the runs, which take turns. Times are whole-process CPU time.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The size of each project, and the least speed-up.
PROJECTS = {
    "pods": (200, 8),
    "fleet": (300, 2.5),
    "fabric": (100, 2),
    "servers": (200, 2),
    "routers": (100, 2),
    "cloud": (5, 2),
}


def run(program, project):
    """Returns the seconds and the peak MB."""
    command = [Path(sys.executable).with_name(program), "compile"]
    process = subprocess.Popen(
        command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{program} failed on {project.name}"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def split_this_process(result):
    """Compiles here. Python's share includes what plugins read from floe."""
    from floe_inmanta import startup

    with startup.importing_core():
        from floe_inmanta import compile_command, host, plugin_call

    seconds = {"start-up": time.process_time(), "plugins": 0}
    is_timing = False

    def timed(function, part):
        def wrapper(*arguments):
            nonlocal is_timing
            if is_timing:
                return function(*arguments)
            is_timing, start = True, time.process_time()
            try:
                return function(*arguments)
            finally:
                is_timing = False
                seconds[part] += time.process_time() - start

        return wrapper

    host.Host.load = timed(host.Host.load, "start-up")
    host.Host.bind = timed(host.Host.bind, "start-up")
    plugin_call.PluginCaller.__call__ = timed(plugin_call.PluginCaller.__call__, "plugins")
    assert compile_command.run(["compile"]) == 0
    seconds["floe"] = time.process_time() - sum(seconds.values())
    Path(result).write_text(json.dumps(seconds))


def split(project):
    command = [sys.executable, Path(__file__).resolve(), "--split", "split.json"]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    seconds = json.loads((project / "split.json").read_text())
    return [part / sum(seconds.values()) for part in seconds.values()]


def medians(rows):
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def main(runs):
    print("| Project (size) | inmanta-core | floe | Ratio | Start-up | Plugins | floe's own |")
    print("|---|---|---|---|---|---|---|")
    missed = []
    for name, (size, target) in PROJECTS.items():
        with tempfile.TemporaryDirectory() as folder:
            project = shutil.copytree(Path(__file__).parent / "projects" / name, Path(folder, name))
            run("inmanta", project)  # Fills its cache of parsed files.
            model = project / "main.cf"
            model.write_text(f"size = {size}\n" + model.read_text().partition("\n")[2])
            their_time, their_peak, our_time, our_peak, *shares = medians(
                [*run("inmanta", project), *run("floe", project), *split(project)]
                for _ in range(runs)
            )
        print(
            f"| `{name}` ({size}) | {their_time:.2f} s, {their_peak:.0f} MB "
            f"| {our_time:.2f} s, {our_peak:.0f} MB | {their_time / our_time:.1f}x | "
            + "".join(f"{share:.0%} | " for share in shares).rstrip(),
            flush=True,
        )
        if their_time < target * our_time or our_peak >= their_peak or shares[-1] >= 0.1:
            missed.append(name)
    return f"below target: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    if sys.argv[1:2] == ["--split"]:
        split_this_process(sys.argv[2])
    else:
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 3))

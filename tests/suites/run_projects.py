#!/usr/bin/env python3
"""Runs each case with the `floe` of a virtual environment, and lists those that fall short.

run_projects.py VENV [--only REGEX]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

SECONDS = 30


@contextmanager
def environment_for(case: Path, venv: Path) -> Iterator[Path]:
    if not (case / "pip").exists():
        yield venv
        return
    # pip replaces files and never writes into them, so hard links leave the original whole.
    with tempfile.TemporaryDirectory(dir=venv.parent) as copy:
        shutil.copytree(venv, copy, symlinks=True, copy_function=os.link, dirs_exist_ok=True)
        # inmanta-core may have left this file, which puts the original on the search path.
        for leftover in Path(copy).glob("lib/*/site-packages/inmanta-inherit-*.pth"):
            leftover.unlink()
        arguments = (case / "pip").read_text().split()
        subprocess.run([f"{copy}/bin/python", "-m", "pip", "-qq", *arguments], check=True)
        yield Path(copy)


def fault(case: Path, venv: Path) -> str | None:
    def part(name: str, default: str) -> str:
        return (case / name).read_text() if (case / name).exists() else default

    def shell(command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["timeout", str(SECONDS), "bash", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": f"{environment / 'bin'}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    outcome, *lines = part("expect", "").split("\n\n")[0].splitlines()
    status, *places = outcome.split()
    with environment_for(case, venv) as environment, tempfile.TemporaryDirectory() as folder:
        shutil.copytree(case, folder, dirs_exist_ok=True)
        done = shell(part("command", "floe compile"))
        if done.returncode != {"ok": 0, "error": 1}[status]:
            return (
                f"no answer in {SECONDS} s"
                if done.returncode == 124
                else f"exit status {done.returncode}"
            )
        for place in places:
            if not re.search(re.escape(place) + r"\b", done.stderr):
                return f"does not name {place}"
        printed = [
            line for line in done.stdout.splitlines() if not re.match(r"\S+ +WARNING ", line)
        ]
        if printed != lines:
            return f"printed {printed[:5]}, expected {lines}"
        Path(folder, "stderr.txt").write_text(done.stderr)
        return "its check fails" if shell(part("check", "true")).returncode else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("venv", type=lambda path: Path(path).absolute())
    parser.add_argument("--only", default="")
    args = parser.parse_args()
    found = sorted(path.parent for path in Path(__file__).parent.glob("projects/*/*/expect"))
    cases = [case for case in found if re.search(args.only, f"{case.parent.name}/{case.name}")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(lambda case: fault(case, args.venv), cases))
    failed = {case.name: why for case, why in zip(cases, faults, strict=True) if why}
    for name, why in failed.items():
        print(f"{name}: {why}")
    print(f"{len(cases) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed) or not cases)


if __name__ == "__main__":
    sys.exit(main())

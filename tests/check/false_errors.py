#!/usr/bin/env python3
"""Fails if `floe check` finds an error in a model that compiles, or crashes on any model.

    false_errors.py FLOE [--programs N] [PATH...]

A PATH is a file of probes, or a folder of `.cf` files. The programs are the first N of the
differential generator. With -v it shows the warnings on the models that compile.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "differential"))

from case import Case, read_probes
from generator import generate

SECONDS = 120


def read_cases(path: Path) -> Iterator[Case]:
    if path.is_file():
        yield from read_probes(path)
    for model in sorted(path.glob("*.cf")):
        files = {"main.cf": model.read_text(encoding="utf-8")}
        if (manifest := model.with_suffix(".yml")).exists():
            files["project.yml"] = manifest.read_text(encoding="utf-8")
        yield Case(model.stem, files)


def run(floe: Path, folder: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [floe, *arguments], cwd=folder, capture_output=True, text=True, timeout=SECONDS
    )


def judge(floe: Path, case: Case, verbose: bool) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        case.write(Path(folder))
        checked = run(floe, folder, "check", "--format", "json")
        if checked.returncode not in (0, 1):
            print(f"{case.name}: `check` ended with {checked.returncode}\n{checked.stderr}")
            return False
        findings = json.loads(checked.stdout)["findings"]
        shown = [one for one in findings if verbose or one["severity"] == "error"]
        if not shown or run(floe, folder, "compile").returncode != 0:
            return True
    for one in shown:
        place = f"{one['file']}:{one.get('line')}"
        print(f"{case.name}: {place}: {one['name'] or 'error'}: {one['message']}")
    return checked.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("floe", type=Path, metavar="FLOE")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--programs", type=int, default=0, metavar="N")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_intermixed_args()
    cases = [case for path in args.paths for case in read_cases(path)]
    cases += map(generate, range(args.programs))
    failed = sum(not judge(args.floe.absolute(), case, args.verbose) for case in cases)
    print(f"{len(cases) - failed} passed, {failed} failed")
    sys.exit(1 if failed or not cases else 0)


if __name__ == "__main__":
    main()

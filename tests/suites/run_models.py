#!/usr/bin/env python3
"""Runs floe on folders of models and lists those whose outcome differs from expected.json.

run_models.py FLOE FOLDER... [--only REGEX]
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from fingerprint import fingerprint

SECONDS = 120  # It only ends a compile that hangs.
PROJECT = "name: case\nmodulepath: libs\ndownloadpath: libs\n"


def fault(floe: str, case: Path, expected: dict[str, Any]) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        policy, dump = case.with_suffix(".yml"), Path(folder, "dump.json")
        Path(folder, "libs").mkdir()
        Path(folder, "project.yml").write_text(policy.read_text() if policy.exists() else PROJECT)
        shutil.copy(case, Path(folder, "main.cf"))
        try:
            done = subprocess.run(
                [floe, "compile", "--dump", dump],
                cwd=folder,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {SECONDS} s"
        said = done.stderr.strip().partition("\n")[0][:120]
        if done.returncode != (1 if "error" in expected else 0):
            return f"exit status {done.returncode}, for {expected.get('error', 'success')}: {said}"
        if "error" in expected:
            named = {int(line) for line in re.findall(r"main\.cf:(\d+)", done.stderr)}
            for wanted in [expected.get("lines", []), *expected.get("also_lines", [])]:
                if wanted and not named & set(wanted):
                    return f"names lines {sorted(named)}, expected one of {wanted}"
            return None
        try:
            mark = fingerprint(
                json.loads(dump.read_text(encoding="utf-8")), expected.get("any_order", False)
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            return f"unreadable dump: {error!r}"
        if mark != expected.get("model", mark):
            return "the model differs"
        if "printed" in expected and sorted(done.stdout.splitlines()) != expected["printed"]:
            return f"printed {sorted(done.stdout.splitlines())}, expected {expected['printed']}"
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("floe", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", default="")
    args = parser.parse_args()
    faults = {
        name: fault(args.floe, folder / f"{name}.cf", expected)
        for folder in args.folders
        for name, expected in json.loads((folder / "expected.json").read_text()).items()
        if re.search(args.only, name)
    }
    failed = {name: why for name, why in faults.items() if why}
    for name, why in failed.items():
        print(f"{name}: {why}")
    print(f"{len(faults) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed) or not faults)


if __name__ == "__main__":
    sys.exit(main())

"""Evaluates generated expressions with floe and with inmanta-core, and prints where they differ.

    PYTHON tests/expressions/compare.py FLOE [--seed N] [--size N] [--only FAMILY]

PYTHON has inmanta-core and inmanta-module-std installed. The outcome of an expression is its value,
or that it fails. floe may also ask for Python, which is counted and is no difference.
"""

import argparse
import collections
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import known_differences
import operations
import plugins
import reference

PRELUDE = (Path(__file__).parent / "prelude.cf").read_text()
FAILS = "fails"
NEEDS_PYTHON = "needs Python"
BATCH_SIZE = 100

FILES = {
    "project.yml": "name: expressions\nmodulepath: libs\ndownloadpath: libs\n",
    "files/motd.txt": "één\r\ntwo\rthree",
    "data/std/passwordfile.txt": "\n stored = se=cret \n",
}


def create_project(folder):
    (folder / "libs").mkdir()
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def write_model(folder, expressions):
    """Expression N stands on line N, and sets the variable `eN`."""
    lines = [f"e{line} = {expression}\n" for line, expression in enumerate(expressions, 1)]
    (folder / "main.cf").write_text("".join(lines) + PRELUDE)


def outcomes_in(variables, expressions):
    return {
        expression: json.dumps(variables[f"e{line}"]) if f"e{line}" in variables else FAILS
        for line, expression in enumerate(expressions, 1)
    }


def read_variables(dump):
    """With each instance as its name."""
    names = {item["id"]: item["attributes"]["name"] for item in json.loads(dump)["instances"]}
    return json.loads(
        dump, object_hook=lambda item: {"$ref": names[item["$ref"]]} if "$ref" in item else item
    )["variables"]


def ask_floe(floe, folder, expressions):
    """A compile that fails names the lines at fault. The other lines go into the next."""
    write_model(folder, expressions)
    result = subprocess.run(
        [floe, "compile", "-X", "--warnings", "ignore", "--dump", "dump.json"],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode == 0:
        return outcomes_in(read_variables((folder / "dump.json").read_text()), expressions)
    outcome = NEEDS_PYTHON if "needs Python" in result.stderr else FAILS
    named = {int(line) for line in re.findall(r"(?:-->|error:) main\.cf:(\d+)", result.stderr)}
    rest = [item for line, item in enumerate(expressions, 1) if line not in named]
    if result.returncode == 1 and len(rest) < len(expressions):
        return dict.fromkeys(expressions, outcome) | (ask_floe(floe, folder, rest) if rest else {})
    if len(expressions) == 1:
        return {expressions[0]: f"exit status {result.returncode}: {result.stderr}"}
    half = len(expressions) // 2
    return ask_floe(floe, folder, expressions[:half]) | ask_floe(floe, folder, expressions[half:])


def compare(floe, folder, expressions):
    write_model(folder, expressions)
    sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)
    variables = reference.variables(folder)
    sys.set_int_max_str_digits(0)  # The outcomes are compared as text.
    expected = outcomes_in(variables, expressions)
    counts = collections.Counter()
    ordered = sorted(expressions, key=lambda expression: expected[expression] == FAILS)
    for start in range(0, len(ordered), BATCH_SIZE):
        batch = ordered[start : start + BATCH_SIZE]
        for expression, outcome in ask_floe(floe, folder, batch).items():
            if outcome == expected[expression]:
                counts["same error" if outcome == FAILS else "same value"] += 1
            elif outcome == NEEDS_PYTHON:
                counts[NEEDS_PYTHON] += 1
            elif known_differences.explains(expression, expected[expression], outcome):
                counts["known difference"] += 1
            else:
                counts["different"] += 1
                print(f"{expression}\n  inmanta: {expected[expression]}\n  floe:    {outcome}")
    return counts


def main():
    families = {family.__name__: family for family in operations.FAMILIES + plugins.FAMILIES}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("floe", type=lambda path: Path(path).resolve())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=1000, help="scales the random families")
    parser.add_argument("--only", choices=families, action="append")
    options = parser.parse_args()

    # floe must use its own `std`, and not hand over to Python.
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "FLOE_UNSET_VARIABLE"):
        os.environ.pop(name, None)
    os.environ["FLOE_SET_VARIABLE"] = " 1_2 "

    total = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        create_project(Path(folder))
        for name in options.only or families:
            expressions = families[name](random.Random(options.seed), options.size)
            counts = compare(options.floe, Path(folder), list(dict.fromkeys(expressions)))
            print(f"{name}: " + ", ".join(f"{count} {kind}" for kind, count in counts.items()))
            total += counts
    print(f"{total['same value'] + total['same error']} passed, {total['different']} failed")
    return 1 if total["different"] else 0


if __name__ == "__main__":
    sys.exit(main())

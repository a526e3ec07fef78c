"""Runs each compiler in a process of its own, and reports how the results differ."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from floe_inmanta.crosscheck import differences

_MOST_SHOWN = 20
_ENVIRONMENT = {
    "FLOE_COMPILER": "0",  # Or floe might be compared with itself.
    "PYTHONHASHSEED": "0",  # The exporter lists a resource's references in the order of a set.
}


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="floe crosscheck",
        description="Compile a project with inmanta-core and with floe, and show the differences "
        "in the model and the resources. Nothing is exported to a server.",
        epilog="Exit status: 0 if both compile it and agree, 1 if not, 2 for a wrong call.",
    )
    parser.add_argument("project", metavar="PROJECT_DIR", nargs="?", type=Path, default=Path())
    parser.add_argument("-f", dest="main_file", default="main.cf", help="the main file")
    parser.add_argument("-e", dest="environment", help="the environment to compile for")
    parser.add_argument(
        "-X", "--extended-errors", action="store_true", help="show all the differences"
    )
    parser.add_argument(
        "-v", "--verbose", action="count", help="show what the compilers print and log"
    )
    own_arguments = list(arguments)
    own_arguments.remove("crosscheck")
    return parser.parse_args(own_arguments)


def _record(compiler: str, options: argparse.Namespace) -> differences.Record:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        command = [sys.executable, "-P", "-m", "floe_inmanta.crosscheck.record", compiler]
        command += [str(result), options.main_file, *filter(None, [options.environment])]
        process = subprocess.run(
            command,
            cwd=options.project,
            env=os.environ | _ENVIRONMENT,
            stdout=sys.stderr if options.verbose else subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if result.exists():
            return json.loads(result.read_text())
    return {"error": f"{process.stdout or ''}it ended with status {process.returncode}"}


def run(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    if not (options.project / "project.yml").is_file():
        print(f"error: there is no project.yml in `{options.project}`", file=sys.stderr)
        return 1
    records = {"inmanta-core": _record("inmanta", options), "floe": _record("floe", options)}
    for compiler, record in records.items():
        if "error" in record:
            print(f"{compiler} failed:\n{textwrap.indent(record['error'], '  ')}")
        else:
            counts = f"{len(record['instances'])} instances, {len(record['resources'])} resources"
            print(f"{compiler + ':':13} {counts}, compiled in {record['seconds']:.2f} s of CPU")
    if any("error" in record for record in records.values()):
        return 1

    found = list(differences.find(*records.values()))
    shown = found if options.extended_errors else found[:_MOST_SHOWN]
    for subject, left, right, notes in shown:
        print(f"{subject}\n  inmanta-core: {left}\n  floe:         {right}")
        print("".join(f"  note: {note}\n" for note in notes), end="")
    rest = f" (-X shows the other {len(found) - len(shown)})" if len(shown) < len(found) else ""
    print(f"{len(found) or 'no'} difference{'' if len(found) == 1 else 's'}{rest}")
    return 1 if found else 0

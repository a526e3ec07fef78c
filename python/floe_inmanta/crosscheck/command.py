"""Runs each compiler in a process of its own, and reports how the results differ."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from floe_inmanta._native import Options
from floe_inmanta.crosscheck import differences

_MOST_SHOWN = 20
_ENVIRONMENT = {
    "FLOE_COMPILER": "0",  # Or floe might be compared with itself.
    "PYTHONHASHSEED": "0",  # The exporter lists a resource's references in the order of a set.
}


def _record(compiler: str, options: Options) -> differences.Record:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        command = [sys.executable, "-P", "-m", "floe_inmanta.crosscheck.record", compiler]
        command += [
            str(result),
            os.fsdecode(options.main_file),
            *filter(None, [options.environment]),
        ]
        process = subprocess.run(
            command,
            cwd=options.path or None,
            env=os.environ | _ENVIRONMENT,
            stdout=sys.stderr if options.verbosity else subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if result.exists():
            return json.loads(result.read_text())
    return {"error": f"{process.stdout or ''}it ended with status {process.returncode}"}


def run(options: Options) -> int:
    folder = Path(os.fsdecode(options.path))
    candidates = [folder] if options.path else [Path.cwd(), *Path.cwd().parents]
    if not any((candidate / "project.yml").is_file() for candidate in candidates):
        print(f"error: there is no project.yml in `{folder}`", file=sys.stderr)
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
    shown = found if options.shows_all else found[:_MOST_SHOWN]
    for subject, left, right, notes in shown:
        print(f"{subject}\n  inmanta-core: {left}\n  floe:         {right}")
        print("".join(f"  note: {note}\n" for note in notes), end="")
    rest = f" (-X shows the other {len(found) - len(shown)})" if len(shown) < len(found) else ""
    print(f"{len(found) or 'no'} difference{'' if len(found) == 1 else 's'}{rest}")
    return 1 if found else 0

"""Exports a program with each of the three compilers, and collects what each gave."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

INMANTA, FLOE, PLAIN_FLOE = "inmanta-core", "floe", "floe without shortcuts"
_COMMANDS = {
    INMANTA: ("inmanta", {}),
    FLOE: ("floe", {}),
    PLAIN_FLOE: ("floe", {"FLOE_SHORTCUTS": "0"}),
}
# An instance shows as its type and a number, which is an address in inmanta-core.
_ADDRESS = re.compile(r"\b0x[0-9a-f]{8,}|(?<=::)(\w+ )[0-9a-f]+\b")
# inmanta-core logs to standard output, and floe has its own words for what it logs.
_LOG_LINE = re.compile(r"[\w.]+ +(WARNING|ERROR) ")


class Outcome(NamedTuple):
    status: int
    printed: list[str]
    errors: str
    fields: dict[str, str] | None  # Of the export, as JSON text, by resource and name.

    @property
    def has_hung(self):
        return self.status == -signal.SIGALRM


class Compilers(contextlib.ExitStack):
    """All compilers work in one folder, so that a path in a result is the same for each."""

    def __init__(self, seconds):
        super().__init__()
        self._seconds = seconds
        self._scratch = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._project = self._scratch / "project"
        self._servers = {}

    def run(self, program):
        self._remove_last_program()
        program.write(self._project)
        return {name: self._export(name, program) for name in _COMMANDS}

    def _remove_last_program(self):
        """inmanta-core's parses of the installed modules stay, as in a user's project."""
        cache = self._project / ".cfcache"
        for path in [*self._project.glob("*"), cache / "__config__", cache / "lab"]:
            if path.is_file():
                path.unlink()
            elif path.exists() and path != cache:
                shutil.rmtree(path)

    def _export(self, name, program):
        export = self._scratch / "export.json"
        export.unlink(missing_ok=True)
        server = self._server(name, program.modules)
        print("cold" if program.needs_cold_start and name == FLOE else "warm", file=server.stdin)
        if not (answer := server.stdout.readline()):
            raise RuntimeError(f"the process that holds {name} has ended")
        printed = _read(self._scratch / "stdout").splitlines()
        return Outcome(
            int(answer),
            [line for line in printed if not _LOG_LINE.match(line)],
            _read(self._scratch / "stderr"),
            _fields(json.loads(_read(export))) if export.exists() else None,
        )

    def _server(self, name, modules):
        if (name, modules) not in self._servers:
            command, variables = _COMMANDS[name]
            script = Path(__file__).with_name("fork_server.py")
            arguments = [command, str(self._seconds), self._project, self._scratch, *modules]
            self._servers[name, modules] = self.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", script, *arguments],
                    cwd=self._scratch,
                    env=self._environment() | variables,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    bufsize=1,
                )
            )
        return self._servers[name, modules]

    def _environment(self):
        """No setting of the user's may name an environment, or the export would call a server."""
        inherited = {key: os.environ[key] for key in ("PATH", "PYTHONPATH") if key in os.environ}
        return inherited | {
            "HOME": str(self._scratch),
            "FLOE_DAEMON": "0",
            "LC_ALL": "C.UTF-8",
            "PYTHONHASHSEED": "0",
        }


def _read(path):
    return _ADDRESS.sub(r"\1ADDRESS", path.read_text(errors="replace"))


def _fields(resources):
    """JSON text keeps 1, 1.0 and true apart. inmanta-core has no order for `requires`."""
    fields = {"the number of resources": str(len(resources))}
    for resource in resources:
        resource["requires"].sort()
        fields |= {f"{resource['id']} {name}": json.dumps(resource[name]) for name in resource}
    return fields

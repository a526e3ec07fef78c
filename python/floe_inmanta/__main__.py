"""What the `floe` command runs when it needs Python."""

import atexit
import importlib
import os
import signal
import sys
import threading
from collections.abc import Sequence

from floe_inmanta import releases, startup

_COMMANDS = {"crosscheck": "crosscheck.command", "export": "export_command"}


def _subcommand(arguments: Sequence[str]) -> str | None:
    names = ("check-order", "compile", *_COMMANDS)
    return next((word for word in arguments if word in names), None)


def main(arguments: Sequence[str]) -> int:
    try:
        releases.check()
    except releases.UnsupportedReleaseError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    name = _COMMANDS.get(_subcommand(arguments) or "", "compile_command")
    with startup.importing_core():
        command = importlib.import_module(f"floe_inmanta.{name}")
    status: int = command.run(arguments)
    return status


def _exit(status: int) -> None:
    """Exits as Python would, without taking the model and the imported modules apart."""
    if any(not thread.daemon for thread in threading.enumerate()[1:]):
        sys.exit(status)
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    sys.argv[0] = "floe"
    try:
        _exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)

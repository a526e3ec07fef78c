"""What the `floe` command runs when it needs Python."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from floe_inmanta import _native, environment, startup, written_files
from floe_inmanta.core import fit

if TYPE_CHECKING:
    from floe_inmanta.compile_command import Hosts
    from floe_inmanta.host import Host


class _Commands:
    """What the extension calls once it has read the command line."""

    def __init__(self) -> None:
        self._hosts: Hosts | None = None

    def make_host(self, options: _native.Options) -> "Host":
        if self._hosts is None:
            with startup.importing_core():
                from floe_inmanta.compile_command import Hosts
            self._hosts = Hosts(options)
        return self._hosts.make()

    def export(self, options: _native.Options) -> int:
        with startup.importing_core():
            from floe_inmanta import export_command
        return export_command.run(options)


def main(arguments: Sequence[str]) -> int:
    written_files.report_at_exit()
    commands = _Commands()
    words = [os.fsencode(word) for word in arguments]
    try:
        return _native.run_command(
            words,
            environment.python_path(),
            environment.WORKSPACE,
            commands.make_host,
            commands.export,
        )
    except fit.UnsupportedReleaseError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


def run_and_exit(command: Callable[[], int | None]) -> NoReturn:
    """Exits as Python would, without taking the model and the imported modules apart."""
    try:
        status = command()
    except SystemExit as request:
        if not isinstance(request.code, int | None):
            raise
        status = request.code
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        raise
    if any(not thread.daemon for thread in threading.enumerate()[1:]):
        sys.exit(status)
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        sys.exit(status)  # Python's own exit says so.
    os._exit((status or 0) % 256)

"""What the `floe` command runs when it needs Python."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from floe_inmanta import _native, environment, shutdown, startup, written_files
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
            with startup.keeping_generated_code(), startup.importing_core():
                from floe_inmanta.compile_command import Hosts
            self._hosts = Hosts(options)
        return self._hosts.make()

    def export(self, options: _native.Options, arguments: list[bytes]) -> int:
        with startup.keeping_generated_code(), startup.importing_core():
            from floe_inmanta import export_command
        return export_command.run(options, arguments)


def main(arguments: Sequence[str]) -> int:
    written_files.report_at_exit()
    _native.use_huge_pages()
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
    """Exits as Python would after the command, but mostly much sooner."""
    try:
        status = command()
    except SystemExit as request:
        if isinstance(request.code, int | None):
            status = request.code
        else:
            print(request.code, file=sys.stderr)
            status = 1
    except KeyboardInterrupt:
        shutdown.exit_interrupted()
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    shutdown.exit_with(status or 0)

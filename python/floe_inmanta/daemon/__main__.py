"""Usage: python -P -m floe_inmanta.daemon PROJECT MAIN_FILE IDLE_SECONDS

It closes standard error once it is ready.
"""

import os
import sys
from contextlib import suppress

from floe_inmanta import _native, environment
from floe_inmanta.core import fit
from floe_inmanta.daemon import child, preload
from floe_inmanta.daemon.installation import Installation


def main(root: str, main_file: str, idle_seconds: str) -> None:
    installation = Installation()
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # The lock, if this process has started anew.
    daemon = _native.Daemon(os.fsencode(root), os.fsencode(sys.executable), environment.WORKSPACE)
    if not daemon.lock():
        return
    loaded = preload.load()
    installation.add_imports()
    daemon.listen(environment.python_path(), os.fsencode(main_file))
    first_folder = os.getcwd()
    os.chdir("/")
    os.dup2(1, 2)
    if offer := daemon.serve(int(idle_seconds), installation.has_changed):
        child.run(offer, loaded)
    if installation.has_changed():
        with suppress(OSError):
            os.chdir(first_folder)
        settings = dict(entry.split(b"=", 1) for entry in _native.start_settings())
        os.execve(sys.executable, sys.orig_argv, settings)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (fit.UnsupportedReleaseError, _native.CommandError) as error:
        sys.exit(str(error))

"""Tells `floe compile --watch` which files the plugins have written, so that it takes none of them
for a user's save.
"""

import atexit
import os
import sys
from contextlib import suppress
from typing import Any

# By audit event: how many of its first arguments are paths that it changes.
_CHANGED_PATHS = {"os.remove": 1, "os.rename": 2, "os.truncate": 1, "sqlite3.connect": 1}


def report_at_exit() -> None:
    """It does nothing unless a watch has started this compile."""
    if (listing := os.environ.pop("FLOE_WRITTEN_FILES", None)) is None:
        return
    written: set[bytes] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        for path in arguments[: 1 if is_write else _CHANGED_PATHS.get(event, 0)]:
            if isinstance(path, str | bytes | os.PathLike):
                with suppress(OSError, ValueError):  # The call itself will say what is wrong.
                    written.add(os.path.realpath(os.fsencode(path)))

    def report() -> None:
        with suppress(OSError), open(listing, "ab") as file:  # The watch may have ended.
            file.write(b"".join(path + b"\0" for path in written))

    sys.addaudithook(note)
    atexit.register(report)

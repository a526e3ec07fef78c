"""Has Python's `std` store a password as PasswordFile does. Its own code empties the file first.

It runs where a plugin calls it, and for a release that floe does not know.
"""

import fcntl
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from floe_inmanta import _native

_STD = "inmanta_plugins.std"


class _Thread(threading.local):
    has_lock = False


_thread = _Thread()


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """As PasswordFile::lock(). It may be nested."""
    if _thread.has_lock:
        yield
        return
    os.makedirs(folder, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        _thread.has_lock = True
        yield
    finally:
        _thread.has_lock = False
        os.close(descriptor)


def install() -> None:
    names = vars(sys.modules[_STD]) if _STD in sys.modules else {}
    if "get_passwords" in names and getattr(names.get("save_passwords"), "__module__", "") == _STD:
        names["save_passwords"] = _save


def _save(pw_file: str, records: dict[str, str]) -> None:
    """Another compile may have stored passwords since the caller read the file, and those stay."""
    for name in records:
        if "\n" in name or "\r" in name:
            raise ValueError(f"the id {name!r} must not hold a line break")
    with locked(os.path.dirname(os.path.realpath(pw_file))):
        stored = sys.modules[_STD].get_passwords(pw_file)
        for name in stored.keys() & records.keys():
            if stored[name] != records[name]:
                raise ValueError(f"`{pw_file}` now has another password {name!r}: compile again")
        text = "".join(f"{name}={password}\n" for name, password in (stored | records).items())
        _native.replace_file(
            os.fsencode(pw_file), text.encode(), holds_secret=True, is_durable=True
        )

"""Finds a loaded library in C that makes its own connections, of which no audit event tells."""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

# These can connect, but Python and inmanta-core give them sockets of Python's own, or use none.
_KNOWN_NAMES = (
    *("libc.", "libc-", "libcrypto", "libnsl", "libnss_", "libpthread", "libpython", "libresolv"),
    *("libssl", "libuuid"),
)
_KNOWN_FOLDERS = ("/cryptography/", "/floe_inmanta/", "/lib-dynload/")
# Of a 64-bit ELF file.
_HEADER = struct.Struct("=40xQ12xH")  # Where the sections are, and their number.
_SECTION = struct.Struct("=4xI16xQQI20x")  # Its type, offset and size, and the one of its names.
_SYMBOL = struct.Struct("=I2xH16x")  # Where its name is, and the section that defines it.
_DYNAMIC_SYMBOLS = 11


def find_connecting() -> str | None:
    """The name of its file."""
    for path in _loaded():
        name = os.path.basename(path)
        if name.startswith(_KNOWN_NAMES) or any(folder in path for folder in _KNOWN_FOLDERS):
            continue
        with suppress(OSError, struct.error, IndexError), open(path, "rb") as library:
            if _calls_connect(library):
                return name
    return None


def _loaded() -> Iterator[str]:
    with suppress(OSError), open("/proc/self/maps", "rb") as maps:
        for fields in (line.rstrip(b"\n").split(maxsplit=5) for line in maps.readlines()):
            if b"x" in fields[1] and b".so" in os.path.basename(fields[-1]):
                yield os.fsdecode(fields[-1])


def _calls_connect(library: BinaryIO) -> bool:
    def read(offset: int, size: int) -> bytes:
        return os.pread(library.fileno(), size, offset)

    start, count = _HEADER.unpack(read(0, _HEADER.size))
    sections = list(_SECTION.iter_unpack(read(start, count * _SECTION.size)))
    for kind, offset, size, link in sections:
        if kind == _DYNAMIC_SYMBOLS:
            names = read(*sections[link][1:3])
            symbols = _SYMBOL.iter_unpack(read(offset, size))
            return any(not home and names.startswith(b"connect\0", at) for at, home in symbols)
    return False

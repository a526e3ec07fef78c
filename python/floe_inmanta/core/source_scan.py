"""Reads what a module's Python file does with imports. The answer is kept on disk, by content."""

import ast
import enum
import functools
import warnings

from floe_inmanta import _native
from floe_inmanta.core import inspections, project_uses
from floe_inmanta.disk_cache import DiskCache

DISK = DiskCache("sources")


class Finding(enum.Flag):
    INSPECTS_IMPORTS = enum.auto()
    ASKS_ONLY_FOR_FOLDERS = enum.auto()  # Of inmanta-core's project.


@functools.cache
def scan(path: str) -> Finding:
    """Only for a process that runs one command, as it reads each file once."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError:
        return Finding.INSPECTS_IMPORTS
    if path.endswith(".py") and b"Project" not in source and not inspections.needs_a_parse(source):
        return Finding(0)
    key = _native.VERSION.encode() + source
    if (known := DISK.get(key)) is None:
        DISK.put(key, known := bytes([_parse_and_scan(source).value]))
    return Finding(known[0])


def _parse_and_scan(source: bytes) -> Finding:
    try:
        with warnings.catch_warnings(
            action="ignore"
        ):  # Python gives them when it imports the file.
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):  # Bytecode is among these.
        return Finding.INSPECTS_IMPORTS
    if inspections.may_inspect_imports(tree):
        return Finding.INSPECTS_IMPORTS
    asks_little = b"Project" in source and project_uses.asks_only_for_folders(tree)
    return Finding.ASKS_ONLY_FOR_FOLDERS if asks_little else Finding(0)

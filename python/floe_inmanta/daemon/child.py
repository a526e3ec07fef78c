"""Makes a forked child into the interpreter that its caller would have started, and runs that."""

import io
import os
import signal
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any, NoReturn

from floe_inmanta import _native, commands, environment, switch
from floe_inmanta.daemon.installation import importable_names
from floe_inmanta.daemon.preload import Loaded


def run(offer: _native.Offer, loaded: Loaded) -> NoReturn:
    sys.argv[:] = map(os.fsdecode, offer.arguments)
    is_floe = sys.argv[0] == "floe"
    variables = dict(entry.split(b"=", 1) for entry in reversed(offer.environment) if b"=" in entry)
    # What the daemon's start has set, the caller's would have too, unless it had a value for it.
    gained = {name for name in os.environb if name in variables and name != b"LC_CTYPE"}
    is_same = all(variables.get(name) == os.environb.get(name) for name in gained)
    variables |= os.environb
    search_path = sys.path if is_floe else list(map(os.fsdecode, offer.search_path))
    is_same &= all(variables.get(name) == os.environb.get(name) for name in loaded.variables)
    if not (
        is_same and _finds_the_same(search_path) and (is_floe or _parses(loaded)) and offer.accept()
    ):
        os._exit(0)

    os.environb.update(variables)
    sys.path[:] = search_path
    tempfile.tempdir = None
    for number in offer.ignored_signals:
        signal.signal(number, signal.SIG_IGN)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        _reopen(stream)
    import inmanta.app

    is_module = sys.argv[0] == "inmanta.app"
    if not is_floe:
        sys.orig_argv[1:] = ["-m"] * is_module + sys.argv
    if is_module:
        sys.argv[0] = inmanta.app.__file__
    if switch.is_on():
        switch.replace_compiler(sys.modules["inmanta.compiler"])
    commands.run_and_exit((lambda: _run_floe(offer)) if is_floe else inmanta.app.app)


def _finds_the_same(search_path: list[str]) -> bool:
    """Python puts the folder of a script in front, or else the current one."""
    if search_path == sys.path:
        return True
    first, *rest = search_path
    names = importable_names(first)
    modules = {
        name.partition(".")[0]
        for name in names
        if "." in name or os.path.exists(f"{first}/{name}/__init__.py")
    }
    return rest == sys.path and modules.isdisjoint(sys.modules)


def _parses(loaded: Loaded) -> bool:
    """The kept parser's messages would name the daemon, so a cold run gives those."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), suppress(SystemExit):
        loaded.parser.parse_known_args(sys.argv[1:])
        return True
    return False


def _reopen(stream: Any) -> None:
    """Imported code has kept these objects, and they have kept what they knew of /dev/null."""
    buffering = 0 if isinstance(stream.buffer, io.RawIOBase) else -1
    binary = open(stream.fileno(), stream.buffer.mode, buffering, closefd=False)  # noqa: SIM115
    raw: Any = getattr(binary, "raw", binary)
    raw.name = stream.name
    is_by_line = not stream.write_through and (raw.isatty() or stream is sys.stderr)
    stream.__init__(binary, stream.encoding, stream.errors, "\n", is_by_line, stream.write_through)


def _run_floe(offer: _native.Offer) -> int:
    """As the binary does, it tries first without Python, and without Python's signal handling."""
    numbers = {signal.SIGINT, signal.SIGPIPE}.difference(offer.ignored_signals)
    handlers = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    status = _native.run_natively(offer.arguments[1:], offer.search_path, environment.WORKSPACE)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return commands.main(sys.argv[1:]) if status is None else status

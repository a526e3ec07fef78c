"""Ends a command's process. Python's own exit frees every object, which can be a third of a run.

Only a finalizer can tell whether that has happened, so floe calls those and frees nothing. Python
would not even reach them all, since the extension keeps the plugins and their modules alive.
"""

import atexit
import gc
import io
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from floe_inmanta import _native

_BUFFERING = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
_RUNNING = {"generator": "gi_running", "coroutine": "cr_running", "async_generator": "ag_running"}


def exit_with(status: int) -> NoReturn:
    if not _wind_down():
        sys.exit(status)  # Python's own exit reports what it cannot flush.
    _native.exit_process(status % 256)


def exit_interrupted() -> NoReturn:
    """Dies of SIGINT as Python does, but shows no traceback. A second Ctrl-C ends it at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _wind_down()
    signal.raise_signal(signal.SIGINT)
    _native.exit_process(128 + signal.SIGINT)  # The signal is blocked.


def finalize_at_exit() -> None:
    """For a command that inmanta-core ends. Call it early, as the first hook runs last."""
    atexit.register(_run_finalizers)


def _wind_down() -> bool:
    """Takes the steps of Python's exit, in their order. It says whether all output is written."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    _flush_standard_streams()
    _run_finalizers()
    return _flush_standard_streams()


def _flush_standard_streams() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True


def _run_finalizers() -> None:
    """The collector does not list frozen objects, which are older than any code of a module."""
    gc.disable()
    unfinished = list(filter(_has_work_left, _native.with_finalizers(gc.get_objects())))
    if not unfinished:
        return
    # Python stops the daemon threads here, and leaves alone what they hold.
    threading.excepthook = lambda _: None
    seen = {id(thing): thing for thing in _held_first(_variables_of_other_threads(), {})}
    # Any other finalizer may still write to a stream, so the streams come last.
    unfinished.sort(key=lambda thing: not issubclass(type(thing), io.IOBase))
    wanted = set(map(id, unfinished))
    for thing in reversed(list(_held_first(unfinished, seen))):
        if id(thing) in wanted:
            _native.finalize(thing)


def _has_work_left(thing: Any) -> bool:
    kind = type(thing)
    if kind.__module__ == "_io":
        return kind in _BUFFERING and _may_hold_output(thing)
    if kind.__module__ == "builtins" and kind.__name__ in _RUNNING:
        return not getattr(thing, _RUNNING[kind.__name__])
    return True


def _may_hold_output(file: Any) -> bool:
    standard = filter(None, (sys.__stdout__, sys.__stderr__))
    if any(file is stream or file is stream.buffer for stream in standard):
        return False
    try:
        return not file.closed and bool(file.writable())
    except ValueError:  # It is detached.
        return False


def _variables_of_other_threads() -> list[object]:
    return [
        value
        for thread, innermost in sys._current_frames().items()
        if thread != threading.get_ident()
        for frame, _ in traceback.walk_stack(innermost)
        if frame.f_locals is not frame.f_globals
        for value in frame.f_locals.values()
    ]


def _held_first(roots: Iterable[object], seen: dict[int, object]) -> Iterator[object]:
    """Gives each object after those that it holds. Code holds everything, so it does not count."""
    path: list[tuple[object, list[object]]] = [(None, list(roots)[::-1])]
    while path:
        holder, remaining = path[-1]
        if not remaining:
            path.pop()
            yield holder
        elif id(thing := remaining.pop()) not in seen:
            seen[id(thing)] = thing
            if not issubclass(type(thing), type | ModuleType | FunctionType):
                path.append((thing, gc.get_referents(thing)))

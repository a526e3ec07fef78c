"""Notices what plugins do outside the process, which a restart would do again.

Python's audit events tell of files, connections and processes as they are opened. What goes through
one that is open already shows only in the kernel's count of written bytes.
"""

import gc
import io
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

from floe_inmanta import _native, c_libraries
from floe_inmanta.descriptions import Note

_CHANGES_FILE = (
    *("open", "os.chmod", "os.chown", "os.link", "os.mkdir", "os.remove", "os.removexattr"),
    *("os.rename", "os.rmdir", "os.setxattr", "os.symlink", "os.truncate", "os.utime"),
)
_CONNECTS = ("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto")
_STARTS_PROCESS = (
    *("_posixsubprocess.fork_exec", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn"),
    *("os.spawn", "os.system", "subprocess.Popen"),
)
_PROMPTS = ("builtins.input", "builtins.breakpoint")
_DEEDS = {
    **dict.fromkeys(_CHANGES_FILE, "changed the file `{}`"),
    **dict.fromkeys(_CONNECTS, "opened a connection"),
    **dict.fromkeys(_STARTS_PROCESS, "started a process"),
    **dict.fromkeys(_PROMPTS, "asked for input"),
    **dict.fromkeys(("os.kill", "os.killpg"), "sent a signal"),
    "ctypes.dlsym": "used a function in C, whose effects floe cannot see",
}
_LOCKS = ("fcntl.flock", "fcntl.lockf")
_INPUT_FILES = ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_WRITE_BYTECODE = ("importlib._bootstrap_external", "_pytest.assertion.rewrite")
# What these open is a log, or the empty folder that a `Context` makes for a module's data.
_HARMLESS = ("logging", "logging.handlers", "inmanta.plugins")
_MOST_SUSPECTS = 3


def _bytes_written() -> int:
    """By all threads but not by floe, to any file, pipe or terminal."""
    with suppress(OSError), open("/proc/self/io", "rb", buffering=0) as counters:
        return int(counters.read().split()[3]) - _native.own_bytes_written()
    return 0


def _sockets() -> set[int]:
    """The descriptors, also those that Python does not know of."""
    found = set()
    with suppress(OSError):
        for name in os.listdir("/proc/self/fd"):
            with suppress(OSError):
                if os.readlink(f"/proc/self/fd/{name}").startswith("socket:"):
                    found.add(int(name))
    return found


def _has_peer(connection: socket.socket) -> bool:
    """Not so for the pair of sockets by which an event loop wakes itself."""
    with suppress(OSError):
        return bool(connection.getpeername())
    return False


def _holds_lock() -> bool:
    with suppress(OSError):
        for name in os.listdir("/proc/self/fdinfo"):
            with suppress(OSError), open(f"/proc/self/fdinfo/{name}", "rb") as facts:
                if b"\nlock:" in facts.read():
                    return True
    return False


def _is_at_work(innermost: FrameType) -> bool:
    """Of a thread. One that only passes log records on does not count."""
    frame: FrameType | None = innermost
    while frame is not None and _home(frame) != "logging.handlers":
        frame = frame.f_back
    return frame is None and _home(innermost) != "concurrent.futures.thread"


def _home(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _callers() -> Iterator[FrameType]:
    """From the code that caused an audit event out to where floe called it."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and _home(frame) != "floe_inmanta.host":
        if not _home(frame).startswith("floe_inmanta."):
            yield frame
        frame = frame.f_back


class _Thread(threading.local):
    is_exempt = False


class Effects:
    def __init__(self, session: _native.Session) -> None:
        self.found: list[Note] = []  # Of the first one.
        # They reached outside as they were imported, so they must not be imported again.
        self.libraries: set[str] = set()
        self.is_blocking = False  # Whether a call that is about to have an effect is ended.
        # Told whether it is a prompt, before that or a new process may want to see the output.
        self.before_exposure: Callable[[bool], None] = lambda _is_prompt: None
        self._session = session
        self._thread = _Thread()
        self._expected_bytes = 0
        self._known_sockets: set[int] = set()
        self._log_sockets: list[object] = []
        self._earlier_threads = set(sys._current_frames())
        self._has_locked = False

    @contextmanager
    def recording(self) -> Iterator[None]:
        handle = logging.Handler.handle

        def handle_exempt(handler: logging.Handler, record: logging.LogRecord) -> bool:
            with self.exempt():
                result = handle(handler, record)
            for name in ("sock", "socket"):
                if (own := getattr(handler, name, None)) not in (None, *self._log_sockets):
                    self._log_sockets.append(own)
            return result

        logging.Handler.handle = handle_exempt  # type: ignore[method-assign,assignment]
        _native.listen_to_audit(self._hear, (*_DEEDS, *_LOCKS))
        try:
            with self._recording_input():
                yield
        finally:
            _native.listen_to_audit(None, ())
            if logging.Handler.handle is handle_exempt:
                logging.Handler.handle = handle  # type: ignore[method-assign]

    @contextmanager
    def _recording_input(self) -> Iterator[None]:
        """What one attempt has read is gone for the next, and only `input()` has an audit event."""
        file = getattr(getattr(sys.stdin, "buffer", None), "raw", None)
        methods = vars(file) if type(file) is io.FileIO else {}

        def read(name: str, *arguments: object) -> object:
            self._hear(_PROMPTS[0], ())
            return getattr(io.FileIO, name)(file, *arguments)

        methods.update({name: partial(read, name) for name in ("readall", "readinto")})
        try:
            yield
        finally:
            for name in ("readall", "readinto"):
                methods.pop(name, None)

    @property
    def is_exempt(self) -> bool:
        return self._thread.is_exempt

    @contextmanager
    def exempt(self) -> Iterator[None]:
        """For a log or a cache, which may be written any number of times."""
        if self._thread.is_exempt:
            yield
            return
        self._thread.is_exempt, before = True, _bytes_written()
        try:
            yield
        finally:
            self._expected_bytes += _bytes_written() - before
            self._thread.is_exempt = False

    def begin_attempt(self) -> None:
        """Call it once standard output and standard error hold nothing back."""
        self.is_blocking = False
        self._expected_bytes = _bytes_written()
        self._known_sockets = _sockets()

    def record(self, deed: str) -> None:
        if self.found:
            return
        own = (frame for frame in _callers() if _home(frame).startswith("inmanta_plugins."))
        frame = next(own, None)
        if self._session.is_in_call():
            place = self._session.caller()[1]
            self.found.append((f"this call {deed}", place and place[-1]))
            deed = "it did so here"
        else:
            deed = f"the code of a module {deed}"
        if frame is not None:
            self.found.append((deed, (os.fsencode(frame.f_code.co_filename), frame.f_lineno)))
        elif not self.found:
            self.found.append((deed, None))

    def search(self, calls: Sequence[Note]) -> None:
        """Finds what no audit event tells of. It takes as long as a collection of garbage."""
        gc.unfreeze()
        is_connected, pythons = False, set()
        for thing in gc.get_objects():
            kind = type(thing)
            if kind in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with suppress(OSError, ValueError):
                    thing.flush()
            elif issubclass(kind, socket.socket):
                pythons.add(thing.fileno())
                is_connected |= _has_peer(thing) and thing not in self._log_sockets
        if _bytes_written() > self._expected_bytes:
            deed = "wrote to a file or a stream that was already open"
        elif is_connected or _sockets() - self._known_sockets - pythons:
            deed = "may have used a connection that is open"
        elif library := c_libraries.find_connecting():
            deed = f"may have opened a connection through `{library}`"
        elif self._has_locked and _holds_lock():
            deed = "holds a lock on a file"
        elif any(
            thread not in self._earlier_threads and _is_at_work(frame)
            for thread, frame in sys._current_frames().items()
        ):
            deed = "has left a thread running"
        else:
            return
        self.found = self.found or [(f"a plugin {deed}", None), *calls[:_MOST_SUSPECTS]]

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _LOCKS:
            self._has_locked |= not _home(sys._getframe(1)).startswith("floe_inmanta.")
            return
        if event == "open" and arguments[0] in _INPUT_FILES:
            event = _PROMPTS[0]
        if self._thread.is_exempt or not _changes_anything(event, arguments):
            return
        callers = list(_callers())
        first = next((home for home in map(_home, callers) if home != "os"), "")
        if first in _WRITE_BYTECODE:
            if event == "os.rename":
                self._expected_bytes += os.stat(arguments[0]).st_size
            return
        if first in _HARMLESS:
            return
        imported = next((_home(f) for f in callers if f.f_code.co_name == "<module>"), None)
        if imported in sys.modules and not imported.startswith(("inmanta_plugins.", "__main__")):
            self.libraries.add(imported.partition(".")[0])
            return
        if self.is_blocking and self._session.is_in_call():
            raise _native.Abandoned
        if event == "open" and arguments[0] == "/dev/tty":
            event = _PROMPTS[0]
        self.record(_DEEDS[event].format(arguments[0] if event in _CHANGES_FILE else ""))
        if event in _STARTS_PROCESS or event in _PROMPTS:
            self.before_exposure(event in _PROMPTS)


def _changes_anything(event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        path, _, flags = arguments
        writes = flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        return bool(writes) and not isinstance(path, int) and os.fsdecode(path) != os.devnull
    return event != "os.mkdir" or not os.path.isdir(arguments[0])

"""Holds back standard output, because only the last attempt should show it.

It joins the output of floe's own `std::print`. What is held appears as soon as anyone could be
waiting for it: on a flush, a prompt or a new process. A later attempt then leaves those lines out.
"""

import io
import sys
from typing import Any, TextIO

from floe_inmanta import _native


class _DeferredBytes(io.BufferedIOBase):
    def __init__(self, output: "DeferredOutput", original: TextIO) -> None:
        self._output = output
        self._original = original

    def write(self, data: Any) -> int:
        self._output.write(written := bytes(data))
        return len(written)

    def flush(self) -> None:
        self._output.show()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        self._output.show()
        return self._original.fileno()

    def isatty(self) -> bool:
        return self._original.isatty()

    @property
    def name(self) -> object:
        return self._original.name

    def close(self) -> None:
        """A plugin may keep the stream, or wrap it and drop the wrapper."""


class DeferredOutput:
    def __init__(self, session: _native.Session) -> None:
        self._session = session
        self._original = sys.stdout
        self._stand_in: TextIO | None = None

    def begin(self) -> None:
        if self._stand_in is not None:
            return
        original = self._original = sys.stdout
        # On a terminal each line is flushed, and so appears at once.
        self._stand_in = sys.stdout = io.TextIOWrapper(
            _DeferredBytes(self, original),
            encoding="utf-8",
            errors=getattr(original, "errors", None),
            line_buffering=getattr(original, "line_buffering", False),
            write_through=True,
        )
        _native.watch_for_exposure(self._expose)

    def release(self) -> None:
        if self._stand_in is not None:
            _native.watch_for_exposure(None)
            if sys.stdout is self._stand_in:
                sys.stdout = self._original
            self.show()
            self._stand_in = None

    def write(self, data: bytes) -> None:
        if self._stand_in is None:
            self._pass_on(data)
        else:
            self._session.defer_output(data)

    def show(self) -> None:
        if self._stand_in is not None and (data := self._session.take_output()):
            self._pass_on(data)

    def _pass_on(self, data: bytes) -> None:
        original = self._original
        if isinstance(original, io.TextIOWrapper) and original.encoding.lower() in (
            "utf-8",
            "utf8",
        ):
            original.flush()
            original.buffer.write(data)
        else:
            original.write(data.decode(errors="replace"))
        original.flush()

    def _expose(self, is_prompt: bool) -> None:
        self.show()
        if is_prompt:
            self._session.forget_shown()

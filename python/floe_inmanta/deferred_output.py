"""Holds back standard output, because only the last attempt should show it.

It joins the output of floe's own `std::print`. What is held appears as soon as anyone could be
waiting for it: on a flush, a prompt or a new process. That is an effect which no restart undoes. If
one is allowed all the same, it leaves those lines out.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from floe_inmanta import _native
from floe_inmanta.effects import Effects
from floe_inmanta.masking import HeldWarnings


class _DeferredBytes(io.BufferedIOBase):
    mode = "wb"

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
    def __init__(self, session: _native.Session, effects: Effects) -> None:
        self._session = session
        self._effects = effects
        self._original = sys.stdout
        self._stand_in: TextIO | None = None
        self._is_muted = False
        self._warnings = HeldWarnings(session)

    def begin(self) -> None:
        self._warnings.begin()
        original = self._original = sys.stdout
        for stream in filter(None, (original, sys.stderr)):
            stream.flush()
        # It is not flushed at each line, or a model would compile in CI and not on a terminal.
        self._stand_in = sys.stdout = io.TextIOWrapper(
            _DeferredBytes(self, original),
            encoding="utf-8",
            errors=getattr(original, "errors", None),
            write_through=True,
        )
        vars(self._stand_in)["mode"] = "w"
        self._effects.before_exposure = self._expose

    def release(self) -> None:
        self._warnings.release()
        if self._stand_in is not None:
            if sys.stdout is self._stand_in:
                sys.stdout = self._original
            self._stand_in = None
            if data := self._session.take_output():
                self._pass_on(data)

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Drops what is written, and shows nothing on a flush."""
        self._is_muted = True
        try:
            yield
        finally:
            self._is_muted = False

    def write(self, data: bytes) -> None:
        if self._stand_in is None or self._effects.is_exempt:
            self._pass_on(data)
        elif not self._is_muted:
            self._session.defer_output(data)

    def show(self) -> None:
        effects = self._effects
        if self._stand_in is None or self._is_muted or effects.is_exempt or effects.is_blocking:
            return
        if data := self._session.take_output():
            effects.record("showed output")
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

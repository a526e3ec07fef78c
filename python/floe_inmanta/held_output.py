"""Holds back what plugins print and log, because only the last attempt may show it."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TextIO

from floe_inmanta._native import Session


class _Stream:
    """A standard stream whose text goes elsewhere."""

    def __init__(self, original: TextIO, divert: Callable[[str], bool]) -> None:
        self._original = original
        self._divert = divert

    def write(self, text: str) -> int:
        return len(text) if self._divert(text) else self._original.write(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


class HeldOutput:
    """Standard output joins that of floe's own `std::print`. The rest is replayed in order."""

    def __init__(self, session: Session) -> None:
        self.after_model: list[str] = []  # Printed outside any call, as by a finalizer.
        self._session = session
        self._held: list[Callable[[], object]] = []
        self._originals: tuple[TextIO, TextIO, Any] | None = None

    def begin_attempt(self) -> None:
        self._held.clear()
        self.after_model.clear()
        if self._originals is not None:
            # Has Python forget which warnings it has shown once already.
            with warnings.catch_warnings():
                return
        stdout, stderr, call_handlers = self._originals = (
            sys.stdout,
            sys.stderr,
            logging.Logger.callHandlers,
        )

        def hold_record(logger: logging.Logger, record: logging.LogRecord) -> None:
            # A proxy among the arguments can be read only now.
            record.msg, record.args = record.getMessage(), None
            self._held.append(partial(call_handlers, logger, record))

        sys.stdout = _Stream(stdout, self._print)
        sys.stderr = _Stream(stderr, partial(self._hold_text, stderr))
        logging.Logger.callHandlers = hold_record  # type: ignore[method-assign,assignment]

    def release(self) -> None:
        if self._originals is None:
            return
        sys.stdout, sys.stderr, logging.Logger.callHandlers = self._originals  # type: ignore[method-assign]
        self._originals = None
        for replay in self._held:
            replay()
        self._held.clear()

    def _print(self, text: str) -> bool:
        if self._originals is not None and not self._session.print(text):
            self.after_model.append(text)
        return self._originals is not None

    def _hold_text(self, stream: TextIO, text: str) -> bool:
        if self._originals is not None:
            self._held.append(partial(stream.write, text))
        return self._originals is not None

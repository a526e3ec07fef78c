"""Keeps secrets out of the exceptions and warnings that Python shows."""

import logging
import traceback
from collections.abc import Iterable

from inmanta.ast import CompilerException

from floe_inmanta import _native

# inmanta-core's commands show warnings through these.
_WARNING_LOGGERS = ("inmanta.warnings", "py.warnings")
_MOST_NESTING = 4


def add_from_frames(secrets: _native.Secrets, errors: Iterable[BaseException]) -> None:
    """Adds what the code of modules had under a secret name when it raised one of the errors."""
    seen: set[tuple[int, bool]] = set()

    def add(value: object, is_secret: bool, depth: int) -> None:
        # Exact types only, as reading anything else may run a module's code or read the model.
        if is_secret and type(value) in (str, int):
            secrets.add(str(value))
        elif depth < _MOST_NESTING and (id(value), is_secret) not in seen:
            if type(value) is dict:
                seen.add((id(value), is_secret))
                for key, item in value.items():
                    is_named = type(key) is str and _native.is_secret_name(key)
                    add(item, is_secret or is_named, depth + 1)
            elif is_secret and (type(value) is list or type(value) is tuple):
                for item in value:
                    add(item, is_secret, depth + 1)

    secrets.add_environment()
    for error in errors:
        for frame, _line in traceback.walk_tb(error.__traceback__):
            if str(frame.f_globals.get("__name__")).startswith("inmanta_plugins."):
                for name, value in frame.f_locals.items():
                    add(value, _native.is_secret_name(name), 0)
                for name, value in frame.f_globals.items():
                    if _native.is_secret_name(name):
                        add(value, True, 0)


def masked(
    error: Exception, session: _native.Session, causes: Iterable[BaseException]
) -> Exception:
    """For a command to show: the error itself, or a stand-in if that would show a secret."""
    secrets = session.find_secrets()
    add_from_frames(secrets, causes)
    message = error.format_trace("  ") if isinstance(error, CompilerException) else str(error)
    trace = "".join(traceback.format_exception(error))
    if secrets.mask(message + trace) == message + trace:
        return error
    stand_in: Exception = CompilerException(secrets.mask(message))
    stand_in.add_note(secrets.mask(trace))
    stand_in.__suppress_context__ = True
    return stand_in


class HeldWarnings:
    """Holds back the warnings that a command logs, until the compile has found all its secrets."""

    def __init__(self, session: _native.Session) -> None:
        self._session = session
        self._records: list[logging.LogRecord] = []

    def filter(self, record: logging.LogRecord) -> bool:
        self._records.append(record)
        return False

    def begin(self) -> None:
        for name in _WARNING_LOGGERS:
            logging.getLogger(name).addFilter(self)

    def release(self) -> None:
        for name in _WARNING_LOGGERS:
            logging.getLogger(name).removeFilter(self)
        records, self._records = self._records, []
        if records:
            secrets = self._session.find_secrets()
            for record in records:
                record.msg, record.args = secrets.mask(record.getMessage()), None
                logging.getLogger(record.name).handle(record)

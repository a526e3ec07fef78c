"""Turns Python exceptions into floe's diagnostics."""

import traceback
from collections.abc import Iterator

from inmanta.ast import (
    CompilerException,
    ExternalException,
    MultiException,
    PluginException,
    RuntimeException,
    WrappingRuntimeException,
)

from floe_inmanta._native import Fault, Session
from floe_inmanta.locations import NO_SPAN, Statement

# Frames of these packages say nothing about a fault in a plugin or a template.
_MACHINERY = ("floe_inmanta", "importlib", "inmanta", "jinja2")


class Failures:
    """Reports exceptions, and keeps them for a caller that wants them raised."""

    def __init__(self, session: Session, shows_all_frames: bool) -> None:
        self.by_message: dict[str, Exception] = {}
        self._session = session
        self._shows_all_frames = shows_all_frames

    def report_call(self, call: Statement, error: Exception) -> None:
        if isinstance(error, RuntimeException):
            error.set_statement(call)
        wraps = isinstance(error, ExternalException) or type(error) is WrappingRuntimeException
        cause = error.__cause__ if wraps and error.__cause__ is not None else error
        verb = "failed:" if isinstance(cause, CompilerException | PluginException) else "raised"
        fault = Fault.PLUGIN_EXCEPTION if isinstance(cause, PluginException) else Fault.PLUGIN
        self._report(fault, f"`{call.name}` {verb} {_summary(cause)}", error, cause)

    def report(self, error: Exception) -> None:
        """For a fault outside any call: in loading code, pairing dataclasses or a finalizer."""
        self._report(Fault.PROJECT, _summary(error), error, error)

    def _report(self, fault: Fault, message: str, error: Exception, cause: BaseException) -> None:
        self.by_message.setdefault(message, error)
        notes = []
        advice = ""
        for link in _chain(cause):
            if link is not cause:
                notes.append(f"caused by {_summary(link)}")
            if frames := self._frames(link):
                notes.append("Python traceback, most recent call last:\n" + frames)
            if isinstance(link, ModuleNotFoundError):
                advice = _install_advice(link.name or "")
        location = error.get_location() if isinstance(error, CompilerException) else None
        span = getattr(location, "span", NO_SPAN) if fault == Fault.PROJECT else NO_SPAN
        self._session.report_error(fault, message, notes, advice, span)

    def _frames(self, error: BaseException) -> str:
        frames = [
            (frame, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self._shows_all_frames
            or str(frame.f_globals.get("__name__")).partition(".")[0] not in _MACHINERY
        ]
        return "".join(traceback.StackSummary.extract(iter(frames)).format()).rstrip()


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _summary(error: BaseException) -> str:
    if isinstance(error, PluginException):
        return str(getattr(error, "message", error))
    if isinstance(error, MultiException):
        return "; ".join(map(_summary, error.others))
    if isinstance(error, CompilerException):
        return error.get_message().strip()
    return "".join(traceback.format_exception_only(error)).strip()


def _install_advice(missing: str) -> str:
    package, _, inside = missing.partition(".")
    if package == "inmanta_plugins" and inside and "." not in inside:
        return f"run `pip install inmanta-module-{inside.replace('_', '-')}`"
    return "run `pip install -r requirements.txt` for the project and for each of its v1 modules"

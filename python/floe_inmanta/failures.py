"""Turns Python exceptions into floe's diagnostics."""

import linecache
import os
import traceback
from collections.abc import Iterator, Sequence
from types import FrameType

from inmanta.ast import (
    CompilerException,
    ExternalException,
    Location,
    MultiException,
    PluginException,
    PluginTypeException,
    RuntimeException,
    WrappingRuntimeException,
)

from floe_inmanta import masking
from floe_inmanta._native import Secrets, Session
from floe_inmanta.core import locations
from floe_inmanta.descriptions import Failure, Where

# Frames of these packages say nothing about a fault in a plugin or a template.
_MACHINERY = ("floe_inmanta", "importlib", "inmanta", "jinja2")


class Failures:
    """Reports exceptions, and keeps them for a caller that wants them raised."""

    def __init__(self, session: Session, shows_all_frames: bool) -> None:
        self.raised: list[Exception] = []
        self._session = session
        self._shows_all_frames = shows_all_frames

    def report_call(self, call: locations.Statement, error: Exception) -> None:
        if isinstance(error, RuntimeException):
            error.set_statement(call)
        wraps = isinstance(error, ExternalException) or type(error) is WrappingRuntimeException
        cause = error.__cause__ if wraps and error.__cause__ is not None else error
        verb = "failed:" if isinstance(cause, CompilerException | PluginException) else "raised"
        notes = []
        if isinstance(error, PluginTypeException):
            plugin = self._session.model.plugins[call.name]
            notes.append(("the plugin's annotations", _line_of_def(plugin.location)))
        self._report(f"`{call.name}` {verb} {_summary(cause)}", None, error, cause, notes)

    def report(self, error: Exception, context: str = "", where: Where = None) -> None:
        """For a fault outside any call: in loading code, pairing dataclasses or a finalizer."""
        location = error.get_location() if isinstance(error, CompilerException) else None
        self._report(context + _summary(error), locations.where(location) or where, error, error)

    def _report(
        self,
        message: str,
        where: Where,
        error: Exception,
        cause: BaseException,
        last_notes: Sequence[tuple[str, Where]] = (),
    ) -> None:
        notes: list[tuple[str, Where]] = []
        advice = ""
        for link in chain(cause):
            if link is not cause and not _repeats(link, message):
                notes.append((f"caused by {_summary(link)}", None))
            notes += self._trace(link)
            if isinstance(link, ModuleNotFoundError):
                advice = _install_advice(link.name or "")
        notes += last_notes
        if isinstance(error, CompilerException):
            exported = error.export()
            category, kind, text = exported.category.value, exported.type, exported.message
        else:
            category, text = "runtime_error", str(error)
            kind = f"{type(error).__module__}.{type(error).__qualname__}"
        # The compile masks the secrets that the model knows of.
        secrets = Secrets()
        masking.add_from_frames(secrets, chain(error))
        message, text = secrets.mask(message), secrets.mask(text)
        notes = [(secrets.mask(note), place) for note, place in notes]
        self._session.report_error(
            Failure(message, where, notes, advice, len(self.raised), category, kind, text)
        )
        self.raised.append(error)

    def _trace(self, error: BaseException) -> Iterator[tuple[str, Where]]:
        frames = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if "__jinja_exception__" in frame.f_globals and os.path.isfile(
                frame.f_code.co_filename
            ):
                yield (
                    "in this template",
                    (os.fsencode(os.path.abspath(frame.f_code.co_filename)), line),
                )
            elif self._shows_all_frames or not _is_machinery(frame):
                frames.append((frame, line))
        if frames:
            text = "".join(traceback.StackSummary.extract(iter(frames)).format()).rstrip()
            yield "Python traceback, most recent call last:\n" + text, None


def _is_machinery(frame: FrameType) -> bool:
    home = str(frame.f_globals.get("__name__"))
    is_renderer = home == "inmanta_plugins.std" and frame.f_code.co_name == "template"
    return is_renderer or home.partition(".")[0] in _MACHINERY


def _repeats(cause: BaseException, message: str) -> bool:
    """`std::template` raises Jinja's error again, in the same words."""
    return type(cause).__module__ == "jinja2.exceptions" and message.endswith(str(cause))


def _line_of_def(plugin: Location) -> Where:
    """A function's first line is that of its first decorator."""
    lines = enumerate(linecache.getlines(plugin.file)[plugin.lnr - 1 :], plugin.lnr)
    line = next((number for number, text in lines if text.lstrip().startswith("def ")), plugin.lnr)
    return os.fsencode(os.path.abspath(plugin.file)), line


def chain(error: BaseException | None) -> Iterator[BaseException]:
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

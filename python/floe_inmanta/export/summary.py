"""The last lines of `floe export`. Their headings are those that `inmanta export` has."""

import shutil
import sys
import traceback

from inmanta.ast import CompilerException
from inmanta.logging import _is_on_tty

_RED, _GREEN = 31, 32


def show_success() -> None:
    _show(f"\n{_heading('SUCCESS')}", _GREEN)


def show_failure(stage: str, error: BaseException, with_traceback: bool) -> None:
    lines = [""]
    if with_traceback:
        lines += [_heading("EXCEPTION TRACE"), "".join(traceback.format_exception(error))]
    _show("\n".join([*lines, _heading(f"{stage} FAILURE"), describe(error)]), _RED)


def describe(error: BaseException) -> str:
    if not isinstance(error, CompilerException):
        return f"Error: {str(error).strip() or type(error).__name__}"
    from inmanta.compiler.help.explainer import ExplainerFactory

    message = error.format_trace(indent="  ").strip("\n")
    advice = ExplainerFactory().explain_and_format(error, plain=not _is_on_tty())
    return f"{message}\n\n{advice.strip()}" if advice else f"Error: {message}"


def _heading(title: str) -> str:
    return f"= {title} =".center(shutil.get_terminal_size().columns, "=")


def _show(text: str, colour: int) -> None:
    print(f"\x1b[{colour}m{text}\x1b[0m" if _is_on_tty() else text, file=sys.stderr)

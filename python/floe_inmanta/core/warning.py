"""Gives floe's warnings to Python's `warnings`, under the classes of inmanta-core."""

from __future__ import annotations

import logging
import warnings
from collections import Counter
from collections.abc import Iterable
from typing import Any

from inmanta import ast, module

from floe_inmanta.core import hooks
from floe_inmanta.core.errors import Translator, class_named
from floe_inmanta.descriptions import Diagnostic

_OF_LOADING = {
    "inmanta.module.ModuleDeprecationWarning",
    "inmanta.parser.ParserWarning",
    "inmanta.warnings.InmantaWarning",
}
_OF_PARSING = _OF_LOADING | {"inmanta.ast.CompilerRuntimeWarning"}
_shown: dict[Any, Any] = {}  # Python's record, for the filters that show a warning once.


def already_given(project: module.Project) -> set[str]:
    """The classes that were warned with as the project was loaded, by floe or by inmanta-core."""
    if project._ast_cache is not None:
        return _OF_PARSING
    return _OF_LOADING if project.loaded else set()


def warn_of(diagnostics: Iterable[Diagnostic], translator: Translator) -> None:
    """inmanta-core repeats a deprecation word for word, so Python's filters can fold it."""
    is_in_command = hooks.is_in_command()
    firsts: dict[str, Diagnostic] = {}
    counts: Counter[str] = Counter()
    for diagnostic in diagnostics:
        if not diagnostic.core_class:
            logging.getLogger("inmanta.compiler").warning("%s", _in_a_line(diagnostic, translator))
        elif is_in_command or issubclass(class_named(diagnostic.core_class), ast.CompilerException):
            _warn(diagnostic, translator)
        else:
            firsts.setdefault(diagnostic.message, diagnostic)
            counts[diagnostic.message] += diagnostic.repeats + 1
    for message, count in counts.items():
        _warn(firsts[message]._replace(repeats=count - 1), translator, times=count)


def _warn(diagnostic: Diagnostic, translator: Translator, times: int = 1) -> None:
    category = class_named(diagnostic.core_class)
    text = _in_a_line(diagnostic, translator)
    if issubclass(category, ast.CompilerException):
        warning = translator.bare(diagnostic)
        warning.format = lambda: text
    else:
        warning = category(text)
    location = translator.places.range(diagnostic.place)
    for _ in range(times):
        # `--warnings` applies to inmanta-core's modules.
        warnings.warn_explicit(
            warning, category, location.file, location.lnr, "inmanta.compiler", _shown
        )


def _in_a_line(warning: Diagnostic, translator: Translator) -> str:
    if not warning.place:
        return warning.message
    others = f", and {warning.repeats} more like it" if warning.repeats else ""
    return f"{warning.message} ({translator.places.range(warning.place)}{others})"

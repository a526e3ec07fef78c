"""Raises and warns with floe's diagnostics, in the classes that inmanta-core's callers catch."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from inmanta import ast
from inmanta.ast import export
from inmanta.parser import ParserException

from floe_inmanta.descriptions import Diagnostic
from floe_inmanta.locations import SourceRange

_MOST_SHOWN = 20


class ModelError(ast.RuntimeException):
    """A fault that floe found. Each subclass is also what inmanta-core raises for such a fault."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        ast.RuntimeException.__init__(self, None, diagnostic.message)
        self.location = SourceRange(diagnostic.place) if diagnostic.place else None
        self._rendered = diagnostic.rendered.rstrip()

    def get_causes(self) -> list[ast.CompilerException]:
        return []

    def format(self) -> str:
        return self._rendered

    def __str__(self) -> str:
        return self._rendered

    def export(self) -> export.Error:
        nearest = type(self).__bases__[-1]
        is_syntax = isinstance(self, ParserException)
        return export.Error(
            category=export.ErrorCategory.parser if is_syntax else export.ErrorCategory.runtime,
            type=f"{nearest.__module__}.{nearest.__qualname__}",
            message=self.msg,
            location=self.location.export() if self.location else None,
        )


_CLASSES: dict[str, type[ModelError]] = {
    fault: type("ModelError", (ModelError, *bases), {})
    for fault, bases in {
        "syntax": [ParserException],
        "not found": [ast.TypeNotFoundException, ast.KeyException, ast.NotFoundException],
        "duplicate": [ast.DuplicateException],
        "type": [ast.AttributeException, ast.TypingException],
        "set twice": [ast.AttributeException, ast.DoubleSetException],
        "empty": [ast.OptionalValueException],
        "incomplete": [ast.MultiException, ast.UnsetException],
        "plugin": [ast.ExternalException],
    }.items()
}
_WARNINGS = {"deprecated": ast.CompilerDeprecationWarning, "shadowing": ast.VariableShadowWarning}


def to_exceptions(
    errors: Sequence[Diagnostic], raised: Mapping[str, Exception]
) -> list[ast.CompilerException]:
    """One for each error. The first is the one to raise: its trace shows them all."""
    exceptions = []
    for error in errors:
        original = raised.get(error.message)
        if not isinstance(original, ast.CompilerException):
            original = _CLASSES.get(error.fault, ModelError)(error)
        exceptions.append(original)

    shown = [error.rendered for error in errors[:_MOST_SHOWN]]
    if len(errors) > _MOST_SHOWN:
        shown.append(f"and {len(errors) - _MOST_SHOWN} more errors")

    def format_trace(*_arguments: Any, **_keywords: Any) -> str:
        return "\n".join(shown).removeprefix("error: ")  # inmanta-core puts its own in front.

    exceptions[0].format_trace = format_trace
    return exceptions


def warn(diagnostic: Diagnostic) -> None:
    category = _WARNINGS.get(diagnostic.fault, ast.CompilerRuntimeWarning)
    warning = category(None, diagnostic.message)
    location = SourceRange(diagnostic.place)
    if diagnostic.place:
        warning.location = location
    # `--warnings` applies to inmanta-core's modules.
    warnings.warn_explicit(warning, category, location.file, location.lnr, "inmanta.compiler")

"""floe's diagnostics as the exceptions and warnings of inmanta-core, with their fields and causes.

Their constructors want inmanta-core's statements and would put its words in, so they do not run.
"""

import importlib
import logging
import warnings
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from inmanta import ast, module
from inmanta.warnings import InmantaWarning

from floe_inmanta.core.locations import Places, Statement
from floe_inmanta.core.model import Model
from floe_inmanta.core.variables import constant
from floe_inmanta.descriptions import Diagnostic

_MOST_SHOWN = 20


def _class_named(full_name: str) -> Any:
    home, _, name = full_name.rpartition(".")
    return getattr(importlib.import_module(home), name)


class Translator:
    def __init__(
        self, places: Places, model: Model | None = None, raised: Sequence[Exception] = ()
    ) -> None:
        """There is no model if the project could not be loaded."""
        self._places = places
        self._model = model
        self._raised = raised

    def exception(
        self, errors: Sequence[Diagnostic], symptoms: Sequence[Diagnostic] = ()
    ) -> Exception:
        """As inmanta-core: the first error, or else all symptoms. The trace has every error."""
        if len(symptoms) > 1:
            first: Exception = ast.MultiException(
                [self._translate(symptom) for symptom in symptoms]
            )
        else:
            first = self._translate((symptoms or errors)[0])
        shown = [error.rendered for error in errors[:_MOST_SHOWN]]
        if len(errors) > _MOST_SHOWN:
            shown.append(f"and {len(errors) - _MOST_SHOWN} more errors")
        trace = "\n".join(shown).removeprefix("error: ")  # inmanta-core puts its own in front.
        if isinstance(first, ast.CompilerException):
            vars(first).update(
                format_trace=lambda *_, **__: trace, root_ns=self._model and self._model.root
            )
        if any(error.raised is None for error in errors[:1]):
            _skip_explainers(first)
        return first

    def warn(self, diagnostic: Diagnostic) -> None:
        location = self._places.range(diagnostic.place)
        if not diagnostic.core_class:
            logging.getLogger("inmanta.compiler").warning("%s", _in_a_line(diagnostic, location))
            return
        category = _class_named(diagnostic.core_class)
        if issubclass(category, ast.CompilerException):
            warning = self._make(category, diagnostic)
            warning.format = lambda: _in_a_line(diagnostic, location)
        else:
            warning = category(_in_a_line(diagnostic, location))
        assert isinstance(warning, InmantaWarning)
        # `--warnings` applies to inmanta-core's modules.
        warnings.warn_explicit(
            warning, type(warning), location.file, location.lnr, "inmanta.compiler"
        )

    def _translate(self, error: Diagnostic) -> Exception:
        if error.raised is not None:
            exception = self._raised[error.raised]
        else:
            exception = self._make(_class_named(error.core_class), error)
        if error.is_module_fault:
            exception = self._make(
                module.ModuleLoadingException, error, name=error.name, __cause__=exception
            )
        for instance, attribute in error.writes:
            exception = self._make(
                ast.AttributeException,
                error,
                instance=instance,
                attribute=attribute,
                __cause__=exception,
            )
        return exception

    def _make(self, kind: Any, error: Diagnostic, **fields: object) -> Any:
        exception = kind.__new__(kind)
        ast.CompilerException.__init__(exception, error.message)
        exception.location = self._places.range(error.place) if error.place else None
        exception.stmt = error.place and Statement(error.name, None, exception.location)
        exception.format = error.rendered.rstrip
        exception.get_message = lambda: exception.msg
        for name, value in (fields or self._fields(exception, error)).items():
            setattr(exception, name, value)
        return exception

    def _fields(self, exception: Any, error: Diagnostic) -> dict[str, object]:
        model = self._model
        instance = error.subject
        attribute = instance.type.get_attribute(error.name) if hasattr(instance, "slots") else None
        match type(exception).__name__:
            case "NotFoundException":
                return {"name": error.name}
            case "TypeNotFoundException" | "MissingImportException" | "AmbiguousTypeException" if (
                model
            ):
                space = model.namespace(error.space)
                candidates = [model.types[name] for name in sorted(error.types)]
                return {
                    "type": self._places.name(error.name, space, error.place),
                    "ns": space,
                    "candidates": candidates,
                }
            case "CycleException":
                return {
                    "final_name": error.name,
                    "complete": True,
                    "types": [
                        SimpleNamespace(fullName=name, get_full_name=name.__str__)
                        for name in error.types
                    ],
                }
            case "DuplicateException":
                return {"other": Statement(error.name, None, self._places.range(error.other_place))}
            case "DoubleSetException":
                variable = instance.get_attribute(error.name) if attribute else constant(instance)
                variable.location = self._places.range(error.other_place)
                return {
                    "variable": variable,
                    "newvalue": error.value,
                    "newlocation": exception.location,
                }
            case "OptionalValueException" | "UnsetException":
                return {"instance": instance, "attribute": attribute}
            case "ModifiedAfterFreezeException":
                return {
                    "instance": instance,
                    "attribute": attribute,
                    "value": error.value,
                    "reverse": False,
                    "resultvariable": attribute and instance.get_attribute(error.name),
                }
            case "IndexCollisionException":
                matches = [match for match in (error.value, instance) if match is not None]
                return {
                    "constructor": exception.stmt,
                    "collisions": dict(
                        zip(map(tuple, instance.type.get_indices()), matches, strict=False)
                    ),
                }
            case "UnexpectedReference":
                value = error.value
                return {
                    "reference": value.unwrap_reference()
                    if hasattr(value, "unwrap_reference")
                    else value
                }
            case "DataClassMismatchException" if model:
                python_name = "inmanta_plugins." + error.name.replace("::", ".")
                return {
                    "entity": model.types[error.name],
                    "dataclass": None,
                    "dataclass_python_name": python_name,
                }
            case "InvalidNamespaceAccess":
                return {
                    "value": error.name,
                    "invalid": self._places.name(error.name, None, error.place),
                }
            case "ParserException" | "ParserWarning":
                return {"value": error.name or None}
            case "ExternalException" | "PluginTypeException":
                return {"__cause__": ast.RuntimeException(None, error.message)}
        return {}


def _in_a_line(warning: Diagnostic, location: ast.Location) -> str:
    others = f", and {warning.repeats} more like it" if warning.repeats else ""
    return f"{warning.message} ({location}{others})" if warning.place else warning.message


def _skip_explainers(exception: Exception) -> None:
    """inmanta-core's command would add advice on its own compiler, from its own statements."""
    from inmanta.compiler.help.explainer import ExplainerFactory

    vars(exception)["is_explained"] = True
    explain = ExplainerFactory.explain
    if explain.__module__ != __name__:
        ExplainerFactory.explain = lambda self, problem: (
            [] if hasattr(problem, "is_explained") else explain(self, problem)
        )

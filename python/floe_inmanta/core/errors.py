"""floe's errors as the exceptions of inmanta-core, with their fields and causes.

Their constructors want inmanta-core's statements and would put its words in, so they do not run.
"""

import importlib
import warnings
from collections.abc import Sequence
from typing import Any

from inmanta import ast, module

from floe_inmanta import failures, masking
from floe_inmanta.core import hooks
from floe_inmanta.core.locations import Places, Statement
from floe_inmanta.core.model import Model
from floe_inmanta.core.variables import constant
from floe_inmanta.descriptions import Diagnostic, Place, Write

_MOST_SHOWN = 20


def class_named(full_name: str) -> Any:
    home, _, name = full_name.rpartition(".")
    return getattr(importlib.import_module(home), name)


class Translator:
    def __init__(
        self, places: Places, model: Model | None = None, raised: Sequence[Exception] = ()
    ) -> None:
        """There is no model if the project could not be loaded."""
        self.places = places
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
        if errors[0].raised is None and hooks.is_in_command():
            hooks.skip_explainers(first)
        if self._raised and self._model and hooks.is_in_command():
            return masking.masked(first, self._model.session, failures.chain(first))
        return first

    def bare(self, error: Diagnostic) -> Any:
        """With no exception around it."""
        exception = self._make(class_named(error.core_class), error, error.location or error.place)
        for name, value in self._fields(exception, error).items():
            setattr(exception, name, value)
        return exception

    def _translate(self, error: Diagnostic) -> Exception:
        exception: Exception
        if error.is_module_fault:
            if (cause := _why_not_loaded(error.name)) is None:
                cause = self.bare(error)
                cause.__cause__ = FileNotFoundError(error.message)
            the_import = error.other_place or error.place
            return self._make(
                module.ModuleLoadingException, error, the_import, name=error.name, __cause__=cause
            )
        exception = self.bare(error) if error.raised is None else self._raised[error.raised]
        for write in error.writes:
            exception = self._around_write(write, error, exception)
        if error.ends_call:
            return self._make(ast.WrappingRuntimeException, error, error.place, __cause__=exception)
        return exception

    def _around_write(self, write: Write, error: Diagnostic, cause: Exception) -> Any:
        instance = write.instance
        place = instance.type.session.origin(instance) if write.is_inverse else write.statement
        return self._make(
            ast.AttributeException,
            error,
            place,
            instance=instance,
            attribute=write.attribute,
            __cause__=cause,
        )

    def _make(self, kind: Any, error: Diagnostic, place: Place, **fields: object) -> Any:
        exception = kind.__new__(kind)
        ast.CompilerException.__init__(exception, error.message)
        exception.location = self.places.range(place) if place else None
        exception.stmt = place and Statement(error.name, None, exception.location)
        exception.format = error.rendered.rstrip
        exception.get_message = lambda: exception.msg
        for name, value in fields.items():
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
                    "type": self.places.name(error.name, space, error.place),
                    "ns": space,
                    "candidates": candidates,
                }
            case "CycleException" if model:
                types = [model.types[name] for name in reversed(error.types)]
                return {"final_name": error.name, "complete": True, "types": types}
            case "DuplicateException":
                return self._of_duplicate(error)
            case "DoubleSetException":
                variable = instance.get_attribute(error.name) if attribute else constant(instance)
                variable.location = self.places.range(error.other_place)
                return {
                    "variable": variable,
                    "newvalue": error.value,
                    "newlocation": self.places.range(error.place),
                }
            case "OptionalValueException" | "UnsetException":
                return {"instance": instance, "attribute": attribute}
            case "ModifiedAfterFreezeException":
                return {
                    "instance": instance,
                    "attribute": attribute,
                    "value": error.value,
                    "reverse": any(write.is_inverse for write in error.writes),
                    "resultvariable": attribute and instance.get_attribute(error.name),
                }
            case "IndexCollisionException":
                return {"constructor": exception.stmt, "collisions": error.matches}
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
                    "invalid": self.places.name(error.name, None, error.place),
                }
            case "ParserException" | "ParserWarning":
                return {"value": error.name or None}
            case "ExternalException" | "PluginTypeException":
                return {"__cause__": ast.RuntimeException(None, error.message)}
        return {}

    def _of_duplicate(self, error: Diagnostic) -> dict[str, object]:
        if error.subject is not None:
            return {"other": error.subject}
        if self._model and (plugin := self._model.plugins.get(error.name)):
            other = Statement(error.name, None, self.places.range(error.place))
            return {"stmt": plugin, "location": plugin.location, "other": other}
        place = error.place if error.location else error.other_place
        return {"other": Statement(error.name, None, self.places.range(place))}


def _why_not_loaded(namespace: str) -> Exception | None:
    """inmanta-core's own exception, with its fields and causes. None if only a file is missing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module.Project.get().get_module(namespace, allow_v1=True)
    except (module.InvalidModuleException, module.ModuleNotFoundException) as error:
        return error
    except ValueError:  # No package can have such a name.
        pass
    return None

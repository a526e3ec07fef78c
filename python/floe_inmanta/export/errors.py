"""Adds the resource, the field and their lines to an error of the export.

The exception itself stays the one that inmanta-core would raise, as a module's tests expect.
"""

import inspect
import os
import traceback
from contextlib import suppress
from typing import Any

from inmanta.ast import CompilerException, Location, UnknownException

from floe_inmanta import failures


def note(error: BaseException, text: str) -> None:
    error.add_note(f"note: {text}")


def note_module_line(error: BaseException) -> bool:
    """Names the innermost line of a module's code that the error has passed, if there is one."""
    for link in reversed(list(failures.chain(error))):
        for frame, line in reversed(list(traceback.walk_tb(link.__traceback__))):
            home, code = str(frame.f_globals.get("__name__")), frame.f_code
            if home.startswith("inmanta_plugins.") and os.path.isfile(code.co_filename):
                note(error, f"raised in `{code.co_name}`, at {_place(code.co_filename, line)}")
                return True
    return False


def line_of_instance(instance: Any) -> str:
    """That of its constructor."""
    return line_of(instance.location)


def line_of(location: Location) -> str:
    return _place(location.file, location.lnr)


def line_of_class(kind: type) -> str:
    with suppress(TypeError, OSError):
        return _place(inspect.getfile(kind), vars(kind).get("__firstlineno__", 1))
    return f"`{kind.__module__}`"


def getter_of(kind: Any, field: str) -> Any:
    """None if the field is the attribute of that name."""
    getter = getattr(kind, f"get_{field}", None)
    return kind.map[field] if getter is None and field in getattr(kind, "map", ()) else getter


def note_getter(error: BaseException, kind: type, field: str) -> bool:
    """Names the line of the function that gives this field, if a module has one."""
    getter = getter_of(kind, field)
    if not str(getattr(getter, "__module__", "")).startswith("inmanta_plugins."):
        return False
    if (code := getattr(inspect.unwrap(getter), "__code__", None)) is not None:
        note(error, f"its getter is at {_place(code.co_filename, code.co_firstlineno)}")
    return code is not None


def name_of_resource(resource: Any) -> str:
    """With its line, unless a module has added it to the export."""
    model = getattr(resource, "model", None)
    origin = "" if model is None else f" ({line_of_instance(model._get_instance())})"
    return f"`{resource.id}`{origin}"


def _place(file: str, line: int) -> str:
    return f"{os.path.abspath(file).removeprefix(os.getcwd() + os.sep)}:{line}"


def with_notes(error: Exception) -> CompilerException:
    """For a command, which shows a message but not the notes of an exception."""
    if isinstance(error, CompilerException):
        message = error.format_trace(indent="  ").rstrip()
    elif isinstance(error, UnknownException):
        message = "the export needs a value that is not known yet"
    else:
        kind = type(error)
        speaks = kind is Exception or kind.__module__.startswith(("inmanta.", "floe_inmanta."))
        message = (speaks and str(error)) or f"{kind.__name__}: {error}".removesuffix(": ")
    return CompilerException("\n".join([message, *getattr(error, "__notes__", ())]))

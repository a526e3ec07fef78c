"""A file of each generated module: it puts into words what a plugin has seen."""

import copy
import dataclasses

from inmanta.ast import MultiUnsetException, UnknownException, UnsetException
from inmanta.execute.proxy import DynamicProxy
from inmanta.execute.runtime import Instance
from inmanta.references import Reference


def show(value):
    """Names the type of each container, and reads a proxy's contents through the proxy."""
    kind = type(value).__name__
    inner = value._get_instance() if isinstance(value, DynamicProxy) else value
    if isinstance(inner, Instance):
        return f"{kind}<{inner.get_attribute('name').get_value()}>"
    if isinstance(inner, dict):
        return kind + str({key: show(value[key]) for key in value}).replace("'", "")
    if isinstance(inner, list | tuple):
        return f"{kind}[{', '.join(show(item) for item in value)}]"
    if isinstance(inner, Reference):
        return kind + show(dict(inner.arguments))
    if dataclasses.is_dataclass(inner):
        return kind + show(inner.__getstate__())
    return repr(value) if isinstance(value, str | int | float | None) else kind


def attempt(action):
    """Shows the result or the class of the error, so that one refusal does not end the compile."""
    try:
        return show(action())
    except (UnsetException, MultiUnsetException, UnknownException):
        raise
    except Exception as error:
        return f"raises {type(error).__name__}"


def copy_of(reference):
    """Neither compiler can copy one that holds a type of the model. Their errors differ."""
    try:
        return copy.deepcopy(reference)
    except (AttributeError, TypeError):
        return "no copy"


def throw(error):
    raise error

"""What Python code can see of a compile, apart from wording, as plain data to compare."""

import warnings

from inmanta import ast, compiler, module
from inmanta.ast.attribute import Attribute
from inmanta.ast.type import Type
from inmanta.execute.runtime import Instance, ResultVariable
from inmanta.execute.util import NoneValue, Unknown
from inmanta.references import Reference

# Wording, and inmanta-core's own syntax tree.
_EXCUSED = {"msg", "message", "stmt", "constructor", "root_ns", "resultvariable"}


def compile_in(folder, do_compile, **project):
    """Returns the result or the exception, and the warnings."""
    compiler.Finalizers.reset_finalizers()
    for path in (folder / "libs").iterdir():
        compiler.ProjectLoader.register_dynamic_module(path.name)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            compiler.ProjectLoader.load(module.Project(str(folder), **project))
            outcome = do_compile()
        except Exception as error:
            outcome = error
    return outcome, [w.message for w in caught if w.category.__module__.startswith("inmanta")]


def plain(value):
    match value:
        case None | bool() | int() | float() | str():
            return value
        case list() | tuple():
            return [plain(item) for item in value]
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
        case ast.Location():
            return f"{value.file}:{value.lnr}"
        case Instance():
            return f"{value.type} at {plain(value.locations[0])}"
        case Attribute():
            return plain(value.location)
        case ResultVariable():
            return ["variable", plain(value.value)]
        case BaseException():
            return fault(value)
        case NoneValue() | Unknown() | Reference():
            return type(value).__name__
        case Type() | ast.Namespace() | ast.LocatableString():
            return str(value)
        case ast.Locatable():
            return plain(value.get_location())
    return type(value).__name__


def fault(error):
    """Its class, its public fields, and the same of its causes."""
    seen = {"class": type(error).__name__}
    if isinstance(error, ast.MultiException):
        return seen | {"causes": sorted(map(fault, error.others), key=_identity)}
    if isinstance(error, ast.CompilerException):
        for name, value in vars(error).items():
            if name == "other":
                seen[name] = plain(value.get_location())
            elif name == "types":
                seen[name] = [kind.get_full_name() for kind in value]
            elif name not in _EXCUSED and not callable(value):
                seen[name] = plain(value)
        seen["cause"] = plain(error.__cause__)
    return seen


def _identity(seen):
    return seen["class"], str(seen.get("instance")), str(seen.get("attribute"))


def as_much_as(expected, found):
    """`found` without the fields that `expected` lacks, and the locations that it leaves out."""
    if isinstance(expected, dict) and isinstance(found, dict) and "class" in expected:
        return {
            name: None
            if (name, value) == ("location", None)
            else as_much_as(value, found.get(name))
            for name, value in expected.items()
        }
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_much_as, expected, found))
    return found

"""Evaluates many expressions in one run of inmanta-core, which would stop at the first error."""

import contextlib
import logging
import math
import warnings

from inmanta import compiler, module
from inmanta.ast import CompilerException, MultiUnsetException, UnsetException
from inmanta.ast.statements.call import FunctionUnit
from inmanta.execute.runtime import ExecutionUnit, HangUnit, Instance, RawUnit
from inmanta.execute.util import NoneValue, Unknown


def survive_errors(unit):
    """Makes a statement that fails leave its variable unset."""
    execute = unit.execute

    def guarded(self):
        try:
            execute(self)
        except (UnsetException, MultiUnsetException):
            raise
        except Exception:
            self.done = True

    unit.execute = guarded


for _unit in (ExecutionUnit, FunctionUnit, HangUnit, RawUnit):
    survive_errors(_unit)


def encode(value):
    """As floe's dump does, but an instance is its name."""
    if isinstance(value, Instance):
        return {"$ref": value.slots["name"].value}
    if isinstance(value, Unknown):
        return {"$unknown": True}
    if isinstance(value, NoneValue):
        return None
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": str(value)}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {"$" * key.startswith("$") + key: encode(item) for key, item in value.items()}
    if isinstance(value, bool | int | float | str):
        return value
    return {"$opaque": type(value).__name__}


def variables(folder):
    """The top-level variables of the project that got a value."""
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    project = module.Project(str(folder), attach_cf_cache=False)
    with contextlib.chdir(folder):
        module.Project.set(project)
        project.load()
        with contextlib.suppress(CompilerException):  # It reports the variables left unset.
            compiler.do_compile()
    slots = project.get_root_namespace().get_child("__config__").scope.slots
    return {name: encode(slot.value) for name, slot in slots.items() if slot.hasValue}

"""Compiles a project with inmanta-core and prints the outcome as JSON.

    PYTHON reference.py PROJECT_DIR

PYTHON is an interpreter that has inmanta-core and inmanta-module-std installed.
The outcome is {"model": DUMP, "printed": [LINE, ...]} or {"error": {...}}.
docs/command-line.md has the dump.
"""

import contextlib
import io
import json
import logging
import math
import os
import re
import sys
import warnings
from typing import Any

from inmanta import compiler, module
from inmanta.ast import CompilerException, Namespace
from inmanta.ast.attribute import RelationAttribute
from inmanta.ast.entity import Entity
from inmanta.execute.runtime import Instance
from inmanta.execute.util import NoneValue, Unknown


def dump(types: dict[str, Any], root: Namespace) -> dict[str, Any]:
    entities = (t for t in types.values() if isinstance(t, Entity))
    unique = dict.fromkeys(i for entity in entities for i in entity.get_all_instances())
    ids = {instance: number for number, instance in enumerate(unique)}

    def encode(value: Any) -> Any:
        if isinstance(value, Instance):
            return {"$ref": ids[value]}
        if isinstance(value, Unknown):
            return {"$unknown": True}
        if value is None or isinstance(value, NoneValue):
            return None
        if isinstance(value, float) and not math.isfinite(value):
            return {"$float": str(value)}
        if isinstance(value, (list, tuple)):
            return [encode(item) for item in value]
        if isinstance(value, dict):
            return {"$" * key.startswith("$") + key: encode(item) for key, item in value.items()}
        if isinstance(value, (bool, int, float, str)):
            return value
        return {"$opaque": type(value).__name__}

    def describe(instance: Instance) -> dict[str, Any]:
        attributes, relations = {}, {}
        for name, slot in instance.slots.items():
            if name == "self":
                continue
            if not isinstance(instance.type.get_attribute(name), RelationAttribute):
                attributes[name] = encode(slot.value)
            elif members := slot.value:
                members = members if isinstance(members, list) else [members]
                relations[name] = [
                    ids[m] if isinstance(m, Instance) else encode(m) for m in members
                ]
        return {
            "id": ids[instance],
            "type": instance.type.get_full_name(),
            "attributes": attributes,
            "relations": relations,
        }

    slots = root.get_child("__config__").scope.slots
    return {
        "format": 1,
        "variables": {name: encode(slot.value) for name, slot in slots.items() if slot.hasValue},
        "instances": [describe(instance) for instance in ids],
    }


def describe_error(error: CompilerException) -> dict[str, Any]:
    def kinds(e: CompilerException) -> list[str]:
        return [type(e).__name__] + [kind for cause in e.get_causes() for kind in kinds(cause)]

    trace = error.format_trace()
    lines = sorted({int(line) for line in re.findall(r"main\.cf:(\d+)", trace)})
    return {"kinds": sorted(set(kinds(error))), "lines": lines}


def outcome(project_dir: str) -> dict[str, Any]:
    os.chdir(project_dir)
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            module.Project.set(module.Project(".", attach_cf_cache=False))
            types, root = compiler.do_compile()
    except CompilerException as error:
        return {"error": describe_error(error)}
    return {"model": dump(types, root), "printed": printed.getvalue().splitlines()}


if __name__ == "__main__":
    json.dump(outcome(sys.argv[1]), sys.stdout)

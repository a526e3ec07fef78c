"""Compiles the current project with one compiler, for `floe crosscheck` and `floe diff`.

It writes model.json as a dump, resources.json as an export, and summary.json, or else error.txt.
The same code reads the models of both compilers, through inmanta-core's classes.
"""

import argparse
import json
import math
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from floe_inmanta import startup
from floe_inmanta.core import fit


def _import_compiler(name: str) -> Callable[[], Any]:
    """Imports what each compiler's own command does, because that is part of its time."""
    if name == "inmanta-core":
        from inmanta.app import do_compile
    else:
        with startup.importing_core():
            from floe_inmanta.seam import do_compile
    return do_compile


class _Dump:
    def __init__(self, types: dict[str, Any], root: Any) -> None:
        self._root = root
        self._instances = types["std::Entity"].get_all_instances()
        self._ids = {id(instance): number for number, instance in enumerate(self._instances)}

    def document(self) -> dict[str, Any]:
        entities = {instance.type for instance in self._instances}
        return {
            "format": 1,
            "variables": {
                f"{namespace.get_full_name()}::{name}": self._value(variable.get_value())
                for namespace in self._root.children(recursive=True)
                if namespace.scope is not None
                for name, variable in namespace.scope.slots.items()
            },
            "instances": [self._instance(instance) for instance in self._instances],
            "indexes": {
                str(entity): key for entity in entities for key in entity.get_indices()[:1]
            },
        }

    def _instance(self, instance: Any) -> dict[str, Any]:
        from inmanta.ast import OptionalValueException
        from inmanta.ast.attribute import RelationAttribute

        attributes, relations = {}, {}
        for name in instance.type.get_all_attribute_names():
            try:
                value = self._value(instance.get_attribute(name).get_value())
            except OptionalValueException:
                value = None
            if not isinstance(instance.type.get_attribute(name), RelationAttribute):
                attributes[name] = value
            elif value:
                members = value if isinstance(value, list) else [value]
                relations[name] = [member.get("$ref", member) for member in members]
        return {
            "id": self._ids[id(instance)],
            "type": str(instance.type),
            "attributes": attributes,
            "relations": relations,
        }

    def _value(self, value: object) -> Any:
        """A plugin's object becomes a dict, so that all in it is compared."""
        from inmanta.execute.util import NoneValue, Unknown
        from inmanta.references import Reference

        from floe_inmanta.core import foreign

        match value:
            case float() if not math.isfinite(value):
                return {"$float": str(value)}
            case str() | int() | float():
                return value
            case None | NoneValue():
                return None
            case list():
                return [self._value(item) for item in value]
            case dict():
                return {re.sub(r"^\$", "$$", str(k)): self._value(v) for k, v in value.items()}
            case Unknown():
                return {"$unknown": True}
            case Reference():
                return {f"<{type(value).__name__}>": self._value(value.arguments)}
        if id(value) in self._ids:
            return {"$ref": self._ids[id(value)]}
        return {"<object>": foreign.contents(value)}


def _resources(types: dict[str, Any], root: Any, with_sets: bool) -> list[dict[str, Any]]:
    from inmanta import protocol

    from floe_inmanta.core import exporter

    resources = []
    for resource, resource_set in exporter.dry_run(types, root):
        fields = json.loads(protocol.json_encode(resource.serialize()))
        fields["requires"].sort()
        fields["id"] = resource.id.resource_str()
        if with_sets and resource_set is not None:
            fields["(resource set)"] = resource_set
        resources.append(fields)
    return resources


def _orders(types: dict[str, Any]) -> dict[str, Any]:
    """For each relation of each entity: who declares it, and where floe saw its order taken."""
    reads = types["std::Entity"].model.catalogue.ordered_reads()
    orders = {}
    for entity in {instance.type for instance in types["std::Entity"].get_all_instances()}:
        for name in entity.get_all_attribute_names():
            relation = f"{entity.get_attribute(name).entity}.{name}"
            places = dict.fromkeys(f"{at[0]}:{at[1]}" for at in reads.get(relation, ()) if at)
            orders[f"{entity}.{name}"] = {"relation": relation, "reads": list(places)}
    return orders


def _record(options: argparse.Namespace) -> dict[str, Any]:
    """By file."""
    do_compile = _import_compiler(options.compiler)
    from inmanta import module
    from inmanta.config import Config

    Config.load_config(config_dir="/etc/inmanta/inmanta.d")
    if options.environment is not None:
        Config.set("config", "environment", options.environment)
    module.Project.get(options.main_file)
    types, root = do_compile()
    seconds = time.process_time()
    documents: dict[str, Any] = {}
    if options.model:
        documents["model.json"] = _Dump(types, root).document()
        orders = _orders(types) if options.compiler == "floe" else {}
        documents["summary.json"] = {"seconds": seconds, "orders": orders}
    documents["resources.json"] = _resources(types, root, options.resource_sets)
    return documents


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", choices=["inmanta-core", "floe"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-f", dest="main_file", required=True)
    parser.add_argument("-e", dest="environment")
    parser.add_argument("--no-model", dest="model", action="store_false")
    parser.add_argument("--no-resource-sets", dest="resource_sets", action="store_false")
    options = parser.parse_args()
    try:
        fit.check_release()
        for name, document in _record(options).items():
            (options.folder / name).write_text(json.dumps(document))
    except Exception as error:
        trace = getattr(error, "format_trace", None)
        text: str = trace(indent="  ") if trace else f"{type(error).__name__}: {error}"
        (options.folder / "error.txt").write_text(text, errors="replace")
        return text
    return None


if __name__ == "__main__":
    sys.exit(main())

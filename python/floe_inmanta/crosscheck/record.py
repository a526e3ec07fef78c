"""Compiles the current project with one compiler, and writes the result as JSON.

Usage: python -m floe_inmanta.crosscheck.record (inmanta|floe) RESULT MAIN_FILE [ENVIRONMENT]
The same code reads both models, through inmanta-core's classes.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from floe_inmanta import startup


def _import_compiler(name: str) -> Callable[[], Any]:
    """Imports what each compiler's own command does, because that is part of its time."""
    if name == "inmanta":
        from inmanta.app import do_compile
    else:
        with startup.importing_core():
            from floe_inmanta.seam import do_compile
    return do_compile


class _Recorder:
    def __init__(self, types: dict[str, Any], root: Any) -> None:
        self._root = root
        self._instances = types["std::Entity"].get_all_instances()
        self._numbers = {id(instance): number for number, instance in enumerate(self._instances)}

    def instances(self) -> list[dict[str, Any]]:
        return [self._instance(instance) for instance in self._instances]

    def variables(self) -> dict[str, Any]:
        return {
            f"{namespace.get_full_name()}::{name}": self._value(variable.get_value())
            for namespace in self._root.children(recursive=True)
            if namespace.scope is not None
            for name, variable in namespace.scope.slots.items()
        }

    def _instance(self, instance: Any) -> dict[str, Any]:
        from inmanta.ast import OptionalValueException

        fields, owners = {}, {}
        for name in instance.type.get_all_attribute_names():
            owners[name] = str(instance.type.get_attribute(name).entity)
            try:
                fields[name] = self._value(instance.get_attribute(name).get_value())
            except OptionalValueException:
                fields[name] = None
        keys = [name for index in instance.type.get_indices()[:1] for name in index]
        owners = {name: owner for name, owner in owners.items() if isinstance(fields[name], list)}
        return {"entity": str(instance.type), "keys": keys, "fields": fields, "owners": owners}

    def _value(self, value: object) -> Any:
        """Whatever JSON lacks becomes an object with one key, as does a dict."""
        from inmanta.execute.util import NoneValue, Unknown
        from inmanta.references import Reference

        match value:
            case str() | int() | float():
                return value
            case None | NoneValue():
                return None
            case list():
                return [self._value(item) for item in value]
            case dict():
                return {"dict": {key: self._value(item) for key, item in value.items()}}
            case Unknown():
                return {"other": "unknown"}
            case Reference():
                return {type(value).__name__: self._value(value.arguments)}
        if id(value) in self._numbers:
            return {"instance": self._numbers[id(value)]}
        return {"other": re.sub(r" at 0x[0-9a-f]+", "", repr(value))}


def _resources(types: dict[str, Any], root: Any) -> dict[str, Any]:
    from inmanta import protocol
    from inmanta.export import Exporter

    exporter = Exporter()
    exporter.run(types, root, no_commit=True)
    resources = {}
    for resource_id, resource in exporter._resources.items():
        fields = json.loads(protocol.json_encode(resource.serialize()))
        fields["requires"].sort()
        fields["(resource set)"] = exporter._resource_sets.get(resource_id.resource_str())
        resources[resource_id.resource_str()] = fields
    return resources


def _ordered_reads(types: dict[str, Any]) -> dict[str, list[str]]:
    """By relation, the lines at which floe saw its members taken in their order."""
    return {
        relation: list(dict.fromkeys(f"{at[0]}:{at[1]}" for at in places if at))
        for relation, places in types["std::Entity"].model.catalogue.ordered_reads().items()
    }


def main(compiler: str, result: str, main_file: str, environment: str | None = None) -> None:
    do_compile = _import_compiler(compiler)
    from inmanta import module
    from inmanta.ast import CompilerException
    from inmanta.config import Config

    Config.load_config(config_dir="/etc/inmanta/inmanta.d")
    if environment is not None:
        Config.set("config", "environment", environment)
    record: dict[str, Any] = {}
    try:
        module.Project.get(main_file)
        types, root = do_compile()
        record["seconds"] = time.process_time()
        recorder = _Recorder(types, root)
        record |= {"instances": recorder.instances(), "variables": recorder.variables()}
        record["reads"] = _ordered_reads(types) if compiler == "floe" else {}
        record["resources"] = _resources(types, root)
    except CompilerException as error:
        record["error"] = error.format_trace(indent="  ")
    except Exception as error:
        record["error"] = f"{type(error).__name__}: {error}"
    Path(result).write_text(json.dumps(record))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Compiles the current project with one compiler, for `floe crosscheck` and `floe diff`.

It runs in a scratch copy, in whose folder it writes model.json as a dump, resources.json as an
export, and summary.json, or else error.txt.
With --uploads it also writes uploads.json: an object that has, by hash, each text that the export
would upload. A file that is not UTF-8 is left out.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from floe_inmanta import _native, commands, scratch, startup
from floe_inmanta.core import fit


def _import_compiler(name: str) -> tuple[Callable[[str], object], Callable[[], Any]]:
    """How to open the project, and how to compile it.

    It imports what each compiler's own command does, because that is part of its time.
    """
    if name == "inmanta-core":
        from inmanta import app, module

        return module.Project.get, app.do_compile
    with startup.importing_core():
        from floe_inmanta import compiler_hook
        from floe_inmanta.core import project
    return project.open_nearest, compiler_hook.do_compile


def _export(options: argparse.Namespace, types: dict[str, Any], root: Any) -> dict[str, bytes]:
    """Each compiler has its own exporter and its own JSON. No server hears of the resources."""
    if options.compiler == "floe":
        from floe_inmanta.export import documents, exporter

        running, serialize, encode = exporter.create(), documents.serialize, documents.to_json
    else:
        from inmanta import export, protocol

        def serialize(exported: list[Any]) -> list[dict[str, Any]]:
            return [
                fields | {"requires": sorted(fields["requires"])}
                for fields in (resource.serialize() for resource in exported)
            ]

        def encode(value: object) -> bytes:
            return str(protocol.json_encode(value)).encode()

        running = export.Exporter()

    exported = list(running.run(types, root, no_commit=True)[1].values())
    serialized = serialize(exported)
    for resource, fields in zip(exported, serialized, strict=True):
        name = fields["id"] = resource.id.resource_str()
        if options.resource_sets and name in running._resource_sets:
            fields["(resource set)"] = running._resource_sets[name]
    files = {"resources.json": encode(serialized)}
    if options.uploads:
        files["uploads.json"] = encode(_texts(running._file_store))
    return files


def _texts(uploads: dict[str, bytes]) -> dict[str, str]:
    texts = {}
    for name, content in uploads.items():
        with suppress(UnicodeDecodeError):
            texts[name] = content.decode()
    return texts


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


def _record(options: argparse.Namespace) -> dict[str, bytes]:
    """By file."""
    scratch.enter(os.fsencode(options.folder))
    open_project, do_compile = _import_compiler(options.compiler)
    from inmanta.config import Config

    Config.load_config(config_dir="/etc/inmanta/inmanta.d")
    if options.environment is not None:
        Config.set("config", "environment", options.environment)
    open_project(options.main_file)
    types, root = do_compile()
    seconds = time.process_time()
    files = {}
    if options.model:
        from floe_inmanta.core.dump import Dump

        orders = _orders(types) if options.compiler == "floe" else {}
        files["model.json"] = json.dumps(Dump(types, root).document()).encode()
        files["summary.json"] = json.dumps({"seconds": seconds, "orders": orders}).encode()
    else:
        _native.write_compile_notes(types["std::Entity"].model.session, os.fsencode(options.folder))
    return files | _export(options, types, root)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", choices=["inmanta-core", "floe"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-f", dest="main_file", required=True)
    parser.add_argument("-e", dest="environment")
    parser.add_argument("--no-model", dest="model", action="store_false")
    parser.add_argument("--no-resource-sets", dest="resource_sets", action="store_false")
    parser.add_argument("--uploads", action="store_true")
    options = parser.parse_args()
    try:
        fit.check_release()
        for name, content in _record(options).items():
            (options.folder / name).write_bytes(content)
    except Exception as error:
        trace = getattr(error, "format_trace", None)
        text: str = trace(indent="  ") if trace else f"{type(error).__name__}: {error}"
        text = "\n".join([text.rstrip(), *getattr(error, "__notes__", ())])
        (options.folder / "error.txt").write_text(text + "\n", errors="replace")
        print(text, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    commands.run_and_exit(main)

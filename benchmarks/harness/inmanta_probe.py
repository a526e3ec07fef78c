"""Runs `inmanta compile` in the current folder, and writes the model in floe's dump format.

Its last line of output has the work of `find_wait_cycle`, as JSON.
Usage: PYTHON_OF_INMANTA inmanta_probe.py DUMP
"""

import json
import sys
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from inmanta import app
from inmanta.ast.attribute import RelationAttribute
from inmanta.execute import runtime, scheduler, util


def count_wait_cycle_work(counts: Counter[str]) -> None:
    """Each call that finds candidates hands them all to a new queue, so count them there."""
    queue = scheduler.PrioritisedDelayedResultVariableQueue
    construct = queue.__init__

    def counting(self: object, graph: object, candidates: list[object] | None = None) -> None:
        if candidates:
            counts.update(wait_cycles=1, candidates=len(candidates))
        construct(self, graph, candidates)

    queue.__init__ = counting


def plain(value: Any) -> Any:
    """A value as the dump spells it, with an instance's address for its id."""
    match value:
        case runtime.Instance():
            return {"$ref": id(value)}
        case util.NoneValue():
            return None
        case util.Unknown():
            return {"$unknown": True}
        case list():
            return list(map(plain, value))
        case dict():
            return {f"${k}" if k.startswith("$") else k: plain(v) for k, v in value.items()}
    return value


def record(instance: Any) -> dict[str, Any]:
    attributes, relations = {}, {}
    for name in instance.slots.keys() - {"self"}:
        value = instance.slots[name].value
        if not isinstance(instance.type.get_attribute(name), RelationAttribute):
            attributes[name] = plain(value)
        elif isinstance(value, runtime.Instance):
            relations[name] = [id(value)]
        elif isinstance(value, list) and value:
            relations[name] = list(map(id, value))
    return {
        "id": id(instance),
        "type": instance.type.get_full_name(),
        "attributes": attributes,
        "relations": relations,
    }


def write(output: Path, types: Any, root: Any, counts: Counter[str]) -> None:
    variables = root.get_child("__config__").scope.slots
    model = {
        "variables": {name: plain(slot.value) for name, slot in variables.items()},
        "instances": list(map(record, types["std::Entity"].get_all_instances())),
    }
    output.write_text(json.dumps(model))
    print(json.dumps({"version": version("inmanta-core"), **counts}))


def main(output: Path) -> None:
    counts = Counter(wait_cycles=0, candidates=0)
    count_wait_cycle_work(counts)
    do_compile = app.do_compile

    def compile_and_write() -> None:
        types, root = do_compile()
        write(output, types, root, counts)

    app.do_compile = compile_and_write
    sys.argv = ["inmanta", "compile"]
    app.app()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

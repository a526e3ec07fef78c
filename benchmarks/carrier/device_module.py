"""Turns a schema into `.cf` files: a submodule per node, which defines that node's children."""

import json
import textwrap
from pathlib import Path
from string import Template

from benchmarks.carrier.device_schema import SOURCES, Leaf, Node

MODULE = "acme_os"
KEYWORDS = {"index"}

HEADER, ROOT, ENTITY = (
    Template((SOURCES / f"{name}.cf.in").read_text(encoding="utf-8"))
    for name in ("header", "root", "entity")
)


def write(root: Node, model: Path) -> None:
    for node in root.walk():
        if node.children:
            folder = model.joinpath(*map(_identifier, node.path()))
            folder.mkdir(exist_ok=True)
            (folder / "_init.cf").write_text(_submodule(node), encoding="utf-8")


def _submodule(node: Node) -> str:
    imports = [_namespace(node.parent)] if node.parent else []
    imports += [_namespace(child) for child in node.children if child.children]
    header = HEADER.substitute(
        path="/" + "/".join(node.path()),
        imports="".join(f"import {name}\n" for name in imports),
    )
    device = [] if node.parent else [ROOT.template]
    return "\n".join([header, *device, *(_entity(child, node) for child in node.children)])


def _entity(node: Node, parent: Node) -> str:
    is_top = parent.parent is None
    up = "device" if is_top else f"parent_{_identifier(parent.name)}"
    documentation = [node.description, ""]
    documentation += [f":attr {_identifier(leaf.name)}: {leaf.description}" for leaf in node.leaves]
    documentation += [f":rel {_identifier(c.name)}: {c.description}" for c in node.children]
    return ENTITY.substitute(
        typedefs="".join(_typedef(node, leaf) for leaf in node.leaves if leaf.restriction),
        entity=_entity_name(node),
        base="ListEntry" if node.keys else "Container",
        documentation="\n".join(_wrap(paragraph) for paragraph in documentation),
        tag=node.name,
        xmlns=f"urn:example:acme-os:{node.path()[0]}",
        attributes="".join(f"    {line}\n" for line in _attributes(node)),
        parent=f"{_namespace(parent.parent or parent)}::{_entity_name(parent)}",
        down=_identifier(node.name),
        arity="0:" if node.keys else "0:1",
        up=up,
        identity=", ".join([up, *map(_identifier, node.keys)]),
        above="null" if is_top else f"self.{up}",
    )


def _attributes(node: Node) -> list[str]:
    lines = [f"string[] _keys = {json.dumps([_identifier(key) for key in node.keys])}"]
    for leaf in node.leaves:
        name = _identifier(leaf.name)
        kind = _typedef_name(node, leaf) if leaf.restriction else leaf.type
        if leaf.name in node.keys:
            lines.append(f"{kind} {name}")
        else:
            lines.append(f"{kind}{'[]' * leaf.is_list}? {name} = null")
        if leaf.name in KEYWORDS:
            lines.append(f'string _{name}__tag = "{leaf.name}"')
        if leaf.device_default is not None:
            lines.append(f'string _{name}__default = "{leaf.device_default}"')
    return lines if node.keys else lines[1:]


def _typedef(node: Node, leaf: Leaf) -> str:
    if leaf.type == "range":
        low, high = leaf.restriction
        definition = f"int matching self >= {low} and self <= {high}"
    elif leaf.type == "enum":
        definition = f"string matching self in {json.dumps(leaf.restriction)}"
    else:
        pattern = leaf.restriction[0].replace("/", r"\/")
        definition = f"string matching /^{pattern}$/"
    return f"typedef {_typedef_name(node, leaf)} as {definition}\n"


def _wrap(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, initial_indent="    ", subsequent_indent="        ")


def _identifier(name: str) -> str:
    return f"x_{name}" if name in KEYWORDS else name.replace("-", "_")


def _typedef_name(node: Node, leaf: Leaf) -> str:
    return f"{_identifier(node.name)}__{_identifier(leaf.name)}_t"


def _entity_name(node: Node) -> str:
    return node.name.title().replace("-", "")


def _namespace(node: Node) -> str:
    return "::".join([MODULE, *map(_identifier, node.path())])

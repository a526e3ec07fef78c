"""Postponed imports stay postponed in a compile, and work when they are needed after all."""

import ast
import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from conftest import ENVIRONMENT, run
from floe_inmanta.core import deferrable

START = """
import sys
from floe_inmanta import startup
with startup.importing_core():
    import floe_inmanta.compile_command
"""
HEAVY = ["asyncpg.protocol", "graphql", "jwt.api_jwk", "ply.yacc", "requests", "sqlalchemy"]


def test_published_modules_need_no_server_code(make_project):
    modules = ["config", "exec", "files::json", "fs", "podman"]
    imports = "".join(f"import {name}\n" for name in modules)
    loaded = f"[name for name in {HEAVY} if name in __import__('sys').modules]"
    project = make_project(f'{imports}std::print(std::count(probe::evaluate("{loaded}")))')
    assert run("floe", "compile", "-e", ENVIRONMENT, cwd=project).stdout == "0\n"


USES = {
    "subclass": """
from inmanta.protocol.endpoints import SyncClient
class Mine(SyncClient): pass
assert isinstance(Mine("compiler"), SyncClient) and issubclass(Mine, SyncClient)
assert Mine("compiler").get_file
""",
    "database": """
from inmanta.data import Environment, LogLine
assert LogLine.log(20, "a").msg == "a"
""",
    "protocol internals": """
from inmanta.protocol.common import json_encode
assert json_encode({"a": 1}) == '{"a": 1}'
import inmanta.protocol
assert inmanta.protocol.Client("compiler").get_file
""",
    "libraries": """
import asyncpg, click, jsonpath_ng, ruamel.yaml
from ruamel.yaml.comments import CommentedMap
assert type(ruamel.yaml.YAML().load("a: 1")) is CommentedMap
assert isinstance(asyncpg.Connection, type) and isinstance(click.Group, type)
assert jsonpath_ng.parse("a").find({"a": 1})[0].value == 1
""",
    "real classes": """
import inmanta.agent.handler, inmanta.module, inmanta.protocol
from inmanta.protocol import Client, Result, SyncClient
for kind in (Client, Result, SyncClient, inmanta.agent.handler.Result, inmanta.module.CommentedMap):
    assert isinstance(kind, type) and not isinstance(1, kind | None)
match SyncClient("compiler"):
    case SyncClient(name=name): pass
assert name == "compiler" and "encode_token" in dir(inmanta.protocol)
""",
    "threads": """
import concurrent.futures, importlib
names = [("data", "Environment"), ("protocol", "Client"), ("protocol.methods_v2", "health")] * 4
def find(name): return getattr(importlib.import_module("inmanta." + name[0]), name[1]).__name__
found = concurrent.futures.ThreadPoolExecutor(12).map(find, names)
assert list(found) == [name for _, name in names]
""",
    "tokens": """
from inmanta.config import Config
for key, value in dict(algorithm="HS256", sign="true", client_types="api", key="a" * 43).items():
    Config.set("auth_jwt_default", key, value)
from inmanta.protocol import decode_token, encode_token
assert decode_token(encode_token(["api"]))[0]["urn:inmanta:ct"] == ["api"]
""",
    "every method of the client": """
from inmanta.protocol.common import MethodProperties
assert {"get_file", "put_partial"} <= MethodProperties.methods.keys()
""",
    "names from elsewhere": """
from inmanta.data.model import BaseModel, ResourceIdStr
import inmanta.data.model as model
assert model.PipConfig and (BaseModel, ResourceIdStr) == (model.BaseModel, model.ResourceIdStr)
""",
    "tasks": """
import asyncio, logging, inmanta.util
async def main():
    task = inmanta.util.TaskHandler().add_background_task(asyncio.sleep(9))
    task.cancel()
    await asyncio.wait([task])
    return logging.makeLogRecord({}).taskName
loop = asyncio.new_event_loop()
assert loop.run_until_complete(loop.create_task(main(), name="mine")) == "mine"
assert vars(inmanta.util)["CancelledError"] is asyncio.CancelledError
""",
    "everything": "import inmanta.app, inmanta.agent; assert inmanta.agent.Agent",
}


@pytest.mark.parametrize("code", USES.values(), ids=USES)
def test_a_plugin_can_use(tmp_path, code):
    as_plugin = f"exec({code!r}, {{'__name__': 'inmanta_plugins.mine'}})"
    run("python", "-c", START + as_plugin, cwd=tmp_path)


def test_any_waiting_module_can_be_the_first_to_run(tmp_path):
    program = """
import importlib, os
from floe_inmanta.core import deferrable
for name in sorted({*deferrable.MODULES, *deferrable.INDEPENDENT}):
    if not name.startswith("inmanta."):
        continue
    if os.fork() == 0:
        try:
            dir(importlib.import_module(name))
            print("ran", flush=True)
        except Exception as error:
            print(name, error, flush=True)
        os._exit(0)
    os.wait()
"""
    lines = run("python", "-c", START + program, cwd=tmp_path).stdout.splitlines()
    assert set(lines) == {"ran"}


def uses_of(name, tree):
    """The nodes around each use of a global, but for annotations."""
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if hasattr(node, field):
                setattr(node, field, None)
    return [
        (parent, child)
        for parent in ast.walk(tree)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.Name) and child.id == name
    ]


def suits_a_stand_in(parent, use):
    match parent:
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass" | "cast")):
            return True
        case ast.Call():
            return parent.func is use
        case ast.Attribute():
            return isinstance(parent.ctx, ast.Load) and not parent.attr.startswith("_")
    return isinstance(parent, ast.ClassDef | ast.Subscript)


def test_inmanta_core_uses_no_stand_in_as_a_value():
    root = Path(find_spec("inmanta").origin).parent
    program = "import sys, inmanta.app; print(*sys.modules)"
    checked, faults = 0, []
    for module in run("python", "-c", START + program, cwd=root.parent).stdout.split():
        path = root.parent / module.replace(".", "/")
        path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if not deferrable.takes_stand_ins(module) or not path.exists():
            continue
        tree = ast.parse(path.read_text())
        for statement in [node for node in tree.body if isinstance(node, ast.ImportFrom)]:
            for alias in statement.names:
                if alias.name in deferrable.MODULES.get(statement.module, ()):
                    uses = uses_of(alias.name, tree)
                    if alias.name == "CancelledError":  # Only a loop raises it, so asyncio has run.
                        continue
                    checked += len(uses)
                    if alias.asname or not all(suits_a_stand_in(*use) for use in uses):
                        faults.append((module, alias.name))
    assert checked > 10
    assert faults == []


def test_the_table_has_each_package_that_inmanta_core_imports(tmp_path):
    program = "import json, sys, inmanta.app; print(json.dumps(list(sys.modules)))"
    imported = json.loads(run("python", "-c", program, cwd=tmp_path).stdout)
    packages = {name.partition(".")[0] for name in imported if "." in name}
    # These import all of their submodules themselves, or are no packages.
    whole = {"_openssl", "collections", "json", "os", "pathlib", "re", "six"}
    assert packages - whole - deferrable.PACKAGES == set()

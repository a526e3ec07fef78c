"""Postponed imports stay postponed in a compile, and work when they are needed after all."""

import pytest

from conftest import ENVIRONMENT, run

START = """
import sys
from floe_inmanta import startup
with startup.importing_core():
    import floe_inmanta.compile_command
"""
HEAVY = ["asyncpg.protocol", "graphql", "inmanta.protocol.methods_v2", "ply.yacc", "sqlalchemy"]


def test_published_modules_need_no_server_code(make_project):
    modules = ["config", "exec", "files::json", "fs", "graph", "podman"]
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
    "everything": "import inmanta.app, inmanta.agent; assert inmanta.agent.Agent",
}


@pytest.mark.parametrize("code", USES.values(), ids=USES)
def test_a_plugin_can_use(tmp_path, code):
    as_plugin = f"exec({code!r}, {{'__name__': 'inmanta_plugins.mine'}})"
    run("python", "-c", START + as_plugin, cwd=tmp_path)

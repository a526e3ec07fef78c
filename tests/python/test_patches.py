"""The table of patches is whole, and a compile says which of them are off."""

import shutil
import sysconfig
from pathlib import Path

import pytest

from conftest import run
from floe_inmanta.core import patches

SITE = Path(sysconfig.get_path("purelib"))
NEEDED = {name for patch in patches.TABLE if patch.gain is None for name in patch.replaces}
# It runs in a plugin, and names each function in another package that is floe's.
SURVEY = """
import types

def is_floes(value):
    value = value.__func__ if type(value) in (classmethod, staticmethod) else value
    if type(value) is types.FunctionType:
        return "floe_inmanta" in value.__code__.co_filename
    return type(value).__name__ == "Shortcut"

@plugin
def survey(after: object) -> None:
    for home, module in list(sys.modules.items()):
        if home.startswith(("floe_inmanta", "__main__")) or type(module) is not types.ModuleType:
            continue
        for name, value in list(vars(module).items()):
            members = {name: value}
            if issubclass(type(value), type) and vars(value).get("__module__") == home:
                members = {f"{name}.{member}": inner for member, inner in vars(value).items()}
            for member in (member for member in members if is_floes(members[member])):
                print(f"patched {home}.{member}")
"""
MODEL = """
node = probe::Node(name="a")
greeting = "hello"
probe::survey(std::template("probe/node.j2"))
"""


def patched_names(done):
    return {line.split()[1] for line in done.stdout.splitlines() if line.startswith("patched ")}


def test_each_patch_has_a_row(make_project):
    done = run("inmanta", "compile", cwd=make_project(MODEL, SURVEY), FLOE_COMPILER="1")
    in_table = {name for patch in patches.TABLE for name in patch.replaces}
    assert len(patched_names(done)) > 20
    assert patched_names(done) - {"inmanta.app.do_compile"} <= in_table  # That is an import.


def test_each_patch_under_pytest_has_a_row(make_project):
    project = make_project(MODEL, SURVEY)
    (project / "test_it.py").write_text(
        "from inmanta import compiler, module\n"
        "def test_it():\n"
        "    module.Project.set(module.Project('.'))\n"
        "    compiler.do_compile()\n"
    )
    patched = patched_names(run("pytest", "--floe", "-s", cwd=project))
    assert {"inmanta.module.Project.load", "inmanta.export.Exporter.run"} <= patched
    in_table = {name for patch in patches.TABLE for name in patch.replaces}
    assert patched - {"inmanta.app.do_compile"} <= in_table


def test_without_shortcuts_only_the_needed_patches_are_made(make_project):
    project = make_project(MODEL, SURVEY)
    done = run("floe", "compile", "-vv", cwd=project, FLOE_SHORTCUTS="0")
    assert patched_names(done) <= NEEDED
    assert "template-cache" in done.stderr


def test_a_changed_source_is_named(make_project, tmp_path):
    copy = shutil.copytree(SITE / "inmanta", tmp_path / "site/inmanta")
    with (copy / "execute/proxy.py").open("a") as source:
        source.write("# A comment.\n")
    project = make_project(MODEL, SURVEY)
    for command in (["floe", "compile"], ["inmanta", "export", "-j", "out.json"]):
        done = run(*command, cwd=project, FLOE_COMPILER="1", PYTHONPATH=str(copy.parent))
        (line,) = [line for line in (done.stdout + done.stderr).splitlines() if "are off" in line]
        assert "proxies, calls, template-proxies" in line
        assert "inmanta.execute.proxy" in line
        assert {name for name in patched_names(done) if "Proxy" in name} <= NEEDED


@pytest.mark.parametrize("patch", ["", "DynamicProxy.extra = 1"])
def test_a_patch_of_a_module_is_named(make_project, patch):
    project = make_project("", f"from inmanta.execute.proxy import DynamicProxy\n{patch}")
    said = run("floe", "compile", "-vv", cwd=project).stderr
    assert ("are off: proxies (a module has patched" in said) == bool(patch)
    assert ("are off" in said) == bool(patch)

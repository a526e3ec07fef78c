"""From its second run on, a command does without inmanta-core's project, and that does not show."""

import shutil

import pytest

from conftest import run

PLUGINS = '''
from inmanta.plugins import plugin

@plugin
def waiting() -> str:
    """By eval, which floe does not read."""
    kinds = eval("{n: type(m).__name__ for n, m in __import__('sys')" + ".modules.items()}")
    names = ("asyncio", "inmanta.data.model", "inmanta.module", "inmanta.protocol.common")
    return " ".join(name for name in names if kinds.get(name, "_Deferred").startswith("_Deferred"))
'''
FOLDERS = """
from inmanta.module import Project
from inmanta.plugins import plugin

@plugin
def folders() -> str:
    modules = Project.get().modules
    return Project.get().project_path + modules["m"].path
"""
WHOLE = """
import os
import inmanta.module
from inmanta.plugins import Context, plugin

@plugin
def project(context: Context) -> str:
    os.chdir("/")
    found = inmanta.module.Project.get()
    modules = {name: (type(m).__name__, m.path, m.version) for name, m in found.modules.items()}
    is_root = found.get_root_namespace() is context.get_compiler().get_ns()
    return repr((type(found), found.project_path, found.loaded, found.name, modules, is_root))
"""
FILES = {
    "project.yml": "name: test\nmodulepath: libs\n",
    "libs/m/module.yml": "name: m\nversion: 1.0.0\nlicense: MIT\n",
    "libs/m/model/_init.cf": "",
    "libs/m/plugins/__init__.py": PLUGINS,
    "libs/m/plugins/folders.py": FOLDERS,
    "libs/m/plugins/whole.py": WHOLE,
    "libs/m/model/folders.cf": "",
    "libs/m/model/whole.cf": "",
    "libs/m/templates/a.j2": "{{ 1 + 1 }}",
}
COMMANDS = {"compile": ["compile"], "export": ["export", "-j", "/dev/null"]}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run_twice(folder, model, *command, status=0):
    (folder / "main.cf").write_text(f"import m\nimport m::folders\nimport m::whole\n{model}\n")
    return [run("floe", *(command or ["compile"]), cwd=folder, status=status) for _ in range(2)]


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_the_second_run_imports_less(folder, command):
    model = 'text = std::template("m/a.j2")\nstd::print(f"{text} " + m::waiting())'
    first, second = run_twice(folder, f"std::print(m::folders::folders())\n{model}", *command)
    assert f".{folder}/libs/m\n" in first.stdout
    assert "2 asyncio inmanta.protocol.common\n" in first.stdout
    waiting = "2 asyncio inmanta.data.model inmanta.module inmanta.protocol.common\n"
    assert second.stdout == first.stdout.replace("2 asyncio inmanta.protocol.common\n", waiting)
    assert ("not version controlled" in second.stdout) == (command[0] == "export")


def test_a_plugin_gets_the_project_of_inmanta_core(folder):
    first, second = run_twice(folder, "std::print(m::whole::project())")
    assert first.stdout == second.stdout
    assert first.stdout.startswith("(<class 'inmanta.module.Project'>, '.', True, 'test', {")
    assert f"'m': ('ModuleV1', '{folder}/libs/m', <Version('1.0.0')>)" in first.stdout
    assert first.stdout.endswith("True)\n")


@pytest.mark.parametrize("file", ["project.yml", "libs/m/module.yml"])
def test_edited_metadata_is_checked_again(folder, file):
    run_twice(folder, "")
    (folder / file).write_text(FILES[file] + "freeze_operator: never\n")
    for done in run_twice(folder, "", status=1):
        assert "error" in done.stderr


def test_a_new_python_file_is_loaded_and_its_error_is_told_alike(folder):
    run_twice(folder, "")
    (folder / "libs/m/plugins/more.py").write_text("\nraise ValueError('no')\n")
    first, second = run_twice(folder, "", status=1)
    assert "more.py:2" in first.stderr
    assert second.stderr == first.stderr


def test_a_warning_about_the_metadata_comes_each_time(folder):
    (folder / "project.yml").write_text(FILES["project.yml"] + "pip:\n  indx: a\n")
    for done in run_twice(folder, "", *COMMANDS["export"]):
        assert "pip.indx" in done.stdout + done.stderr


def test_a_later_module_may_inspect_the_imports(folder):
    (folder / "libs/m/plugins/__init__.py").write_text("from inmanta.module import ModuleV1\n")
    (folder / "libs/m/plugins/more.py").write_text("import sys\nprint('requests' in sys.modules)\n")
    for done in run_twice(folder, "std::print(m::folders::folders())"):
        assert done.stdout == f"True\n.{folder}/libs/m\n"


def test_a_module_that_takes_the_place_of_another_is_loaded(folder):
    (folder / "project.yml").write_text("name: test\nmodulepath: [first, libs]\n")
    model = "std::print(m::folders::folders())"
    run_twice(folder, model)

    shutil.copytree(folder / "libs", folder / "first")
    for done in run_twice(folder, model):
        assert done.stdout == f".{folder}/first/m\n"

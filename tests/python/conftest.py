"""These tests run in an environment that has the wheel and requirements.txt: see run.sh."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ENVIRONMENT = "0c111d30-feaf-4f5b-b2d6-83d589480a4a"
collect_ignore = ["orchestrator", "probe", "projects"]

# Reading `a.children` as complete adds to `b.children`, which floe has frozen first.
NEEDS_A_RESTART = """
b = probe::Node(name="b")
a = probe::Node(name="a")
size = std::count(b.children)
if std::count(a.children) == 0:
    probe::Node(name="c", parent=b)
end
"""


@pytest.fixture
def make_project(tmp_path):
    """Writes a project that has the module `probe`. The model starts on line 2."""

    def make(model, more_code=""):
        folder = tmp_path / "project"
        shutil.copytree(HERE / "probe", folder / "libs/probe", dirs_exist_ok=True)
        (folder / "project.yml").write_text("name: test\nmodulepath: libs\n")
        (folder / "main.cf").write_text(f"import probe\n{model}\n")
        with (folder / "libs/probe/plugins/__init__.py").open("a") as plugins:
            plugins.write(textwrap.dedent(more_code))
        return folder

    return make


@pytest.fixture
def printed(make_project):
    """The lines that a model prints. A template `NAME` is `std::template("/NAME")`."""

    def compile_model(model, code="", compiler="floe", **templates):
        folder = make_project(model, code)
        (folder / "templates").mkdir(exist_ok=True)
        for name, text in templates.items():
            (folder / "templates" / name).write_text(text)
        lines = run(compiler, "compile", cwd=folder).stdout.splitlines()
        return [line for line in lines if not re.match(r"compiler +WARNING ", line)]

    return compile_model


@pytest.fixture
def copy_project(tmp_path):
    return lambda name: shutil.copytree(HERE / "projects" / name, tmp_path / name)


def run(program, *arguments, cwd, status=0, typed="", **environment):
    """Runs a command of this environment, which is not activated."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "CONDA_PREFIX")}
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    done = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | environment,
        input=typed,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture
def compile_twice(make_project, monkeypatch, tmp_path):
    """Gives what inmanta-core and then floe make of a model, each as `pytest --floe` loads it."""
    from inmanta import compiler

    from floe_inmanta import compiler_hook
    from floe_inmanta.core import hooks
    from observe import compile_in

    monkeypatch.chdir(tmp_path)

    def compile_model(model, files=(), **project):
        folder = make_project(model)
        for name, text in dict(files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        yield compile_in(folder, compiler.do_compile, **project)
        with pytest.MonkeyPatch.context() as patch:
            hooks.replace_loading(patch, compiler_hook.load)
            yield compile_in(folder, compiler_hook.do_compile, **project)

    return compile_model

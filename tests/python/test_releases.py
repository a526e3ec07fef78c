"""What floe does beside a release of inmanta-core that it does not know, and under pytest."""

import hashlib
import re
import shutil
import sysconfig
from pathlib import Path

import pytest

from conftest import NEEDS_A_RESTART, run

SITE = Path(sysconfig.get_path("purelib"))
UNKNOWN = "here it is at 99.0.0"
TEST = """
from inmanta import module
from conftest import do_compile

def test_compiles():
    module.Project.set(module.Project("."))
    do_compile()
"""


@pytest.fixture(scope="module")
def future(tmp_path_factory):
    site = tmp_path_factory.mktemp("future")
    copy = shutil.copytree(SITE / "inmanta", site / "inmanta") / "__init__.py"
    copy.write_text(re.sub('__version__ = ".*"', '__version__ = "99.0.0"', copy.read_text()))
    return {"PYTHONPATH": str(site)}


@pytest.fixture
def tested(make_project):
    def make(model):
        project = make_project(model)
        (project / "conftest.py").write_text("from inmanta.compiler import do_compile\n")
        (project / "test_it.py").write_text(TEST)
        return project

    return make


@pytest.mark.parametrize(
    ("command", "status"),
    [("floe compile", 1), ("floe export -j out.json", 1), ("pytest --floe", 4)],
)
def test_floes_own_commands_refuse(tested, future, command, status):
    assert UNKNOWN in run(*command.split(), cwd=tested(""), status=status, **future).stderr


@pytest.mark.parametrize("daemon", ["0", "1"])
@pytest.mark.parametrize("command", ["inmanta compile", "inmanta export -j out.json", "pytest -q"])
def test_the_variable_falls_back_with_one_line(tested, future, command, daemon):
    project = tested("std::print(42)")
    done = run(*command.split(), cwd=project, FLOE_COMPILER="1", FLOE_DAEMON=daemon, **future)
    (line,) = [line for line in (done.stdout + done.stderr).splitlines() if "floe " in line]
    assert "inmanta-core's own compiler" in line
    assert UNKNOWN in line


def test_check_works(make_project, future):
    done = run("floe", "check", cwd=make_project("probe::Nope()"), status=1, **future)
    assert "Nope" in done.stdout + done.stderr
    assert UNKNOWN not in done.stderr


@pytest.mark.parametrize(("flags", "variable"), [(["--floe"], "0"), ([], "1")])
def test_a_compiler_that_was_imported_by_name_is_floe(tested, flags, variable):
    project = tested(NEEDS_A_RESTART)  # inmanta-core fails on it.
    strict = ["-W", "error::pytest.PytestWarning"]
    assert "1 passed" in run("pytest", *flags, *strict, cwd=project, FLOE_COMPILER=variable).stdout


def test_std_uses_what_a_test_mocks(tested):
    calls = '[std::timestamp(), std::get_env("A"), std::unique_file("", "", "")]'
    project = tested(f'std::assert({calls} == [7, "mocked", "{hashlib.sha1().hexdigest()}"])')
    with (project / "conftest.py").open("a") as conftest:
        conftest.write("""
import hashlib, pytest

@pytest.fixture(autouse=True)
def mocks(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 7.0)
    monkeypatch.setattr("os.getenv", {"A": "mocked"}.get)
    monkeypatch.setattr("hashlib.md5", hashlib.sha1)
""")
    assert "1 passed" in run("pytest", "--floe", cwd=project).stdout

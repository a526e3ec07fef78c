"""Every way to start a compile gives the same answer."""

import json
import re
import shutil
import sysconfig
from pathlib import Path

import pytest

from conftest import NEEDS_A_RESTART, run

SITE = Path(sysconfig.get_path("purelib"))
ROUTES = {
    "floe compile": (["floe", "compile"], {}),
    "floe export": (["floe", "export", "-j", "out.json"], {}),
    "inmanta compile": (["inmanta", "compile"], {"FLOE_COMPILER": "true"}),
}
on_each_route = pytest.mark.parametrize(("command", "switch"), ROUTES.values(), ids=ROUTES)


@pytest.fixture
def plain(tmp_path):
    """A project with no module of its own."""

    def make(model):
        (tmp_path / "project.yml").write_text("name: plain\nmodulepath: libs\n")
        (tmp_path / "main.cf").write_text(model)
        return tmp_path

    return make


def install_module(site, name, model):
    package = site / "inmanta_plugins" / name
    (package / "model").mkdir(parents=True)
    (package / "model/_init.cf").write_text(model)
    (package / "__init__.py").touch()
    metadata = f"name = inmanta-module-{name}\nversion = 1.0\nlicense = x\n"
    (package / "setup.cfg").write_text(f"[metadata]\n{metadata}")
    record = site / f"inmanta_module_{name}-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: inmanta-module-{name}\nVersion: 1.0\n")


@on_each_route
def test_a_changed_std_answers_for_itself(plain, tmp_path, command, switch):
    fork = shutil.copytree(SITE / "inmanta_plugins/std", tmp_path / "site/inmanta_plugins/std")
    with (fork / "__init__.py").open("a") as code:
        code.write("\n@plugin\ndef upper(text: str) -> str:\n    return 'forked'\n")
    project = plain('std::print(std::upper("a"))')
    done = run(*command, cwd=project, PYTHONPATH=str(tmp_path / "site"), **switch)
    assert "forked" in done.stdout.splitlines()


def test_a_doubtful_call_reaches_python_without_any_other_module(plain):
    project = plain('std::print(std::validate_type("pydantic.HttpUrl", "http://xn--a.example"))')
    assert run("floe", "compile", cwd=project).stdout == "False\n"


@on_each_route
def test_a_module_on_pythons_path_is_found_from_a_subfolder(plain, tmp_path, command, switch):
    install_module(tmp_path / "site", "extra", "answer = 42")
    deep = plain("import extra\nstd::print(extra::answer)") / "a/b"
    deep.mkdir(parents=True)
    done = run(*command, cwd=deep, PYTHONPATH=str(tmp_path / "site"), **switch)
    assert "42" in done.stdout.splitlines()


def test_an_orchestrators_nested_environment_comes_first(plain, tmp_path):
    nested = tmp_path / "nested"
    run("python", "-m", "venv", "--without-pip", nested, cwd=tmp_path)
    (site,) = nested.glob("lib/*/site-packages")
    (site / "inherit.pth").write_text(f"import site; site.addsitedir({str(SITE)!r})\n")
    install_module(site, "extra", "answer = 42")
    project = plain("import extra\nstd::print(extra::answer)")
    assert run("floe", "compile", cwd=project, VIRTUAL_ENV=str(nested)).stdout == "42\n"


@pytest.mark.parametrize("model", ['probe::refuse("no")', "probe::crash()", "x = y", "x = = 1"])
def test_compile_data_is_the_same(make_project, model):
    project, found = make_project(model), []
    for command, switch in ROUTES.values():
        run(*command, "--export-compile-data", cwd=project, status=1, **switch)
        found.append(json.loads((project / "compile_data.json").read_text()))
        (project / "compile_data.json").unlink()
    assert len(found[0]["errors"]) == 1
    assert found == [found[0]] * len(ROUTES)


def test_compile_data_reaches_a_file_that_the_server_has_open(plain, tmp_path):
    with (tmp_path / "data.json").open("w+") as held:
        flags = ["--export-compile-data", "--export-compile-data-file", held.name]
        run("inmanta", "export", *flags, cwd=plain("x = y"), status=1, FLOE_COMPILER="1")
        assert json.load(held)["errors"][0]["type"] == "inmanta.ast.NotFoundException"


def test_a_wrong_switch_fails_only_a_compile(plain):
    project = plain("")
    assert (
        run("python", "-c", "import inmanta.compiler", cwd=project, FLOE_COMPILER="ja").stderr == ""
    )
    done = run("inmanta", "compile", cwd=project, status=1, FLOE_COMPILER="ja")
    assert "FLOE_COMPILER is `ja`" in done.stderr


@pytest.mark.parametrize("value", ["", "0", "false"])
def test_the_switch_can_be_off(plain, value):
    check = "import sys; assert 'floe_inmanta' not in sys.modules"
    run("python", "-c", check, cwd=plain(""), FLOE_COMPILER=value)


def test_a_servers_report_says_that_floe_ran(make_project):
    as_server = ["-m", "inmanta.app", "-vvv", "export", "-X", "-j", "out.json"]
    done = run("python", *as_server, cwd=make_project(NEEDS_A_RESTART), FLOE_COMPILER="1")
    assert re.search(r"floe [\d.]+ in [\d.]+ s, with 1 restart", done.stdout + done.stderr)


def test_statistics_and_profile_come_with_an_export(make_project):
    project = make_project("probe::old()")
    by_flag = run("floe", "export", "--stats", "-j", "out.json", "--profile", cwd=project)
    by_variable = run(
        "inmanta", "compile", cwd=project, FLOE_COMPILER="1", FLOE_FLAGS="--stats --profile"
    )
    for done in (by_flag, by_variable):
        assert "restarts" in done.stderr
        assert re.search(r"\d +probe::old", done.stderr)

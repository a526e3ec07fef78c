"""Through the wheel, no password is lost or shown."""

import importlib.util
import resource
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from conftest import run

SECRET = "Tr0ub4dor-3"
STORED = "".join(f"host{n}=aaaaaaaaaaaaaaaaaaaa\n" for n in range(200))
PASSWORDS = "data/std/passwordfile.txt"
CODE = """
import os, warnings
from inmanta.resources import Resource, resource
from inmanta_plugins import std

@plugin
def refuse(text: "string") -> "string":
    raise ValueError(f"no use for {text}") from KeyError(text)

@plugin
def log_in() -> "string":
    api_token = os.environ["PIN"]
    return int(api_token)

@plugin
def setting() -> "string":
    return os.environ["DB_PASSWORD"]

@plugin
def grumble(text: "string") -> "string":
    warnings.warn(f"{text} is weak")
    return text

@plugin
def make_password(name: "string") -> "string":
    class Context:
        def get_data_dir(self):
            os.makedirs("data/std", exist_ok=True)
            return "data/std"
    return std.generate_password(Context(), name)

@resource("__config__::Account", agent="name", id_attribute="name")
class Account(Resource):
    fields = ("name", "url")

    @staticmethod
    def get_url(_, account):
        return int(account.url) if account.name == "broken" else account.url
"""
ACCOUNT = """
entity Account:
    string name
    string url
end
implement Account using std::none
"""
COMPILE = ("floe", "compile", "-X", "--export-compile-data")
EXPORTS = [
    ("floe", "export", "-X", "-j", "out.json", "--export-compile-data"),
    ("python", "-m", "inmanta.app", "-vvv", "export", "-X", "-j", "out.json"),
]


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def shown_by(command, project, status):
    done = run(*command, cwd=project, status=status, PIN=SECRET, FLOE_COMPILER="1")
    data = project / "compile_data.json"
    return done.stdout + done.stderr + (data.read_text() if data.exists() else "")


@pytest.mark.parametrize("command", [COMPILE, *EXPORTS])
@pytest.mark.parametrize(
    "model", ['password = std::get_env("PIN")\nprobe::refuse(password)', "probe::log_in()"]
)
def test_the_error_of_a_plugin_is_masked(make_project, command, model):
    shown = shown_by(command, make_project(model, CODE), status=1)
    assert "<secret>" in shown and SECRET not in shown


@pytest.mark.parametrize("command", [COMPILE, *EXPORTS])
def test_the_warning_of_a_plugin_is_masked(make_project, command):
    project = make_project('token = std::get_env("PIN")\nprobe::grumble(token)', CODE)
    shown = shown_by(command, project, status=0)
    assert "<secret> is weak" in shown and SECRET not in shown


@pytest.mark.parametrize("command", EXPORTS)
def test_the_error_of_an_export_is_masked(make_project, command):
    model = ACCOUNT + 'token = std::get_env("PIN")\nAccount(name="broken", url="x:{{token}}")'
    shown = shown_by(command, make_project(model, CODE), status=1)
    assert "x:<secret>" in shown and SECRET not in shown


@pytest.mark.parametrize("command", EXPORTS)
def test_only_a_new_export_that_holds_a_secret_is_private(make_project, command):
    for url, is_private in [("x:{{key}}", True), ("x", False)]:
        model = ACCOUNT + f'key = std::generate_password("db")\nAccount(name="a", url="{url}")'
        project = make_project(model, CODE)
        shown_by(command, project, status=0)
        public = mode_of(project / "main.cf")
        assert mode_of(project / "out.json") == (0o600 if is_private else public)
        (project / "out.json").unlink()


def test_a_variable_of_the_environment_that_only_a_plugin_names_is_a_secret(make_project):
    project = make_project(ACCOUNT + 'Account(name="a", url=probe::setting())', CODE)
    run(*EXPORTS[0], cwd=project, DB_PASSWORD=SECRET)
    assert mode_of(project / "out.json") == 0o600

    project = make_project("probe::refuse(probe::setting())", CODE)
    shown = run(*COMPILE, cwd=project, status=1, DB_PASSWORD=SECRET).stderr
    assert "no use for <secret>" in shown and SECRET not in shown


def test_an_export_reaches_a_file_that_its_caller_holds_open(make_project):
    with tempfile.NamedTemporaryFile() as held:
        run("floe", "export", "-j", held.name, cwd=make_project(""))
        assert held.read() == b"[]"


@pytest.fixture(params=["native", "a plugin", "another std"])
def password_project(request, make_project, monkeypatch, tmp_path):
    """Makes a password in one of the ways that there are."""
    if request.param == "a plugin":
        return make_project('probe::make_password("new")', CODE)
    if request.param == "another std":
        installed = Path(importlib.util.find_spec("inmanta_plugins.std").origin).parent
        copy = shutil.copytree(installed, tmp_path / "path/inmanta_plugins/std")
        with (copy / "__init__.py").open("a") as code:
            code.write("\nCHANGED = True\n")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "path"))
    return make_project('std::generate_password("new")')


def test_stored_passwords_survive_a_full_disk(password_project):
    file = password_project / PASSWORDS
    run("floe", "compile", cwd=password_project)
    assert file.read_text().startswith("new=") and mode_of(file) == 0o600

    file.write_text(STORED)
    done = subprocess.run(
        [Path(sys.executable).with_name("floe"), "export", "-j", "out.json"],
        cwd=password_project,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 1 and file.read_text() == STORED


def test_an_id_with_a_line_break_does_not_spoil_the_file(password_project):
    source = password_project / "main.cf"
    source.write_text(source.read_text().replace("new", r"new\nline"))
    assert "line break" in run("floe", "compile", cwd=password_project, status=1).stderr
    assert not (password_project / PASSWORDS).exists()


def test_watch_tells_a_save_from_what_a_plugin_writes(make_project):
    code = """
    import sys

    @plugin
    def inventory() -> "string":
        text = open("inventory.txt").read()
        with open("calls.log", "a") as log:
            log.write(text)
        sys.stdin.readline()
        return text
    """
    project = make_project("std::print(probe::inventory())", code)
    (project / "inventory.txt").write_text("1")
    command = [Path(sys.executable).with_name("floe"), "compile", "--watch"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=project, text=True, bufsize=1, **pipes) as watch:

        def finish_compile():
            watch.stdin.write("\n")
            return next(line for line in watch.stdout if line.strip().isdigit())

        try:
            while not (project / "calls.log").exists():
                assert watch.poll() is None
                subprocess.run(["sleep", "0.05"], check=True)
            (project / "inventory.txt").write_text("2")
            assert [finish_compile(), finish_compile()] == ["1\n", "2\n"]
            subprocess.run(["sleep", "1.5"], check=True)
            (project / "inventory.txt").write_text("3")
            assert finish_compile() == "3\n"
        finally:
            watch.terminate()

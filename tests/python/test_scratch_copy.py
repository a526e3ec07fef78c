"""The commands that only ask leave the project as it was, whatever its plugins do."""

import json
import os
import sqlite3
from contextlib import closing

import pytest

from conftest import run
from test_diff_layouts import commit, contents, write

WRITER = """
@plugin
def scribble(project: str) -> int:
    import contextlib, os, pathlib, shutil, sqlite3, subprocess, tarfile

    names = ["large", "linked", "../beside", f"{project}/absolute", "crowded/150", "by-program"]
    for name in names[:-1]:
        with open(name, "a") as file:
            file.write("x")
    with contextlib.closing(sqlite3.connect("crowded/ledger.db")) as database, database:
        rows = database.execute("insert into ledger values (1)").lastrowid
    with tarfile.open(f"{project}/archive.tar", "w"):
        pass
    os.rename("crowded", "moved")
    shutil.rmtree(f"{project}/gone")
    assert not os.path.exists("gone") and len(list(pathlib.Path("moved").rglob("*"))) == 301
    os.rename("moved", "crowded")
    subprocess.run(f"printf x >> by-program; rm {project}/victim", shell=True, check=True)
    return rows + sum(map(os.path.getsize, names)) % 1000
"""


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["diff", ".", "."], "No changes"),
        (["diff", "--resources", ".", "."], "No changes"),
        (["why", "size"], "size = 7\n"),
        (["check-order", "--seeds", "2"], "The result is the same"),
        (["crosscheck"], "no differences"),
    ],
)
def test_plugins_write_only_to_the_copy(make_project, tmp_path, command, expected):
    model = f'size = probe::scribble("{tmp_path}/project")\nstd::assert(size == 7)'
    project = make_project(model + '\nword = std::generate_password("new")', WRITER)
    crowded = [f"crowded/{number}" for number in range(300)]
    for name in ["large", "../outside", "../beside", "absolute", "gone/a/b", "victim", *crowded]:
        write(project / name, "")
    os.truncate(project / "large", 70_000_000)
    (project / "linked").symlink_to(tmp_path / "outside")
    with closing(sqlite3.connect(project / "crowded/ledger.db")) as database:
        database.execute("create table ledger (number)")
    before = contents(tmp_path)
    done = run("floe", *command, cwd=project)
    assert expected in done.stdout
    assert "warning: the variable" not in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "statement",
    [
        "with io.FileIO(file, 'a') as raw: raw.write(b'x')",
        "os.spawnve(os.P_WAIT, '/bin/cp', ['cp', 'main.cf', file], {})",
        "with get_context('spawn').Pool(1) as pool: pool.apply(shutil.copy, ('main.cf', file))",
        "with get_context('forkserver').Pool(1) as pool: pool.apply(os.truncate, (file, 9))",
    ],
)
def test_other_ways_to_write_keep_to_the_copy(make_project, tmp_path, statement):
    code = f"""
    @plugin
    def scribble(file: str) -> bool:
        import io, os, shutil
        from multiprocessing import get_context
        {statement}
        with open(file, "rb") as reader:
            return isinstance(reader.raw, io.FileIO) and len(reader.read()) > 0
    """
    project = make_project(f'has_grown = probe::scribble("{tmp_path}/project/ledger")', code)
    write(project / "ledger", "")
    before = contents(tmp_path)
    assert "has_grown = true" in run("floe", "why", "has_grown", cwd=project).stdout
    assert contents(tmp_path) == before


@pytest.mark.parametrize("flags", [[], ["--resources"]])
def test_a_path_that_leaves_a_module_leads_to_the_side(make_project, tmp_path, flags):
    model = """
    import std::testing
    std::testing::NullResource(name=std::source("probe/../../../../texts/name"))
    """
    project = make_project(model)
    write(project / "libs/probe/files/unrelated", "")
    for number in range(300):  # More than is copied ahead.
        write(project / f"data/{number // 50}/{number}", "")
    write(tmp_path / "texts/name", "one")
    commit(tmp_path)
    write(tmp_path / "texts/name", "two")
    shown = run("floe", "diff", *flags, cwd=project, status=1).stdout
    assert "one" in shown
    assert "two" in shown


def test_a_pin_counts_under_the_name_of_its_distribution(make_project):
    project = make_project("", "import yaml\nyaml.safe_load('1')\n")
    lock = '[[package]]\nname = "{}"\nversion = "{}"\n'
    write(project / "uv.lock", lock.format("PyYAML", 1) + lock.format("ruff", 1))
    commit(project)
    write(project / "uv.lock", lock.format("PyYAML", 1) + lock.format("ruff", 2))
    run("floe", "diff", cwd=project)
    write(project / "uv.lock", lock.format("PyYAML", 2) + lock.format("ruff", 1))
    assert "`PyYAML==2` in `uv.lock`" in run("floe", "diff", cwd=project, status=2).stderr


def test_the_copy_grows_with_what_is_used_and_not_with_what_lies_beside_it(make_project, tmp_path):
    code = """
    @plugin
    def entries_in_copy() -> int:
        import os
        top = os.getcwd().partition("/files/")[0]
        reader, writer = os.pipe()
        if os.fork() == 0:  # To start a program in any other way would make the copy grow.
            os.dup2(writer, 1)
            os.execve.__wrapped__("/usr/bin/find", ["find", top, "-printf", "x"], {})
        os.close(writer)
        return len(open(reader).read())
    """
    project = make_project("", code)
    commit(tmp_path)
    (project / "main.cf").write_text("import probe\nsize = probe::entries_in_copy()\n")

    def size():
        shown = run("floe", "diff", "--variables", "--format=json", cwd=project, status=1).stdout
        return json.loads(shown)["variables"]["size"]["new"]

    alone = size()
    for number in range(2000):
        write(tmp_path / f"file-{number}", "")
        write(project / f"libs/probe/model/file{number}.cf", "")
    assert 20 < size() < alone + 200


def test_an_installed_copy_of_a_changed_library_is_refused(make_project, tmp_path):
    project = make_project("", "import helper\n")
    write(project / "helper/pyproject.toml", "")
    for folder in (project / "helper/src", tmp_path / "site-packages"):
        write(folder / "helper/__init__.py", "MTU = 1\n")
    commit(project)
    installed = {"cwd": project, "PYTHONPATH": str(tmp_path / "site-packages")}
    write(project / "helper/README", "")
    run("floe", "diff", **installed)
    write(project / "helper/src/helper/__init__.py", "MTU = 2\n")
    assert "pip install -e" in run("floe", "diff", status=2, **installed).stderr
    run("floe", "diff", cwd=project, PYTHONPATH="helper/src")


def test_an_uploaded_text_gets_a_line_diff_without_its_secrets(make_project):
    code = """
    import os
    from inmanta.resources import Resource, resource

    @resource("__config__::File", agent="name", id_attribute="name")
    class File(Resource):
        fields = ("hash",)

        @staticmethod
        def get_hash(exporter, file):
            return exporter.upload_file(f"{os.getcwd()}\\n{file.text}".encode())
    """
    model = """
    entity File extends std::Resource: string name string text end
    implement File using std::none
    api_token = "plum-otter"
    File(name="a", text=f"use {api_token} on port 22\\n")
    """
    project = make_project(model, code)
    commit(project)
    run("floe", "diff", "--resources", cwd=project)
    write(project / "main.cf", "import probe\n" + model.replace("22", "23"))
    shown = run("floe", "diff", "--resources", cwd=project, status=1).stdout
    assert (
        f" {project}\n        - use <secret> on port 22\n        + use <secret> on port 23\n"
        in shown
    )
    shown = run("floe", "diff", "--resources", "--format=json", cwd=project, status=1).stdout
    field = json.loads(shown)["changes"][0]["fields"]["hash"]
    assert (field["old"], field["new"]) == ("<secret>", "<secret>")
    assert field["new_text"].endswith("use <secret> on port 23\n")


def test_each_compile_of_check_order_starts_with_fresh_modules(make_project):
    code = """
    taken = []

    @plugin
    def allocate() -> int:
        taken.append(1)
        return len(taken)
    """
    project = make_project("std::assert(probe::allocate() == 1)", code)
    assert "The result is the same" in run("floe", "check-order", "--seeds=2", cwd=project).stdout


def test_a_program_of_the_repository_is_that_of_the_side(make_project):
    code = """
    @plugin
    def ask() -> str:
        import subprocess
        return subprocess.check_output(["tool"], text=True).strip()
    """
    project = make_project("answer = probe::ask()", code)
    write(project / "bin/tool", "#!/bin/sh\necho one\n")
    (project / "bin/tool").chmod(0o755)
    commit(project)
    write(project / "bin/tool", "#!/bin/sh\necho two\n")
    path = f"{project}/bin:{os.environ['PATH']}"
    shown = run("floe", "diff", "--variables", cwd=project, status=1, PATH=path).stdout
    assert '"one" -> "two"' in shown


@pytest.mark.parametrize("environment", ["env", "tools/env"])
def test_a_revision_keeps_an_environment_that_git_does_not_ignore(make_project, environment):
    project = make_project("", "import helper\n")
    commit(project)
    write(project / environment / "pyvenv.cfg", "")
    write(project / environment / "lib/site-packages/helper.py", "")
    run("floe", "diff", cwd=project, PYTHONPATH=f"{environment}/lib/site-packages")


@pytest.mark.parametrize("flags", [[], ["-v"], ["--resources"]])
def test_a_side_that_fails_shows_no_secret(make_project, flags):
    model = 'api_token = "plum-otter"\nstd::print(f"use {api_token}")\nx = probe::crash()'
    shown = run("floe", "diff", ".", ".", *flags, cwd=make_project(model), status=2).stderr
    assert "ZeroDivisionError" in shown
    assert "plum-otter" not in shown

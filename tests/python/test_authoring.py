"""`floe check`, `diff` and `why`, on projects with Python plugins."""

import json
import shutil

import pytest

from conftest import HERE, run

COUNTER = """
@plugin
def remember(text: str) -> int:
    import pathlib
    path = pathlib.Path("data/calls")
    path.write_text(path.read_text() + text)
    pathlib.Path("libs/new").write_text(text)
    pathlib.Path("project.yml").write_text(text)
    return len(path.read_text())
"""


@pytest.fixture
def sides(make_project, tmp_path):
    def make(old, new):
        for name, model in (("old", old), ("new", new)):
            project = make_project(model, COUNTER).rename(tmp_path / name)
            (project / "data").mkdir()
            (project / "data/calls").write_text("abc")
        return tmp_path

    return make


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", sorted(path.name for path in (HERE / "projects").iterdir()))
def test_check_raises_no_false_alarm(name):
    folder = HERE / "projects" / name
    run("floe", "check", "--warnings", "error", cwd=folder)


@pytest.mark.parametrize("new", ["new", "new/main.cf"])
def test_diff_runs_plugins_on_a_copy_of_the_data(sides, new):
    folder = sides(*(f'probe::Node(name="a", weight=probe::remember("{x}"))' for x in ("x", "xy")))
    before = files_in(folder)
    shown = run("floe", "diff", "old", new, cwd=folder, status=1).stdout
    assert shown.startswith('~ probe::Node[name="a"]\n    ~ weight = 4 -> 5\n')
    assert files_in(folder) == before


def test_diff_of_resources(sides):
    item = 'probe::Item(name="{}", content="a\\n{}\\n")\n'.format
    folder = sides(item("a", 1) + item("b", 1), item("b", 1) + item("a", 2) + item("c", 1))
    before = files_in(folder)
    shown = run("floe", "diff", "old", "new", "--resources", cwd=folder, status=1).stdout
    assert shown.startswith(
        "~ probe::Item[probe,name=a]\n    ~ content:\n          a\n        - 1\n        + 2\n\n"
        "+ probe::Item[probe,name=c]\n"
    )
    assert shown.endswith("1 resource added, 1 changed, 0 removed, 1 unchanged.\n")
    assert files_in(folder) == before
    run("inmanta", "export", "-j", "../old.json", cwd=folder / "old")
    run("floe", "diff", "old.json", "old", cwd=folder)
    assert run("floe", "diff", "old.json", "new", cwd=folder, status=1).stdout == shown


def test_diff_sees_a_resource_move_to_another_set(sides):
    model = 'std::ResourceSet(name="{}", resources=probe::Item(name="a"))'.format
    folder = sides(model("one"), model("two"))
    shown = run("floe", "diff", "old", "new", "--resources", cwd=folder, status=1).stdout
    assert '~ (resource set) = "one" -> "two"' in shown


def test_diff_compares_references_unless_a_dump_has_only_their_types(sides):
    model = 'probe::Item(name="a", content=std::create_environment_reference("{}"))'.format
    folder = sides(model("HOME"), model("PATH"))
    run("floe", "diff", "old", "old", cwd=folder)
    assert "PATH" in run("floe", "diff", "old", "new", cwd=folder, status=1).stdout
    run("floe", "compile", "old", "--dump", "old.json", cwd=folder)
    dump = json.loads((folder / "old.json").read_text())
    first_release = {key: dump[key] for key in ("format", "variables", "instances")}
    (folder / "old.json").write_text(json.dumps(first_release))
    run("floe", "diff", "old.json", "old", cwd=folder)


@pytest.mark.parametrize("flags", [[], ["--resources"]])
def test_diff_names_the_side_that_fails(sides, flags):
    folder = sides("", "x = probe::crash()")
    shutil.rmtree(folder / "old/data")
    message = run("floe", "diff", "old", "new", *flags, cwd=folder, status=2).stderr
    assert message.startswith("error: `new` does not compile\n")
    assert "ZeroDivisionError" in message
    assert "/floe-" not in message


def test_why_follows_what_a_plugin_returned(make_project):
    project = make_project('std::print("noise")\npoint = probe::mirror(probe::Point(x=1, y=2))')
    shown = run("floe", "why", "point.x", cwd=project).stdout.splitlines()
    assert shown[0].startswith("point.x = ")
    assert shown[1].split()[:3] == ["set", "by", "main.cf:3"]
    assert shown[2].split(maxsplit=2)[2] == "the plugin `probe::mirror`"

"""Under pytest, floe does once what each compile would repeat, and each compile is still right."""

from conftest import run

PLUGINS = """
from inmanta.plugins import plugin

@plugin
def plain(a: int, b: list[str] | None = None, *, c: "string" = "c") -> str:
    return f"{a}{b}{c}"

@plugin
def name_of(thing: "m::Thing") -> str:
    return thing.name

@plugin
def old(a: "number") -> None:
    pass
"""
TESTS = """
import configparser, gc, importlib.metadata, pathlib
import pytest
from inmanta import module, plugins
from inmanta.ast import CompilerException

MODEL = 'import m\\nstd::print(m::plain(1))\\nstd::print(m::name_of(m::Thing(name="a")))\\n'

@pytest.fixture(autouse=True)
def earlier_compiles(project):
    for _ in range(2):
        project.compile(MODEL)

def test_nothing_is_read_again(project, monkeypatch):
    calls = []
    for owner, name in (
        (plugins.Plugin, "_load_signature"),
        (configparser.ConfigParser, "read_string"),
        (importlib.metadata.Lookup, "search"),
    ):
        def note(*arguments, original=getattr(owner, name), name=name):
            calls.append(getattr(arguments[-1], "__name__", name))
            return original(*arguments)
        monkeypatch.setattr(owner, name, note)
    project.compile(MODEL)
    assert project.get_stdout() == "1Nonec\\na\\n"
    assert {"name_of", "old"} <= set(calls)
    assert not {"plain", "read_string", "search"} & set(calls)

def test_arguments_are_checked_and_warnings_given(project):
    with pytest.warns(Warning, match="'number' is deprecated"), pytest.raises(CompilerException):
        project.compile('import m\\nm::plain("a")')

def test_a_changed_function_counts(project, monkeypatch):
    monkeypatch.setattr(project.get_plugin_function("plain"), "__defaults__", (7, None))
    project.compile("import m\\nstd::print(m::plain())")
    assert project.get_stdout() == "7Nonec\\n"

def test_another_version_of_a_module_counts(project, monkeypatch, tmp_path):
    def version():
        project.compile(MODEL)
        return str(module.Project.get().modules["std"].version)

    installed = importlib.metadata.version("inmanta-module-std")
    monkeypatch.syspath_prepend(tmp_path)
    assert version() == installed
    (folder := tmp_path / "inmanta_module_std.egg-info").mkdir()
    for number in ("98.0.0", "99.0.0"):
        (folder / "PKG-INFO").write_text(f"Name: inmanta-module-std\\nVersion: {number}\\n")
        assert version() == number
    monkeypatch.setattr(importlib.metadata, "version", lambda _: "97.0.0")
    assert version() == "97.0.0"

def test_collections_wait_only_for_the_imports():
    import conftest
    assert gc.get_threshold()[0] < 10_000 < conftest.THRESHOLD

def test_edited_metadata_counts(project):
    file = pathlib.Path(module.Project.get().get_metadata_file_path())
    text = file.read_text()
    try:
        file.write_text(text + "\\nfreeze_operator: never\\n")
        with pytest.raises(module.InvalidMetadata, match="project.yml"):
            project.compile(MODEL)
    finally:
        file.write_text(text)
"""


def test_later_compiles(tmp_path):
    for name, text in {
        "module.yml": "name: m\nversion: 1.0.0\nlicense: MIT\n",
        "model/_init.cf": "entity Thing:\nstring name\nend\nimplement Thing using std::none\n",
        "plugins/__init__.py": PLUGINS,
        "tests/conftest.py": "import gc\nTHRESHOLD = gc.get_threshold()[0]\n",
        "tests/test_m.py": TESTS,
    }.items():
        (tmp_path / "m" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "m" / name).write_text(text)
    assert "6 passed" in run("pytest", "--floe", "tests", cwd=tmp_path / "m").stdout

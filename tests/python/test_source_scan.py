"""What floe reads from a module's Python source before it runs."""

import pytest

from floe_inmanta.core.source_scan import Finding, scan

INSPECTS = {
    "'a' in sys.modules": True,
    "sys.modules['inmanta.data']": True,
    "sys.path.insert(0, 'a')": True,
    "from sys import modules": True,
    "import sys as system": True,
    "vars(urllib)": True,
    "inspect.getmembers(urllib)": True,
    "urllib.__dict__": True,
    "Base.__subclasses__()": True,
    "warnings.filters": True,
    "dir(": True,
    "# sys.modules\n'vars(urllib)'": False,
    "sys.modules[__name__], sys.modules.get(kind.__module__)": False,
    "vars(self), dir(cls), self.__dict__": False,
    "os.path.isdir(folder)": False,
    "from sys import stderr": False,
}
# The body of a function.
ASKS_ONLY_FOR_FOLDERS = {
    "return Project.get().project_path": True,
    "return inmanta.module.Project.get().modules[name]._path": True,
    "found = Project.get().modules; return name in found.keys() and found[name].path": True,
    "for name, found in Project.get().modules.items(): print(found._path)": True,
    "for name, found in Project.get().modules.items(): print(found)": False,
    "return Project.get()": False,
    "return Project.get('other.cf').project_path": False,
    "return Project.get().metadata": False,
    "Project.get().project_path = 'a'": False,
    "return Project.get().modules[name]": False,
    "return Project.get().modules.keys().mapping": False,
    "found = Project.get().modules; return found": False,
    "global found; found = Project.get().modules": False,
    "found = Project.get().modules; return locals()": False,
    "return getattr(inmanta.module, 'Project')": False,
    "from inmanta.module import Project as Other": False,
}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def scan_text(folder, source):
    (folder / "a.py").write_text(source)
    return scan(str(folder / "a.py"))


@pytest.mark.parametrize(("source", "expected"), INSPECTS.items())
def test_inspections(tmp_path, source, expected):
    assert (scan_text(tmp_path, source) is Finding.INSPECTS_IMPORTS) is expected


@pytest.mark.parametrize(("body", "expected"), ASKS_ONLY_FOR_FOLDERS.items())
def test_uses_of_the_project(tmp_path, body, expected):
    found = scan_text(tmp_path, f"def function():\n    {body}\n")
    assert found is (Finding.ASKS_ONLY_FOR_FOLDERS if expected else Finding(0))

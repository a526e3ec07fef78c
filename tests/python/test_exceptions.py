"""floe raises and warns as inmanta-core does: the same classes, causes, lines and fields."""

import json
import warnings

import pytest
from inmanta import ast, compiler, module
from inmanta.compiler.help.explainer import ExplainerFactory
from inmanta.config import Config

from floe_inmanta import compiler_hook
from observe import as_much_as, fault

BOX = """
entity Box:
    string name = "box"
    int? size = null
end
implement Box using std::none
Box.lid [0:1] -- Box
Box.parts [0:] -- Box.wholes [0:]
Box.pair [0:2] -- Box
box = Box()
secret = std::create_environment_reference("SECRET")
table = {"a": 1}
"""
KEYS = """
entity Keyed:
    int p
    int q
    int r
end
index Keyed(r)
index Keyed(p)
index Keyed(q)
implement Keyed using std::none
Keyed(p=1, q=1, r=1)
Keyed(p=2, q=2, r=2)
"""

# Each follows BOX.
FAULTS = {
    "variable set twice": "x = 1\nx = 2",
    "attribute set twice": 'box.name = "other"',
    "set twice through an index": 'probe::Node(name="a")\nprobe::Node(\nname="a",\nweight=2)',
    "wrong type in a long constructor": 'Box(\nname="a",\nsize="big")',
    "wrong type in a spread": 'Box(\n**{"size": "big"})',
    "wrong type in an inner constructor": 'Box(lid=Box(size="big"))',
    "wrong type in a key": "probe::Node(name=1)",
    "wrong member": "Box(parts=[Box(), 1])",
    "constraint": 'probe::Node(name="a", slots=3)',
    "constraint that fails": "typedef t as string matching probe::refuse(self)\n"
    'entity E:\nt a\nend\nE(a="a")',
    "constraint with a string": 'typedef t as string matching self == "{{self}}"\n'
    'entity E:\nt a\nend\nE(a="a")',
    "wrong default": 'entity E:\nint a = "a"\nend',
    "other end set twice": 'c = probe::Node(name="c")\nprobe::Node(name="a", children=c)\n'
    'probe::Node(name="b", children=c)',
    "too many members": "box.pair = [Box(), Box(), Box()]",
    "member after null": "box.lid = null\nbox.lid = Box()",
    "null after a member": "box.pair = Box()\nbox.pair = null",
    "late optional": "if not box.lid is defined:\nbox.lid = Box()\nend",
    "late member": "if std::count(box.parts) == 0:\nbox.parts = Box()\nend",
    "late member from the other end": "if std::count(box.parts) == 0:\nBox(wholes=box)\nend",
    "empty optional": "x = box.lid",
    "empty optional in a write": 'Box(\nname="a",\nlid=box.lid)',
    "empty optional in a list": "Box(parts=[box.lid])",
    "no variable": "x = nothing",
    "no attribute": "x = box.nothing",
    "no attribute in a constructor": "Box(\nnothing=1)",
    "no key": 'Box(size=table["b"])',
    "no type": "probe::Nothing()",
    "no import": "nowhere::Thing()",
    "no module": "import nowhere",
    "no submodule": "import probe::nowhere",
    "no match": 'x = probe::Node[name="a"]',
    "no index": "x = probe::Node[weight=1]",
    "key given twice": 'x = probe::Node[name="a", name="a"]',
    "lookup in no relation": 'x = box.nothing[name="a"]',
    "key left out": "probe::Node()",
    "index on a list": "index Box(parts)",
    "key of another entity": 'probe::Node(name="a")\nprobe::Leaf(name="a")',
    "keys of two instances": KEYS + "Keyed(p=1, q=2, r=3)",
    "keys of three instances": KEYS + "Keyed(p=3, q=3, r=3)\nKeyed(p=1, q=2, r=3)",
    "entity defined twice": "entity Box:\nend",
    "own parent": "entity E extends E:\nend",
    "cycle of parents": "entity E extends F:\nend\nentity F extends E:\nend",
    "hyphen": "a-b = 1",
    "syntax": "x = = 1",
    "dotted namespace": 'probe.Node(name="a")',
    "several gaps": "entity E:\nint a\nend\nE.boxes [2:] -- Box\nE()",
    "operands": 'Box(size=1 + "a")',
    "reference in a string": 'x = "{{secret}}"',
    "reference to a dataclass in a string": 'v = probe::vault("a")\nx = f"{v}"',
    "reference to a dataclass as a string": 'Box(name=probe::vault("a"))',
    "reference in if": "if secret:\nend",
    "reference in not": "x = not secret",
    "reference in a conditional": "x = secret ? 1 : 2",
    "reference as a key": "probe::Node(name=secret)",
    "plugin refuses": 'Box(name=probe::refuse("no"))',
    "plugin crashes": "probe::crash()",
    "argument of a plugin": "probe::halve(3)",
    "argument of a native plugin": "std::count(1)",
    "wrong dataclass": "probe::misplace()",
    "two finalizers": "probe::finalize_later(true)\nprobe::finalize_later(true)",
}

MODULE = {"libs/m/module.yml": "name: m\nversion: 1.0\nlicense: x\n", "libs/m/model/_init.cf": ""}
POLICY = "name: test\nmodulepath: libs\nrelation_precedence_policy:\n"
# Each comes with MODULE, which the model imports.
PROJECT_FAULTS = {
    "no license": {"libs/m/module.yml": "name: m\nversion: 1.0\n"},
    "plugins are no package": {"libs/m/plugins/notes.txt": ""},
    "plugins do not load": {"libs/m/plugins/__init__.py": "raise ValueError"},
    "plugin named as a typedef": {
        "libs/m/model/_init.cf": "typedef f as int matching self > 0",
        "libs/m/plugins/__init__.py": "from inmanta.plugins import plugin\n"
        "@plugin\ndef f() -> int: ...",
    },
    "rule for no entity": {"project.yml": POLICY + "- m::E.a before m::E.b"},
    "rules in a cycle": {
        "project.yml": POLICY + "- std::Entity.requires before std::Entity.requires"
    },
}

WARNINGS = {
    "shadowing": "x = 1\nif true:\nx = 2\nfor x in []:\nend\nend",
    "escape": 'x = "\\d"',
    "hidden typedef": "typedef string as int matching self > 0",
    "deprecated plugin": "x = [probe::old() for i in [1, 2, 3]]",
    "cast to number": "x = number(1)",
}


def assert_same_fault(theirs, ours):
    assert isinstance(theirs, ast.CompilerException)
    assert as_much_as(fault(theirs), fault(ours)) == fault(theirs)
    assert ours.export().type == theirs.export().type
    assert ours.export().category == theirs.export().category
    ExplainerFactory().explain_and_format(ours)


@pytest.mark.parametrize("model", FAULTS.values(), ids=FAULTS)
def test_fault(compile_twice, model):
    (theirs, _), (ours, _) = compile_twice(BOX + model)
    assert_same_fault(theirs, ours)


@pytest.mark.parametrize("files", PROJECT_FAULTS.values(), ids=PROJECT_FAULTS)
def test_fault_of_a_project(compile_twice, files):
    (theirs, _), (ours, _) = compile_twice("import m", MODULE | files)
    assert_same_fault(theirs, ours)


def test_std_need_not_be_imported(compile_twice):
    files = {"main.cf": "entity E:\nend\nimplement E using std::none"}
    (theirs, _), (ours, _) = compile_twice("", files, autostd=False)
    assert_same_fault(theirs, ours)


@pytest.mark.parametrize("model", WARNINGS.values(), ids=WARNINGS)
def test_warning(compile_twice, model):
    theirs, ours = (sorted(type(w).__name__ for w in given) for _, given in compile_twice(model))
    assert ours == theirs
    assert len(theirs) > 1  # One is that `probe` is a v1 module.


@pytest.mark.parametrize("do_compile", [compiler.do_compile, compiler_hook.do_compile])
def test_warnings_fold_and_are_not_given_again(make_project, monkeypatch, do_compile):
    folder = make_project('x = "\\d"\nentity E:\nnumber a\nnumber b\nend')
    monkeypatch.chdir(folder)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        compiler.ProjectLoader.load(module.Project(str(folder)))
        warnings.simplefilter("default")
        do_compile()
    assert [warning.category for warning in caught] == [ast.TypeDeprecationWarning]


@pytest.mark.parametrize("name", ["attribute set twice", "late member", "plugin refuses"])
def test_compile_data(compile_twice, monkeypatch, tmp_path, name):
    path = tmp_path / "data.json"
    monkeypatch.setenv("INMANTA_COMPILER_EXPORT_COMPILE_DATA", "true")
    monkeypatch.setenv("INMANTA_COMPILER_EXPORT_COMPILE_DATA_FILE", str(path))
    Config.load_config()
    theirs, ours = (
        [
            (error["type"], error["category"], error["location"]["uri"])
            for error in json.loads(path.read_text())["errors"]
        ]
        for _ in compile_twice(BOX + FAULTS[name])
    )
    assert ours == theirs


def test_wrong_argument_shows_the_annotations(compile_twice):
    _, (ours, _) = compile_twice("probe::halve(3)")
    assert 'def halve(number: "probe::even")' in ours.format_trace()


def test_fault_in_a_template_shows_its_line_and_no_python(compile_twice):
    _, (ours, _) = compile_twice('std::template("probe/node.j2")')
    assert "templates/node.j2:1" in ours.format_trace()
    assert "traceback" not in ours.format_trace()

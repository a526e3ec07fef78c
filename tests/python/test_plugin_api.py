"""Each case runs in this process under both compilers, so inmanta-core checks the expectations."""

import gc
import weakref

import pytest
from inmanta import ast, compiler, module
from inmanta.execute.proxy import DynamicProxy
from inmanta.parser import ParserException
from inmanta.plugins import PluginDeprecationWarning

from conftest import NEEDS_A_RESTART
from floe_inmanta import compiler_hook

pytestmark = pytest.mark.filterwarnings("ignore:.*[vV]1 module")


@pytest.fixture
def compile_with(make_project, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def compile_model(do_compile, model, **keywords):
        compiler.Finalizers.reset_finalizers()
        compiler.ProjectLoader.register_dynamic_module("probe")
        compiler.ProjectLoader.load(module.Project(str(make_project(model))))
        return do_compile(**keywords)

    return compile_model


@pytest.fixture(params=[compiler.do_compile, compiler_hook.do_compile], ids=["inmanta", "floe"])
def compile_model(request, compile_with):
    return lambda model, **keywords: compile_with(request.param, model, **keywords)


TREE = """
root = probe::Node(name="root", weight=5)
probe::Leaf(name="x", parent=root, weight=std::count(y.children) + 2)
y = probe::Leaf(name="y", parent=root)
"""
SECRET = 'secret = std::create_environment_reference("SECRET")\n'

# The model, and the value of its variable `out`.
RESULTS = {
    "defaults": ("out = probe::signature(1, c=true)", "(1, 'b', (), True, None, {})"),
    "every kind of argument": (
        'out = probe::signature(1, "x", 0.5, 2.0, c=false, d=null, **{"e": "f"})',
        "(1, 'x', (0.5, 2.0), False, None, {'e': 'f'})",
    ),
    "list and dict proxies": ('out = probe::total([1, 2], {"a": 4})', 7),
    "nested values": (
        'out = probe::show({"a": [1, 2.5, null, true], "b": {}})',
        '{"a": [1, 2.5, null, true], "b": {}}',
    ),
    "integers of any size": (
        'big = probe::evaluate("-3**99") + 1\n'
        "out = [probe::echo(n) for n in [2 ** 55, 0 - 2 ** 63, 2 ** 64, big]]",
        [2**55, -(2**63), 2**64, -(3**99) + 1],
    ),
    "lone surrogate": ('out = probe::echo(probe::evaluate("chr(0xdc80)"))', "\udc80"),
    "string subclass": (
        'n = probe::Node(name="n", tags=[probe::marked("t")])\n'
        "out = probe::type_name(std::at(n.tags, 0))",
        "Marked",
    ),
    "foreign object": (
        'a = probe::evaluate("(1, 2)")\n'
        'out = [probe::type_name(a), a == probe::evaluate("(1, 2)"), "{{a}}"]',
        ["tuple", True, "(1, 2)"],
    ),
    "instance keeps its identity": (TREE + "out = probe::echo(root) == root", True),
    "retries": (TREE + "out = probe::weigh(root)", 8),
    "optional relation": (
        TREE + "out = [probe::parent_name(root), probe::parent_name(y)]",
        ["(none)", "root"],
    ),
    "types": (
        TREE + "out = probe::describe(y)",
        "['probe::Leaf', True, ['probe::Node', 'std::Entity'], [['name']], "
        "['children', 'extra', 'name', 'note', 'parent', 'provides', 'requires', 'slots', 'tags', "
        "'weight'], (0, None, 'parent', True), ['marks children'], 1, 'string[]', 5, '__config__']",
    ),
    "all instances": (TREE + 'out = probe::count_instances("probe::Node", probe::weigh(root))', 3),
    "index lookup": (
        TREE + 'out = [probe::find(y, "y") == y, probe::find(y, "z") == y]',
        [True, False],
    ),
    "scope": (
        'out = [probe::look_up(name) for name in ["name", "late", "probe::marker"]]\n'
        'late = std::count(n.children)\nn = probe::Node(name="n")',
        ["name", 0, "marks children"],
    ),
    "template in scope": (
        TREE + 'greeting = "hi"\nnode = root\nout = std::template("probe/node.j2")',
        "hi ROOT: x,y",
    ),
    "template with arguments": (
        TREE + 'out = std::template("probe/node.j2", greeting="ho", node=y)',
        "ho Y:  under root",
    ),
    "typedef that calls a plugin": ("out = probe::halve(8)", 4),
    "unknown skips a call": ("out = std::is_unknown(probe::refuse(probe::unknown()))", True),
    "unknown keeps its source": ("out = probe::source_of(probe::unknown())", "probe"),
    "unknown attribute": (
        'out = std::is_unknown(probe::weigh(probe::Node(name="n", weight=probe::unknown())))',
        True,
    ),
    "dataclass": (
        'p = probe::mirror(probe::Point(x=3, labels=["a"]))\n'
        "out = probe::show([p.x, p.y, {'a': p.labels}])",
        '[-3, null, {"a": ["a", "mirrored"]}]',
    ),
    "dataclass that waits": (
        "a = probe::Point()\nb = probe::mirror(a)\nout = b.x\n"
        'n = probe::Node(name="n")\na.x = std::count(n.children) + 1',
        -1,
    ),
    "list of dataclasses": ("out = [p.x for p in probe::line(3)]", [0, 1, 2]),
    "reference in attributes": (
        SECRET + 'n = probe::Node(name="n", note=secret, tags=[secret], extra={"a": [secret]})\n'
        "out = probe::type_name(n.note)",
        "EnvironmentReference",
    ),
    "equal references": (SECRET + SECRET + "out = secret == probe::echo(secret)", True),
    "dataclass reference": (
        'login = probe::vault("db")\n'
        'probe::Node(name="n", note=login.password)\n'
        "out = [probe::vault_path(login), probe::type_name(login.user)]",
        ["db", "AttributeReference"],
    ),
    "native plugin declines": (
        'out = [std::validate_type("pydantic.EmailStr", t) for t in ["a@example.com", "a"]]',
        [True, False],
    ),
}


@pytest.mark.parametrize(("model", "expected"), RESULTS.values(), ids=RESULTS)
def test_result(compile_model, model, expected):
    _, root = compile_model(model)
    assert root.get_child("__config__").lookup("out").get_value() == expected


# The model, the class that is raised, and a part of its trace.
FAULTS = {
    "PluginException": ('probe::refuse("no way")', ast.ExplicitPluginException, "no way"),
    "other exception": ("probe::crash()", ast.ExternalException, "ZeroDivisionError"),
    "argument type": ('probe::is_even("1")', ast.PluginTypeException, "probe::is_even"),
    "missing argument": ("probe::signature(1)", ast.RuntimeException, "'c'"),
    "argument typedef": ("probe::halve(3)", ast.PluginTypeException, "probe::even"),
    "result typedef": ("probe::halve(2)", ast.PluginTypeException, "probe::even"),
    "attribute typedef": ('probe::Node(name="n", slots=3)', ast.AttributeException, "slots"),
    "dict key": ('probe::evaluate("{1: 2}")', ast.RuntimeException, "keys"),
    "unknown name": ('probe::look_up("nothing")', ast.RuntimeException, "nothing"),
    "undefined in template": ('std::template("probe/node.j2")', ast.RuntimeException, "greeting"),
    "undeclared reference": (SECRET + "probe::show(secret)", ast.PluginTypeException, "reference"),
    "reference of another type": (
        SECRET + 'probe::Node(name="n", weight=secret)',
        ast.AttributeException,
        "weight",
    ),
    "reference in an index": (SECRET + "probe::Node(name=secret)", ast.TypingException, "index"),
    "foreign object in a dict": (
        'probe::Node(name="n", extra={"a": probe::evaluate("(1, 2)")})',
        ast.AttributeException,
        "extra",
    ),
    "never set": ("probe::mirror(probe::Point())", ast.UnsetException, "x"),
    "set twice": ('n = probe::Node(name="n")\nn.weight = 2', ast.AttributeException, "weight"),
    "no such type": ("probe::Nothing()", ast.TypeNotFoundException, "Nothing"),
    "syntax": ("a = = 1", ParserException, "main.cf:2"),
    "finalizer": ("probe::finalize_later(fails=true)", ast.CompilerException, "by zero"),
}


@pytest.mark.parametrize(("model", "expected", "text"), FAULTS.values(), ids=FAULTS)
def test_fault(compile_model, model, expected, text):
    with pytest.raises(expected) as raised:
        compile_model(model)
    assert text in raised.value.format_trace()


def test_finished_model(compile_model):
    types, _ = compile_model(TREE)
    nodes = {
        n.name: n for n in map(DynamicProxy.return_value, types["probe::Node"].get_all_instances())
    }
    assert sorted(nodes) == ["root", "x", "y"]
    assert set(nodes["root"].children) == {nodes["x"], nodes["y"]}
    assert nodes["x"].note is None
    assert list(nodes["x"].requires) == []
    with pytest.raises(ast.OptionalValueException):
        _ = nodes["root"].parent
    with pytest.raises(AttributeError):
        _ = nodes["root"].nothing


def test_facts_come_from_refs(compile_model, capsys):
    facts = {"probe::Item[probe,name=a]": {"size": "3"}}
    compile_model('std::print(std::getfact(probe::Item(name="a"), "size"))', refs={"facts": facts})
    assert capsys.readouterr().out == "3\n"


def test_deprecated_plugin_warns(compile_model):
    with pytest.warns(PluginDeprecationWarning, match="probe::old"):
        compile_model("probe::old()")


def test_finalizer_runs_last_and_after_a_failure(compile_model, capsys):
    with pytest.raises(ast.ExplicitPluginException):
        compile_model("probe::refuse(probe::type_name(std::print(probe::finalize_later())))")
    assert capsys.readouterr().out == "None\nfinalized\n"


def test_restart_resets_state_and_holds_output_back(compile_with, capsys, caplog):
    calls = 'std::print(probe::next_number())\nprobe::chatter("once")\nprobe::finalize_later()\n'
    with pytest.warns(match="warned once"):
        _, root = compile_with(compiler_hook.do_compile, calls + NEEDS_A_RESTART)
    assert root.get_child("__config__").lookup("size").get_value() == 1
    printed = capsys.readouterr()
    assert sorted(printed.out.splitlines()) == ["1", "finalized", "printed once"]
    assert printed.err == "complained once\n" * 2
    assert caplog.messages.count("logged once") == 2


def test_restarts_can_be_switched_off(compile_with, monkeypatch):
    monkeypatch.setenv("FLOE_FLAGS", "--max-restarts 0")
    with pytest.raises(ast.CompilerException, match="children"):
        compile_with(compiler_hook.do_compile, NEEDS_A_RESTART)


def test_instance_of_an_earlier_attempt_is_refused(compile_with):
    with pytest.raises(ast.CompilerException, match="inmanta_reset_state"):
        compile_with(compiler_hook.do_compile, NEEDS_A_RESTART + "probe::keep(a)")


def test_plugin_cannot_assign(compile_with):
    with pytest.raises(ast.CompilerException) as raised:
        compile_with(
            compiler_hook.do_compile, 'probe::adopt(probe::Node(name="a"), probe::Node(name="b"))'
        )
    assert "cannot assign" in raised.value.format_trace()


WIDE_TREE = """
root = probe::Node(name="root")
for n in std::sequence(100):
    probe::Node(name=f"n{n}", parent=root)
end
"""


def test_plugin_that_walks_many_open_lists_runs_a_few_times(compile_with):
    _, root = compile_with(
        compiler_hook.do_compile, WIDE_TREE + "tries = probe::tries_to_weigh(root)"
    )
    assert 2 < root.get_child("__config__").lookup("tries").get_value() <= 6


def test_long_walk_can_feed_a_list_that_is_counted(compile_model):
    _, root = compile_model(
        WIDE_TREE
        + """
last = probe::Node(name=string(std::count(root.children)))
probe::Node(name=string(probe::weigh(root)), parent=last)
out = std::count(last.children)
"""
    )
    assert root.get_child("__config__").lookup("out").get_value() == 1


def test_limit_under_a_plugin_ends_the_compile(compile_with):
    with pytest.raises(ast.CompilerException, match="--max-steps"):
        compile_with(compiler_hook.do_compile, "probe::line(100000)", flags=["--max-steps", "1000"])


def test_model_outlives_later_compiles_and_is_then_freed(compile_with):
    types, root = compile_with(compiler_hook.do_compile, TREE)
    entity = weakref.ref(types["probe::Leaf"])
    instance = root.get_child("__config__").lookup("y").get_value()
    del types, root
    compiler_hook.do_compile()
    gc.collect()
    assert DynamicProxy.return_value(instance).parent.weight == 5
    del instance
    gc.collect()
    assert entity() is None

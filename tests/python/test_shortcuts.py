"""The extension's shortcuts give what inmanta-core's own code gives, on generated calls.

A patch of a class switches them off, so each model is compiled with and without one.
"""

import collections
import contextlib
import os
import random
import re
import sys

import pytest
from inmanta import compiler, module, protocol
from inmanta.execute.proxy import DynamicProxy
from inmanta.export import Exporter
from inmanta.plugins import Plugin

from floe_inmanta import compiler_hook, environment

pytestmark = pytest.mark.filterwarnings("ignore")

CASES = int(os.environ.get("SHORTCUT_CASES", "150"))
CODE = """
import enum, typing
from inmanta.execute.proxy import DictProxy, DynamicProxy, SequenceProxy
from inmanta.plugins import ModelType, allow_reference_values
from inmanta.resources import IgnoreResourceException

Node = typing.Annotated[object, ModelType["probe::Node"]]
Leaf = typing.Annotated[object, ModelType["probe::Leaf"]]
Even = typing.Annotated[int, ModelType["probe::even"]]
Level = enum.IntEnum("Level", "LOW")

def attempt(action, depth):
    try:
        return observe(action(), depth - 1)
    except (AttributeError, LookupError) as error:
        return repr(error)
    except Exception as error:
        if "Unset" in type(error).__name__:
            raise
        return repr(error), sorted(map(str, vars(error).items()))

def observe(value, depth=3):
    if not isinstance(value, DynamicProxy) or depth == 0:
        return repr(value)
    loose = allow_reference_values(value)
    seen = [type(value).__name__, type(loose).__name__, value._get_context().path, value == loose]
    if isinstance(value, SequenceProxy):
        actions = [lambda: value[0], lambda: value[-1], lambda: value["a"], lambda: value[:1]]
        actions += [value.__len__, lambda: [observe(item, depth - 1) for item in value]]
    elif isinstance(value, DictProxy):
        actions = [lambda: value["a"], lambda: value[1], lambda: value.get("b"), lambda: loose["a"]]
        actions += [value.__len__, lambda: "a" in value, lambda: list(value)]
    else:
        names = ("name", "note", "tags", "extra", "parent", "children", "self", "absent")
        actions = [lambda name=name: getattr(value, name) for name in names]
        actions += [lambda: loose.note, value._type, lambda: hash(value) == hash(loose)]
    return seen + [attempt(action, depth) for action in actions]

@resource("__config__::Thing", agent="name", id_attribute="name")
class Thing(PurgeableResource):
    fields = ("plain", "got", "mapped")
    map = {"mapped": lambda _, thing: thing.plain}

    @staticmethod
    def get_got(_, thing):
        return eval(thing.code, globals() | {"thing": thing, "node": thing.node})

def throw(error):
    raise error
"""
MODEL = """
import probe
entity Thing extends std::PurgeableResource:
    string name
    string code
    dict plain
end
Thing.node [1] -- probe::Node
implement Thing using std::none
secret = std::create_environment_reference("SECRET")
node = probe::Node(name="n", tags=["t"], extra={"a": [1, null], "b": {"a": secret}})
leaf = probe::Leaf(name="l", parent=node, note=secret)
"""
TYPES = [
    "int",
    "float",
    "bool",
    "str",
    "None",
    "object",
    "list",
    "dict",
    "Node",
    "Leaf",
    "Even",
    "Point",
    "Reference[str]",
]
IN_MODEL = [
    "0",
    "3",
    "2 ** 70",
    "1.5",
    "true",
    '"a"',
    "null",
    "node",
    "leaf",
    "secret",
    "probe::unknown()",
    "probe::marked('m')",
    "probe::Point(x=1)",
    "probe::line(1)",
    "probe::mirror(probe::Point(x=1))",
    "probe::vault('p')",
]
IN_PYTHON = [
    "0",
    "3",
    "2**70",
    "1.5",
    "True",
    "'a'",
    "None",
    "node",
    "node.children",
    "node.extra",
    "node.tags",
    "(1,)",
    "Unknown(None)",
    "Marked('m')",
    "Level.LOW",
    "Point(1, None, [])",
    "Vault('p')",
    "{1: 2}",
    "throw(KeyError(1))",
    "throw(PluginException('no'))",
    "throw(IgnoreResourceException())",
    "node.parent",
]
STEPS = [
    ".name",
    ".note",
    ".tags",
    ".extra",
    ".a",
    ".b",
    ".parent",
    ".children",
    ".absent",
    ".items",
    "['a']",
    "[0]",
    "|length",
    "|list",
    "|first",
]


def annotation(rng, depth=2):
    if depth == 0 or rng.random() < 0.5:
        return rng.choice(TYPES)
    shape = rng.choice(
        [
            "Sequence[{}]",
            "list[{}]",
            "Mapping[str, {}]",
            "typing.Union[{}, {}]",
            "typing.Optional[{}]",
        ]
    )
    return shape.format(annotation(rng, depth - 1), annotation(rng, depth - 1))


def value(rng, leaves, depth=2):
    if depth == 0 or rng.random() < 0.55:
        return rng.choice(leaves)
    parts = [value(rng, leaves, depth - 1) for _ in range(rng.randrange(3))]
    if rng.random() < 0.5:
        return f"[{', '.join(parts)}]"
    return "{" + ", ".join(f"'{key}': {part}" for key, part in zip("ab", parts, strict=False)) + "}"


class Bench:
    def __init__(self, folder):
        self.folder = folder
        compiler.ProjectLoader.register_dynamic_module("probe")
        compiler.ProjectLoader.load(module.Project(str(folder)))

    def outcome(self, model):
        (self.folder / "main.cf").write_text(MODEL + model)
        try:
            types, root = compiler_hook.do_compile()
            resources = Exporter().run(types, root, no_commit=True)[1].values()
            exported = protocol.json_encode([resource.serialize() for resource in resources])
            found = f"ok {root.get_child('__config__').lookup('out').get_value()!r} {exported}"
        except Exception as error:
            found = f"{type(error)} {error} {type(error.__cause__)}"
        return re.sub(r"0x[0-9a-f]+|(?<=Node |Leaf |oint |ogin |hing )[0-9a-f]{6,}", "", found)

    def compare(self, models):
        """Both outcomes must be common, or the cases would show little."""
        fast = [self.outcome(model) for model in models]
        with patched():
            for model, expected in zip(models, fast, strict=True):
                assert self.outcome(model) == expected, model
        passed = sum(outcome.startswith("ok") for outcome in fast)
        assert len(models) / 10 < passed < len(models)


@pytest.fixture
def bench(make_project, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda code="": Bench(make_project("", CODE + code))


@contextlib.contextmanager
def patched():
    with pytest.MonkeyPatch.context() as patch:
        for owner in (DynamicProxy, Plugin):
            patch.setattr(owner, "is_patched", True, raising=False)
        yield


def test_arguments_and_proxies(bench):
    rng = random.Random(1)
    shapes = ["value: {}", "value: {} = None, other: int = 1", "*value: {}", "**value: {}"]
    parameters = [rng.choice(shapes).format(annotation(rng)) for _ in range(60)] + [
        "value: object"
    ] * 15
    code = "".join(
        f"\n@plugin\ndef take{n}({text}) -> str:\n    return repr(observe(value))\n"
        for n, text in enumerate(parameters)
    )
    bench(code).compare(
        [
            f"out = probe::take{rng.randrange(75)}"
            f"({rng.choice(['', '', 'value='])}{value(rng, IN_MODEL)})"
            for _ in range(CASES)
        ]
    )


def test_results(bench):
    rng = random.Random(2)
    results = [annotation(rng) for _ in range(60)] + ["object"] * 15
    code = "".join(
        f"\n@plugin\ndef give{n}(code: str, node: Node) -> {result}:\n    return eval(code)\n"
        for n, result in enumerate(results)
    )
    bench(code).compare(
        [
            f'out = probe::give{rng.randrange(75)}("{value(rng, IN_PYTHON)}", node)'
            for _ in range(CASES)
        ]
    )


def test_templates(bench):
    rng, compiles = random.Random(3), bench()
    (compiles.folder / "templates").mkdir()
    for n in range(CASES):
        path = rng.choice(["node", "leaf", "node.extra"]) + "".join(
            sorted(rng.choices(STEPS, k=rng.randrange(4)), key=lambda step: step[0] == "|")
        )
        shape = rng.choice(["{{ X }}", "{{ X is defined }}", "{% for a in X %}{{ a }}{% endfor %}"])
        (compiles.folder / f"templates/{n}").write_text(shape.replace("X", path))
    compiles.compare([f'out = std::template("/{n}")' for n in range(CASES)])


def test_empty_optionals_in_templates(bench):
    compiles = bench()
    (compiles.folder / "templates").mkdir()
    uses = ["", " is defined", ".name", " | default('none')", " + 1", "._undefined_message"]
    for n, use in enumerate(uses):
        (compiles.folder / f"templates/{n}").write_text(f"{{{{ lone.parent{use} }}}}")
    lone = 'lone = probe::Node(name="lone")'
    compiles.compare([f'{lone}\nout = std::template("/{n}")' for n in range(len(uses))])


def test_exports(bench):
    rng = random.Random(4)
    data = ["0", "1.5", "true", '"a"', "null", "secret", "probe::unknown()", "probe::marked('m')"]
    bench().compare(
        [
            f'out = 0\nThing(name="é", node=node, '
            f'plain={{"a": {value(rng, data)}}}, code="{value(rng, IN_PYTHON, 1)}")'
            for _ in range(CASES)
        ]
    )


def test_common_work_runs_none_of_inmanta_cores_checks_unless_patched(bench):
    compiles, calls = bench(), collections.Counter()
    model = "out = probe::weigh(node)\nThing(name='a', node=node, plain={}, code='node.tags')"
    model += '\ntext = std::template("probe/node.j2")'
    (compiles.folder / "libs/probe/templates/node.j2").write_text("{{ node.name }}")
    assert compiles.outcome(model).startswith("ok 2")
    names = "DynamicProxy.__getattr__", "SequenceProxy.__iter__"

    def count():
        calls.clear()
        sys.setprofile(lambda frame, event, _: calls.update([frame.f_code.co_qualname]))
        try:
            compiles.outcome(model)
        finally:
            sys.setprofile(None)
        return [calls[name] for name in (*names, "JinjaDynamicProxy.__getattr__")]

    fast = count()
    with patched():
        slow = count()
    assert fast == [0, 0, 0]
    assert min(slow) > 0
    assert count() == fast


def test_a_patched_method_is_called(bench, monkeypatch):
    compiles = bench()
    assert compiles.outcome("out = probe::weigh(node)").startswith("ok 2")
    original = DynamicProxy._return_value

    def doubled(proxy, found, *, relative_path):
        return original(
            proxy, found * 2 if isinstance(found, int) else found, relative_path=relative_path
        )

    monkeypatch.setattr(DynamicProxy, "_return_value", doubled)
    assert compiles.outcome("out = probe::weigh(node)").startswith("ok 4")


def test_only_what_changes_is_parsed_and_only_what_is_used_is_described(bench):
    compiles = bench()
    unused = "".join(f"entity Unused{n}:\nend\n" for n in range(200))
    compiles.outcome("out = 0")
    parses = environment.WORKSPACE.parses
    compiles.outcome(unused + "out = probe::weigh(node)")
    types, _ = compiler_hook.do_compile()
    assert environment.WORKSPACE.parses == parses + 1
    assert 0 < dict.__len__(types) < 20
    assert len(types) > 200

"""floe's exporter gives what inmanta-core's gives: the same objects, JSON and exceptions."""

import collections
import json
import os
import random
import re
import sys

import pytest
from inmanta import compiler, module, protocol
from inmanta.ast import CompilerException
from inmanta.export import DependencyCycleException, Exporter
from inmanta.resources import Id, Resource

from floe_inmanta import compiler_hook
from floe_inmanta.export import documents, plan

pytestmark = pytest.mark.filterwarnings("ignore")

CASES = int(os.environ.get("EXPORTER_CASES", "60"))
CODE = """
import collections, datetime, enum
from inmanta.export import dependency_manager, export
from inmanta.resources import Id, IgnoreResourceException, Resource

Level = enum.IntEnum("Level", "LOW")

def throw(error):
    raise error

@reference("probe::Any")
class Any(Reference[str]):
    def __init__(self, **arguments):
        super().__init__()
        vars(self).update(arguments)

    def __repr__(self):
        return "Any"

@reference("probe::Counting")
class Counting(Any):
    calls = 0

    def serialize_arguments(self):
        self.calls += 1
        return super().serialize_arguments()

def ring():
    first = Any()
    first.next = Any(next=[first])
    return first

@resource("__config__::Thing", agent="node.name", id_attribute="key")
class Thing(PurgeableResource):
    fields = ("plain", "got", "mapped")
    map = {"mapped": lambda _, thing: thing.plain}

    @staticmethod
    def get_key(exporter, thing):
        return eval(thing.key, globals() | {"thing": thing})

    @staticmethod
    def get_got(exporter, thing):
        return eval(thing.code, globals() | locals() | {"node": thing.node})

@resource("__config__::Special", agent="node.name", id_attribute="key")
class Special(Thing):
    def populate(self, fields, force_fields=False):
        super().populate(fields | {"mapped": "populated"}, force_fields)

    def serialize(self):
        return super().serialize() | {"extra": 1}

@dependency_manager
def manage(types, resources):
    for this in list(resources.values()):
        if isinstance(this, Thing):
            exec(this.model.manager, globals() | locals() | {"other": list(resources.values())[0]})
"""
MODEL = """
import probe
entity Thing extends std::PurgeableResource:
    string key = "'k'"
    string code = "0"
    string manager = ""
    dict plain = {}
end
entity Special extends Thing:
end
Thing.node [1] -- probe::Node
implement Thing using std::none
implement Special using std::none
secret = std::create_environment_reference("SECRET")
node = probe::Node(name="n", tags=["t"], extra={"a": [1, null], "b": {"a": secret}})
first = probe::Item(name="first")
"""
IN_MODEL = ["0", "1.5", "true", '"a"', "null", "secret", "probe::unknown()", "probe::marked('m')"]
DATA = [
    *("0", "2**70", "-1.5e-7", "1e22", "float('nan')", "True", "None", "'a'", "'</p> <'"),
    *("chr(233) + chr(0x20AC) + chr(0x1F600)", "bytes([0, 9, 10, 34, 92, 127]).decode()"),
    *("chr(0xDC80)", "Marked('m')", "Level.LOW", "{chr(39): Any()}", "{'z': 1, 'b': 2}"),
]
ODD = [
    *("node", "node.children", "node.extra", "node.tags", "node.parent", "thing.plain", "(1,)"),
    *("(node.tags, Unknown(None))", "Unknown(None)", "Point(1, None, [])", "{1: 2}", "{1}", "str"),
    *("collections.OrderedDict(a=Any())", "datetime.datetime(2020, 1, 2)", "ring()"),
    *("throw(KeyError(1))", "throw(PluginException('no'))", "throw(IgnoreResourceException())"),
    "exporter.upload_file('text')",
]


def value(rng, leaves, depth, references=()):
    if depth == 0 or rng.random() < 0.35:
        return rng.choice(leaves)
    parts = [value(rng, leaves, depth - 1, references) for _ in range(rng.randrange(3))]
    named = list(zip("ba", parts, strict=False))
    match rng.choice(["list", "dict", *references]):
        case "list":
            return f"[{', '.join(parts)}]"
        case "dict":
            return "{" + ", ".join(f"'{key}': {part}" for key, part in named) + "}"
        case name:
            return f"{name}({', '.join(f'{key}={part}' for key, part in named)})"


def state(item):
    """All that a module can see in a resource, down to the insides of pydantic's models."""
    match item:
        case set():
            return sorted(f"{type(member).__name__} {member}" for member in item)
        case list():
            return [state(part) for part in item]
        case dict():
            return [(key, state(part)) for key, part in item.items()]
        case Id():
            return vars(item)
    if hasattr(type(item), "model_fields"):
        return type(item), state(item.__getstate__()), repr(item.model_dump())
    return re.sub(r"0x[0-9a-f]+|(?<=[a-z] )[0-9a-f]{6,}", "", f"{type(item)} {item!r}")


class Twins:
    def __init__(self, folder):
        self.folder = folder
        compiler.ProjectLoader.register_dynamic_module("probe")
        compiler.ProjectLoader.load(module.Project(str(folder)))

    def export(self, model, is_floe=True):
        (self.folder / "main.cf").write_text(MODEL + model)
        types, root = compiler_hook.do_compile()
        exporter = Exporter()
        run = Exporter.run if is_floe else Exporter.run.__wrapped__
        run(exporter, types, root, no_commit=True)
        return exporter

    def outcome(self, model, is_floe):
        try:
            exporter = self.export(model, is_floe)
            exported = list(exporter._resources.values())
            serialized = documents.serialize(exported)
            if is_floe:
                text = documents.to_json(serialized).decode()
            else:
                theirs = [resource.serialize() for resource in exported]
                for fields in theirs:
                    fields["requires"].sort()
                    if not plan.HAS_ORDERED_FIELDS:
                        fields.update({key: fields.pop(key) for key in sorted(fields)})
                text = protocol.json_encode(theirs)
        except Exception as error:
            return "error", type(error), type(error.__cause__)
        kept = ("_resource_state", "_resource_sets", "_removed_resource_sets", "_file_store")
        objects = [(type(resource), state(vars(resource))) for resource in exported]
        return "ok", text, objects, [getattr(exporter, name) for name in kept]

    def compare(self, models):
        """Gives how many have passed."""
        passed = 0
        for model in models:
            ours = self.outcome(model, is_floe=True)
            assert ours == self.outcome(model, is_floe=False), model
            passed += ours[0] == "ok"
        return passed


@pytest.fixture
def twins(make_project, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONHASHSEED", "0")  # Older releases' fields then keep their own order.
    return Twins(make_project("", CODE))


def test_fields(twins):
    rng = random.Random(1)
    models = [
        f"{rng.choice(['Thing'] * 4 + ['Special'])}(node=node, "
        f'plain={{"a": {value(rng, IN_MODEL, 2)}}}, code="{value(rng, DATA + ODD, 2)}")'
        for _ in range(CASES)
    ]
    models += [f'Thing(node=node, code="{code}")' for code in DATA + ODD]
    assert len(models) / 2 < twins.compare(models) < len(models)


def test_references(twins):
    rng = random.Random(2)
    kinds = ["Any"] * 4 + ["Counting"]
    codes = [f"Any(x={value(rng, DATA * 4 + ODD, 3, kinds)})" for _ in range(CASES)]
    codes += [f"[Any(x={code}), Any(x=[{code}])]" for code in DATA + ODD]
    codes += ["[(one := Counting()), Any(a=one), one]", "Any(type='probe::Other')"]
    models = [f'Thing(node=node, code="{code}")' for code in codes]
    assert len(models) / 2 < twins.compare(models) < len(models)


def test_ids(twins):
    models = [f'Thing(node=node, key="{key}")' for key in [*DATA, *ODD[:-1], "'a]'", "Any()"]]
    names = ['"a,b"', '"é"', "secret", "probe::unknown()", "probe::marked('m')"]
    models += [f"Thing(node=probe::Node(name={name}))" for name in names]
    models += [f"probe::Item(name={name})" for name in names]
    models += ["Thing(node=node)\nThing(node=node)"]
    assert len(models) / 2 < twins.compare(models) < len(models)


def test_requirements_and_sets(twins):
    rng = random.Random(3)
    managers = [""] * 12 + [
        *(f"this.requires.add({item})" for item in ("other", "other.id", "str(other.id)", "1")),
        "this.requires.add('probe::Item[no,name=such]')",
        "this.requires = [other.id.copy(version=0), other]",
        "this.requires.clear()",
        "other.requires.add(this)",
        "this.model.plain['a']",
        "this.got = [len(this.resource_requires), len(this.requires), this.is_undefined]",
    ]
    models = []
    for _ in range(CASES):
        lines = []
        for n in range(3):
            code = rng.choice(["0"] * 5 + ["throw(IgnoreResourceException())"])
            earlier = ["first", "node", *(f"t{m}" for m in range(n))]
            required = rng.sample(earlier, rng.randrange(3)) + ["probe::unknown()"] * (
                rng.random() < 0.02
            )
            lines.append(
                f't{n} = {rng.choice(["Thing"] * 4 + ["Special"])}(node=node, key="{n}", '
                f'code="{code}", manager="{rng.choice(managers)}", plain={{"a": probe::unknown()}},'
                f" requires=[{', '.join(required)}])"
            )
        for _ in range(rng.randrange(3)):
            members = ", ".join(rng.sample(["first", "t0", "t1", "t2"], rng.randrange(3)))
            lines.append(f'std::ResourceSet(name="{rng.choice("ab")}", resources=[{members}])')
        models.append("\n".join(lines))
    assert len(models) / 3 < twins.compare(models) < len(models)


def test_resources_that_are_equal_count_as_one_requirement(twins, monkeypatch):
    twins.export("")
    item = sys.modules["inmanta_plugins.probe"].Item
    monkeypatch.setattr(item, "__eq__", lambda *_: True, raising=False)
    monkeypatch.setattr(item, "__hash__", lambda _: 0, raising=False)
    model = 'Thing(node=node, requires=[first, probe::Item(name="second")])'
    assert twins.compare([model]) == 1


def calls_in_core(action):
    calls = collections.Counter()
    sys.setprofile(lambda frame, event, _: calls.update([frame.f_code.co_qualname]))
    try:
        action()
    finally:
        sys.setprofile(None)
    return calls


def test_ids_are_not_spelled_for_each_requirement(twins):
    model = """
    bases = [probe::Item(name=f"base{n}") for n in std::sequence(40)]
    for n in std::sequence(40):
        probe::Item(name=f"item{n}", content=secret, requires=bases)
    end
    """
    ours, theirs = (calls_in_core(lambda f=floe: twins.export(model, f)) for floe in (True, False))
    assert 80 < ours["Id.__hash__"] < 500 < 40 * 40 < theirs["Id.__hash__"]
    for name in ("Resource.map_field", "ReferenceLike.serialize_arguments", "Resource.serialize"):
        assert ours[name] == 0 < theirs[name]


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Exporter, "add_resource"),
        (Exporter, "resources_to_list"),
        (Resource, "populate"),
        (Resource, "serialize"),
        (Id, "resource_version_str"),
    ],
)
def test_a_patched_method_is_called(twins, monkeypatch, owner, name):
    original, calls = getattr(owner, name), []
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or original(*given))
    assert len(twins.export("")._resources) == 1
    assert calls


def test_a_long_ring_is_found_and_told_shortly(twins):
    model = """
    items = [probe::Item(name=f"i{n}") for n in std::sequence(3000)]
    for n in std::sequence(3000):
        item = std::at(items, n)
        item.requires += std::at(items, n - 1)
    end
    """
    with pytest.raises(DependencyCycleException) as raised:
        twins.export(model)
    cycle = raised.value.cycle
    assert len(cycle) == 3000
    assert cycle[0] in cycle[1].resource_requires
    assert raised.value.__notes__[20:] == ["note: and 2980 more steps"]


def test_a_resource_cannot_be_in_two_sets(twins):
    model = "\n".join(f'std::ResourceSet(name="{name}", resources=first)' for name in "ab")
    with pytest.raises(CompilerException, match=r"first\]` \(.*main.cf:16\) is in two .*cf:18"):
        twins.export(model)


def test_requires_is_sorted(twins):
    exporter = twins.export(
        'first.requires += [probe::Item(name=f"{n}") for n in std::sequence(50)]'
    )
    (fields, *_) = json.loads(
        documents.to_json(documents.serialize([*exporter._resources.values()]))
    )
    assert fields["requires"] == sorted(f"probe::Item[probe,name={n}]" for n in range(50))

"""The types and scopes that floe returns answer each question as those of inmanta-core do."""

import re

import pytest
from inmanta import compiler, module
from inmanta.ast.entity import Entity, Implementation
from inmanta.ast.type import ConstraintType
from inmanta.execute import runtime
from inmanta.plugins import Plugin

from floe_inmanta import compiler_hook
from floe_inmanta.core import hooks
from observe import plain

MODEL = '''
import probe as p
typedef small as int matching self > 0 and self < 9
"""Below ten."""
typedef word as string matching /[a-z]+$/
entity Base:
    """The parent."""
    small n = 1
    string[]? names = ["a", "b"]
    dict table = {"a": [1, null]}
    float? ratio
end
entity Child extends Base:
    small n = undef
end
note = "noted"
Base.heir [0:1] -- Child.owners [0:]
"""It may have none."""
Base.marked [0:] note,p::marker Child
Child.node [1] -- probe::Node
Child.peers [0:] -- Child.peers [0:]
index Child(node, n)
implementation fill for Base:
    """Sets the ratio."""
    self.ratio = 1.5
end
implement Base using fill
"""Always."""
implement Child using parents
implement Child using std::none when n > 1
node = probe::Node(name="n")
base = Base(heir=second)
first = Child(node=node, n=1)
second = Child(node=node, n=2, peers=first)
login = probe::vault("db")
unknown = probe::unknown()
nothing = null
'''

# Expressions in `it`, one to a line or between semicolons.
OF_NAMESPACE = """
    it.name; it.parent; repr(it); it.to_path(); it.get_root(); sorted(it.defines_types)
    sorted(map(str, it.children())); {k: i.target for k, i in it.visible_namespaces.items()}
    it.lookup("absent"); it.get_scope().lookup("absent"); it.lookup("std::linux").get_value()
    it.get_child("absent"); it.get_ns_from_string("std"); it.lookup_namespace("absent")
    list(it.scope.slots); it.parent and it.location
"""
OF_TYPE = "str(it.get_full_name()); it.namespace; it.comment; it.location; it.is_entity()"
OF_KIND = {
    Entity: """
        it.name; it.parent_entities; sorted(map(str, it.child_entities)); list(it.attributes)
        it.get_all_attribute_names(); it.get_all_parent_names(); it.get_indices()
        {k: [v.as_constant(), v.location] for k, v in it.get_default_values().items()}
        it.implementations; it.implements_inherits; len(it.get_implements())
        len(it.get_all_instances()); it.get_paired_dataclass() is None; it.validate(1)
    """,
    ConstraintType: """
        it.name; it.basetype; it.expression.pretty_print(); str(it.location)
        it.validate(4); it.validate(-3); it.validate("a"); it.validate("A b"); it.validate([1])
    """,
    Implementation: "it.name; it.entity; it.target_type",
    Plugin: "it.get_signature()",
}
OF_ATTRIBUTE = """
    it.entity; it.type; it.location; it.is_multi(); it.is_optional(); it.validate(1)
    it.comment; it.low; it.high; it.end; it.source_annotations; it.target_annotations
"""
OF_IMPLEMENT = "it.comment; str(it.location); it.implementations; it.constraint.pretty_print()"
OF_INSTANCE = """
    it.location; it.locations; it.get_type(); list(it.slots); it.verify_done()
    it.lookup("self"); it.lookup("absent"); it.lookup("std::linux"); it.get_attribute("absent")
    it.unwrap_reference(); it.get_attribute("requires") == it.get_attribute("requires")
"""
OF_VARIABLE = "it.get_value(); it.value; it.is_ready(); it.hasValue; it.is_multi(); it.type"
OF_SLOT = """
    [isinstance(it, kind) for kind in (runtime.ListVariable, runtime.OptionVariable)]
    isinstance(it, runtime.OptionVariable) and it.location
"""


def subjects(types, root):
    """Each with a name, and the questions for it."""
    for space in [root, *root.children(recursive=True)]:
        yield repr(space), space, OF_NAMESPACE
        for name, variable in space.scope.slots.items() if space.scope else ():
            yield f"{space}::{name}", variable, OF_VARIABLE + "; it.location"
    for name, kind in types.items():
        yield (
            name,
            kind,
            ";".join([OF_TYPE, *(q for k, q in OF_KIND.items() if isinstance(kind, k))]),
        )
        if isinstance(kind, Entity):
            for attribute in kind.attributes.values():
                yield f"{name}.{attribute.name}", attribute, OF_ATTRIBUTE
            for number, implement in enumerate(kind.implements):
                yield f"{name} implement {number}", implement, OF_IMPLEMENT
    for instance in types["std::Entity"].get_all_instances():
        yield plain(instance), instance, OF_INSTANCE
        for name, slot in instance.slots.items():
            if name != "self":
                yield f"{plain(instance)}.{name}", slot, OF_VARIABLE + OF_SLOT


def answers(types, root):
    seen = {}
    for name, subject, questions in subjects(types, root):
        for question in filter(None, map(str.strip, re.split("[;\n]", questions))):
            try:
                seen[name, question] = plain(eval(question, {"it": subject, "runtime": runtime}))
            except Exception as error:
                seen[name, question] = type(error).__name__
    return seen


def test_every_answer_is_the_same(compile_twice):
    theirs, ours = (answers(*result) for result, _ in compile_twice(MODEL))
    assert len(theirs) > 2000
    # inmanta-core garbles the one accent of `std`.
    assert "Z[±]" in ours["std::datetime", "it.comment"]
    theirs["std::datetime", "it.comment"] = theirs["std::datetime", "it.comment"].replace("Â±", "±")
    assert ours == theirs


def test_model_without_std(compile_twice):
    files = {
        "main.cf": "entity E:\nend\nimplementation i for E:\nend\nimplement E using i\ne = E()"
    }
    theirs, ours = (sorted(types) for (types, _), _ in compile_twice("", files, autostd=False))
    assert ours == theirs


OBJECTS = {
    "decimal": ("__import__('decimal').Decimal('1.5')", 'f"{x:.2f}", "{{x}}", float(x), x == 1.5'),
    "int enum": ("__import__('enum').IntEnum('E', 'a b').b", 'f"{x}", x + 1, x < 3, x in [2]'),
    "str enum": (
        "__import__('enum').Enum('E', {'a': 'b'}, type=str).a",
        '"{{x}}", x + "c", x == "b"',
    ),
    "str with its own equality": (
        "type('Caseless', (str,), {'__eq__': lambda a, b: a.lower() == str(b).lower()})('Ab')",
        'x == "ab", x in ["AB"], "aB" in [1, x], [x] == ["ab"], x in ["c"]',
    ),
    "address": ("__import__('ipaddress').ip_address('10.0.0.1')", 'f"{x!r}", string(x), int(x)'),
}


@pytest.mark.parametrize(("source", "uses"), OBJECTS.values(), ids=OBJECTS)
def test_object_of_a_plugin(compile_twice, source, uses):
    theirs, ours = (
        root.get_child("__config__").lookup("out").get_value()
        for (_, root), _ in compile_twice(f'x = probe::evaluate("{source}")\nout = [{uses}]')
    )
    assert ours == theirs


def test_syntax_tree_can_be_read_after_a_compile(compile_twice):
    for (_, root), _ in compile_twice("x = 1"):
        statements, _ = module.Project.get().get_complete_ast()
        assert any(repr(statement) == "Entity(Node)" for statement in statements)
        assert root.get_child("__config__").lookup("x").get_value() == 1


@pytest.mark.filterwarnings("ignore:.*[vV]1 module")
def test_types_can_be_had_from_inmanta_core_after_floe_has_loaded(make_project, monkeypatch):
    folder = make_project("entity E:\nend")
    monkeypatch.chdir(folder)
    hooks.replace_loading(monkeypatch, compiler_hook.load)
    compiler.ProjectLoader.load(module.Project(str(folder)))
    types, _ = compiler.get_types_and_scopes()
    assert {"__config__::E", "probe::Node", "probe::echo"} <= types.keys()

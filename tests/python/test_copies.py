"""Python shares the lists and dicts that inmanta-core shares, no others, and none that is open."""

import pytest

CODE = """
import copy, pickle

CACHED = {"items": ["x"]}
contexts = []

@plugin
def cached() -> dict:
    return CACHED

@plugin
def twice() -> dict:
    return {"one": CACHED["items"], "other": CACHED["items"]}

class Summary:
    def __init__(self, node):
        self.node = node

    def __str__(self):
        return ",".join(child.name for child in self.node.children)

    __repr__ = __str__
    __hash__ = object.__hash__

    def __eq__(self, other):
        return str(self) == other

@plugin
def summary(node: "probe::Node") -> object:
    return Summary(node)

@dataclasses.dataclass
class Holder:
    value: object

@plugin
def copied(node: "probe::Node", how: str) -> bool:
    return eval(how)

@plugin
def keep_context(context: Context) -> int:
    contexts.append(context)
    return len(contexts) - 1

@plugin
def look_up_in(number: int, name: str) -> object:
    return contexts[number].get_resolver().lookup(name).get_value()
"""
GROW = '{% set _ = items.append("x") %}{{ items | length }}'
PRELUDE = """
entity Service:
    string[] items = ["x"]
    dict nested = {"items": ["x"]}
end
implement Service using std::none
shared = ["x"]
both = probe::twice()
"""


@pytest.mark.parametrize(
    ("expression", "sizes"),
    [
        ("Service().items", "22"),
        ("Service().nested['items']", "23"),
        ("Service(items=['x']).items", "23"),
        ("['x']", "23"),
        ("[name]", "22"),
        ("{'a': {'b': ['x']}}['a']['b']", "23"),
        ("probe::cached()['items']", "22"),
        ("both[name]", "22"),
        ("[shared]", "22"),
        ("shared", "23"),
        ("Service(items=shared).items", "23"),
        ("probe::echo(shared)", "23"),
    ],
)
@pytest.mark.parametrize("compiler", ["floe", "inmanta"])
def test_what_a_template_appends_reaches_only_what_is_shared(printed, compiler, expression, sizes):
    head, bracket, tail = expression.partition(")")
    value = f"source = {head}{bracket}\nitems = source{tail}" if tail else f"items = {expression}"
    if expression.startswith("{"):
        value = "source = {'a': {'b': ['x']}}\nitems = source['a']['b']"
    loop = f"for name in ['one', 'other']:\n{value}\nstd::print(std::template('/grow'))\nend"
    assert "".join(sorted(printed(PRELUDE + loop, CODE, compiler, grow=GROW))) == sizes


@pytest.mark.parametrize("shortcuts", ["0", "1"])
@pytest.mark.parametrize(
    ("value", "change", "after"),
    [
        ("['a']", "value.append('b')", "['a', 'b']"),
        ("[2, 1.5]", "value.reverse()", "[1.5, 2]"),
        ("{'a': 1}", "value.update({'a': true})", "{'a': True}"),
        ("{'a': {'b': []}}", "value['a']['b'].append(1)", "{'a': {'b': [1]}}"),
        ("probe::cached()", "value['items'].clear()", "{'items': []}"),
    ],
)
def test_the_model_sees_what_a_template_changed(
    printed, monkeypatch, shortcuts, value, change, after
):
    monkeypatch.setenv("FLOE_SHORTCUTS", shortcuts)
    model = f"""
    value = {value}
    holder = {{"in": value}}
    done = std::template("/change")
    std::print(f"{{holder}}{{done}}")
    """
    assert printed(model, CODE, change=f"{{% set _ = {change} %}}") == [f"{{'in': {after}}}"]


@pytest.mark.parametrize("shortcuts", ["0", "1"])
@pytest.mark.parametrize("change", ["value['all'].append(1)", "value.update({'all': [1, 2]})"])
def test_so_it_does_after_many_reads_of_a_large_value(printed, monkeypatch, shortcuts, change):
    monkeypatch.setenv("FLOE_SHORTCUTS", shortcuts)
    model = f"""
    value = {{"all": [0], "text": "{"x" * 2**20}"}}
    reads = [std::template("/read") for i in std::sequence(20)]
    if std::count(reads) == 20:
        done = std::template("/change")
        if done == "":
            std::print(std::count(value["all"]))
        end
    end
    """
    templates = {"read": "{{ value['all'][0] }}", "change": f"{{% set _ = {change} %}}"}
    assert printed(model, CODE, **templates) == ["2"]


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ('std::print(f"{summary}")', "child"),
        ('text = "{{summary}}"\nstd::print(text)', "child"),
        ('both = [summary]\nstd::print(f"{both}")', "[child]"),
        ('std::print(summary == "child")', "True"),
        ('std::print("child" in [summary])', "True"),
        ('if summary == "child":\nstd::print("yes")\nend', "yes"),
        ('other = probe::Node(name="o", note=f"{summary}")\nstd::print(other.note)', "child"),
        ('other = probe::Node(name=f"of {summary}")\nstd::print(other.name)', "of child"),
    ],
)
def test_an_object_waits_for_the_lists_that_it_reads(printed, statement, line):
    model = f"""
    node = probe::Node(name="node")
    summary = probe::summary(node)
    {statement}
    for i in std::sequence(std::count(std::sequence(std::count(std::sequence(1))))):
        probe::Node(name="child", parent=node)
    end
    """
    assert printed(model, CODE) == [line]


@pytest.mark.parametrize(
    "how",
    [
        "copy.deepcopy(node.extra)['a'][0] == 1",
        "copy.copy(node.extra)['a']._get_context().path == node.extra['a']._get_context().path",
        "pickle.loads(pickle.dumps(node.extra['a']))[0] == 1",
        "dataclasses.asdict(Holder(node.extra))['value']['a'][1] is None",
        "copy.deepcopy([node])[0].name == 'a'",
    ],
)
def test_a_proxy_can_be_copied(printed, how):
    node = 'probe::Node(name="a", extra={"a": [1, null]})'
    assert printed(f'std::print(probe::copied({node}, "{how}"))', CODE) == ["True"]


def test_a_kept_context_has_the_variables_of_its_own_turn_of_a_loop(printed):
    model = """
    numbers = [probe::keep_context() for name in ["a", "b", "c"]]
    name = "top"
    std::print([probe::look_up_in(number, "name") for number in numbers])
    """
    assert printed(model, CODE) == ["@['a', 'b', 'c']"]


def test_std_does_not_show_an_object_that_it_accepts(printed):
    code = """
class Loud(int):
    def __repr__(self):
        print("shown")
        return "loud"

@plugin
def loud() -> object:
    return Loud(2)
"""
    assert printed("std::print(std::sequence(probe::loud()))", code) == ["@[0, 1]"]

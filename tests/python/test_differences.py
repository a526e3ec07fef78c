"""How `floe crosscheck` matches the instances of two models."""

from floe_inmanta.crosscheck.differences import Difference, find


def node(name, *children):
    fields = {"name": name, "children": [{"instance": child} for child in children]}
    return {"entity": "Node", "keys": ["name"], "fields": fields}


def record(*instances, **variables):
    return {"instances": instances, "variables": variables, "resources": {}}


def test_order_of_instances_and_members_does_not_count():
    left = record(node("a", 1, 2), node("b"), node("c"), top={"instance": 0})
    right = record(node("c"), node("b"), node("a", 0, 1), top={"instance": 2})
    assert list(find(left, right)) == []


def test_relation_to_another_instance():
    left = record(node("a", 1), node("b"), node("c"))
    right = record(node("a", 2), node("b"), node("c"))
    subject = 'instance Node(name="a"), attribute children'
    assert list(find(left, right)) == [Difference(subject, '[Node(name="b")]', '[Node(name="c")]')]


def test_difference_in_shape_alone():
    path = record(node("", 1), node("", 2), node("", 3), node(""))
    fork = record(node("", 2), node("", 2), node("", 3), node(""))
    assert list(find(path, fork))


def test_missing_twin():
    found = list(find(record(node("a")), record(node("a"), node("a"))))
    assert found == [Difference('instance Node(name="a")', "(absent)", "present")]


def test_equal_numbers_of_other_types_differ():
    found = find(record(a=1, b=1, c=[1, 2]), record(a=1.0, b=True, c=[2, 1]))
    assert [difference.subject for difference in found] == [
        "variable a",
        "variable b",
        "variable c",
    ]

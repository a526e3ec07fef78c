"""How `floe crosscheck` matches the instances of two models."""

from floe_inmanta.crosscheck.differences import Difference, find

READS = {"Node.children": ["main.cf:7"]}


def node(name, *children):
    fields = {"name": name, "children": [{"instance": child} for child in children]}
    return {"entity": "Node", "keys": ["name"], "fields": fields, "owners": {"children": "Node"}}


def record(*instances, **variables):
    return {"instances": instances, "variables": variables, "resources": {}, "reads": READS}


def test_order_of_instances_does_not_count():
    left = record(node("a", 1, 2), node("b"), node("c"), top={"instance": 0})
    right = record(node("c"), node("b"), node("a", 1, 0), top={"instance": 2})
    assert list(find(left, right)) == []


def test_order_of_members_counts():
    left = record(node("a", 1, 2), node("b"), node("c"))
    right = record(node("a", 2, 1), node("b"), node("c"))
    (found,) = find(left, right)
    assert found.left == '[Node(name="b"), Node(name="c")]'
    assert found.notes == (
        "only the order differs",
        "it is the order of Node.children, which is read at main.cf:7",
    )


def test_long_text_shows_where_it_differs_and_which_relation_it_follows():
    left = record(node("a", 1, 2), node("eth0"), node("eth1"))
    right = record(node("a", 2, 1), node("eth0"), node("eth1"))
    left["resources"] = {"r": {"text": "#" * 500 + "\neth0\neth1", "size": "12"}}
    right["resources"] = {"r": {"text": "#" * 500 + "\neth1\neth0", "size": "21"}}
    _, size, text = find(left, right)
    assert size.notes == ()
    assert text.left.startswith("...#") and text.left.endswith('\\neth0\\neth1"')
    assert text.notes == (
        "only the order differs",
        "it follows the order of Node.children, which is read at main.cf:7",
    )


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

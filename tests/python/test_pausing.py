"""Nothing that could notice it runs in the middle of a plugin that has missed a value."""

import pytest

LISTS = 20
CODE = """
import contextlib, os, threading
from inmanta.ast import UnsetException

LOCK = threading.Lock()
tries = 0

@contextlib.contextmanager
def alone():
    with LOCK:
        os.environ["WALKING"] = "yes"
        try:
            yield
        finally:
            del os.environ["WALKING"]

@plugin
def walk(nodes: "std::Entity[]") -> int:
    global tries
    tries += 1
    with alone():
        return sum(len(node.children) for node in nodes)

@plugin
def count_tries(after: int) -> int:
    return tries

@plugin
def walk_or_skip(nodes: "std::Entity[]") -> str:
    sum(len(node.children) for node in list(nodes)[:-1])
    try:
        return str(len(nodes[-1].children))
    except UnsetException:
        return "skipped"

@plugin
def is_calm(value: object = None) -> bool:
    return not LOCK.locked()

class Witness:
    def __str__(self):
        return str(not LOCK.locked())

@plugin
def witness() -> object:
    return Witness()
"""
WALK = f"""
entity Branch:
end
Branch.children [0:] -- Branch
implement Branch using std::none
nodes = [Branch() for i in std::sequence({LISTS})]
total = probe::walk(nodes)
"""
GUARDED = """
typedef calm as int matching probe::is_calm(self)
entity Guarded:
    calm size
end
implement Guarded using std::none
Guarded(size=1)
"""


def beside_each_list(statement):
    return f"{WALK}for node in nodes:\n    size = std::count(node.children)\n    {statement}\nend\n"


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("", "std::print(probe::is_calm(size))"),
        ("", 'std::print(std::get_env("WALKING", size == 0 ? "True" : "") == "True")'),
        ("", 'std::print(std::template("/calm", size=size))'),
        ("witness = probe::witness()", 'std::print(size == 0 ? f"{witness}" : "")'),
        (GUARDED, "guarded = Guarded(size=size)\nstd::print(guarded.size == 0)"),
    ],
    ids=["plugin", "environment", "template", "object", "constraint"],
)
def test_no_python_runs_inside_a_call(printed, before, statement):
    model = f"{before}\n{beside_each_list(statement)}"
    assert printed(model, CODE, calm="{{ size | probe.is_calm }}") == ["True"] * LISTS


@pytest.mark.parametrize(
    "model",
    [WALK, beside_each_list('text = f"{size}"'), f"{GUARDED}{WALK}", f"w = probe::witness(){WALK}"],
    ids=["alone", "native steps", "constraint", "object"],
)
def test_one_walk_takes_a_few_tries(printed, model):
    (tries,) = printed(f"{model}std::print(probe::count_tries(total))", CODE)
    assert 5 < int(tries) < LISTS / 2


@pytest.mark.parametrize("shortcuts", ["0", "1"])
def test_a_call_is_repeated_if_its_value_came_as_the_pause_ended(printed, monkeypatch, shortcuts):
    monkeypatch.setenv("FLOE_SHORTCUTS", shortcuts)
    model = f"{WALK}for node in nodes:\n    probe::is_calm(node.children)\nend\nstd::print(total)"
    assert printed(model, CODE) == ["0"]


def test_a_handler_late_in_a_walk_gets_its_error(printed):
    model = WALK.replace("total = probe::walk(nodes)", "std::print(probe::walk_or_skip(nodes))")
    assert printed(model, CODE) == ["skipped"]

"""A render and the call of a macro give what Jinja's own methods give."""

import inspect
import itertools
import traceback

import jinja2
import pytest
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment

from floe_inmanta import template_calls

MACROS = [
    "(a) %}<{{ a }}>",
    "(a, b='<') %}{{ a }}{{ b }}",
    "(a) %}{{ a }}{{ varargs }}",
    "(a) %}{{ a }}{{ kwargs }}",
    "(a) %}{{ caller() if caller is defined }}",
    "(a, caller=none) %}{{ caller }}",
    "() %}{{ shared }}{{ own }}{{ given }}",
    "(a) %}\n{{ 1 // a }}",
    "(a) %}{{ nothing | exhaust }}",
]
USES = [
    *("{{ m() }}", "{{ m(0) }}", "{{ m('<') }}", "{{ m(1, 2) }}", "{{ m(a=1) }}"),
    "{{ m(1, b=2) }}",
    "{% for n in [1, 2] %}{% set x = n %}{{ m(x) }}{% endfor %}",
    "{% block part %}{% set x = 1 %}{{ m(x) }}{% endblock %}",
    "{% call m(1) %}body{% endcall %}",
    "{% autoescape true %}{{ m('<') }}{% endautoescape %}",
    "{% import 'library' as library %}{% include 'library' %}{{ library.names() }}",
]
LIBRARY = "{% macro names() %}{{ listing() }}{% endmacro %}"
ENVIRONMENTS = [
    jinja2.Environment,
    SandboxedEnvironment,
    lambda **settings: jinja2.Environment(autoescape=True, **settings),
    lambda **settings: jinja2.Environment(enable_async=True, **settings),
]


@pytest.fixture(autouse=True)
def unpatched_jinja(monkeypatch):
    for owner, name in ((jinja2.Template, "new_context"), (Context, "call")):
        monkeypatch.setattr(owner, name, inspect.unwrap(getattr(owner, name)))


def load(text, make=jinja2.Environment):
    environment = make(loader=jinja2.DictLoader({"library": LIBRARY}))
    listing = jinja2.pass_context(lambda context: list(context.get_all()))
    environment.globals.update(shared="s", own="hidden", listing=listing)
    environment.filters["exhaust"] = lambda _: next(iter(()))
    return environment.from_string(text, globals={"own": "o"})


def outcome(template):
    try:
        return template.render(given="g")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        return repr(error), [frame.lineno for frame in frames if frame.filename == "<template>"]


@pytest.mark.parametrize("make", ENVIRONMENTS)
def test_the_outcomes_are_jinjas(make):
    texts = [f"{{% macro m{m}{{% endmacro %}}{use}" for m, use in itertools.product(MACROS, USES)]
    templates = [load(text, make) for text in texts]
    expected = list(map(outcome, templates))
    template_calls.install()
    assert list(map(outcome, templates)) == expected
    assert {type(one) for one in expected} == {str, tuple}


def test_a_plain_call_skips_jinjas_steps_until_they_are_patched(monkeypatch):
    template = load("{% macro m(a) %}{{ a() }}{% endmacro %}{{ m(callers) }}")

    def callers():
        return [frame.name for frame in traceback.extract_stack()]

    assert template_calls.fits()
    template_calls.install()
    assert "_invoke" not in template.render(callers=callers)
    monkeypatch.setattr(Macro, "_invoke", lambda *_: "patched")
    assert template.render(callers=callers) == "patched"
    assert not template_calls.fits()


def test_a_render_sees_a_global_that_was_added_later():
    template_calls.install()
    template = load("{{ late }}")
    assert template.render() == ""
    template.environment.globals["late"] = "there"
    assert template.render() == "there"

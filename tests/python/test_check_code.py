"""What `floe check` finds in templates and in modules' Python, with a real Python and Jinja."""

import json
import textwrap

import pytest

from conftest import run

MODEL = """\
entity Switch:
    string name
    string? rack = null
    dict labels = {"a": "b"}
end
entity Port:
    int speed = 10
end
entity Uplink extends Port:
    string peer = "spine"
end
Switch.ports [0:] -- Port.switch [1]
implement Port using std::none
implement Uplink using std::none
implement Switch using show
implementation show for Switch:
    local = "x"
    std::print(std::template("m/t.j2"))
end
"""
MAIN = 'import m\ns = m::Switch(name="s")\nm::Uplink(switch=s)\n'
PLUGINS = """\
from typing import Annotated, Any
from inmanta.plugins import ModelType, plugin
from inmanta.resources import PurgeableResource, Resource, resource

type Port = Annotated[Any, ModelType["m::Port"]]

@plugin
def fastest(ports: list[Port]) -> Port:
    return ports[0]
"""
OTHERS = {
    "item.j2": "{{ p.speed }}",
    "bad_item.j2": "{{ p.sped }}",
    "macros.j2": "{% macro good(p) %}{{ p.speed }}{% endmacro %}"
    "{% macro bad(p) %}{{ p.sped }}{% endmacro %}",
    "free.j2": "{% macro good() %}{{ name }}{% endmacro %}"
    "{% macro bad() %}{{ ports[0].sped }}{% endmacro %}",
    "base.j2": "{% set title = name %}{% block body %}{{ replaced }}{% endblock %}",
}


@pytest.fixture
def check(tmp_path):
    """The findings of a project with the module `m`, each as its severity, name and message."""

    def findings(template="", python="", main="", *, status=0, compiles=None):
        files = {
            "project.yml": "name: test\nmodulepath: libs\n",
            "main.cf": MAIN + main,
            "libs/m/module.yml": "name: m\nlicense: x\nversion: 1.0.0\n",
            "libs/m/model/_init.cf": MODEL,
            "libs/m/files/motd": "",
            "libs/m/plugins/__init__.py": PLUGINS + textwrap.dedent(python),
            "libs/m/templates/t.j2": template,
        } | {f"libs/m/templates/{name}": text for name, text in OTHERS.items()}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        if compiles is not None:
            run("floe", "compile", cwd=tmp_path, status=0 if compiles else 1)
        done = run("floe", "check", "--format", "json", cwd=tmp_path, status=status)
        found = json.loads(done.stdout)["findings"]
        return [f"{each['severity']} {each['name']}: {each['message']}" for each in found]

    return findings


def test_a_template_that_renders_gets_no_finding(check):
    template = """
    {{ name }} {{ local }} {{ rack is none }} {{ labels.a }} {{ name.upper() }}
    {{ range(2) | list }}
    {% for p in ports | sort(attribute="speed") if p.peer is defined %}
      {{ loop.index }} {{ p.peer }} {{ p.switch.name | std.upper }} {{ p["speed"] }}
      {% include "m/item.j2" %}
    {% endfor %}
    {% set name = 1 %}{% set a, b = 1, 2 %}{% with c = a %}{{ c + b }}{% endwith %}
    {% if rack %}{% set ports = {"z": 1} %}{% else %}{% set ports = {"z": 2} %}{% endif %}
    {{ ports.z }}
    {% if speed is defined %}{{ speed }} {{ only_with_speed }}{% endif %}
    {{ speed | default(1) }} {{ peer if peer is defined else "" }}
    {% macro twice(x, y=1) %}{{ x }}{{ later }}{{ varargs }}{% endmacro %}
    {% set later = 1 %}{{ twice(1) }}
    {% import "m/macros.j2" as cli %}{{ cli.good({"speed": 1}) }}
    {% include "m/absent.j2" ignore missing %}{% raw %}{{ nothing }}{% endraw %}{# {{ nothing }} #}
    """
    assert check(template, compiles=True) == []
    child = '{% extends "m/base.j2" %}{% block body %}{{ title }}{% endblock %}'
    assert check(child, compiles=True) == []
    importer = '{% from "m/free.j2" import good with context %}{{ good() }}'
    assert check(importer, compiles=True) == []


@pytest.mark.parametrize(
    ("template", "culprit"),
    [
        ("{{ hostname }}", "`hostname`"),
        ("{{ speed }}", "`speed`"),
        ("{% for p in ports %}{{ p.switch.title }}{% endfor %}", "`title`, but `m::Switch`"),
        ("{% for p in ports %}{% endfor %}{{ p }}", "`p`"),
        ("{% set p = ports | first %}{{ p.sped }}", "`sped`"),
        ("{{ ports[0]['sped'] }}", "`sped`"),
        ("{{ (ports | m.fastest).sped }}", "`sped`"),
        ("{{ ports | map(attribute='switch.nme') | join }}", "`nme`"),
        ("{% if rack is defined %}{{ cabinet }}{% endif %}", "`cabinet`"),
        ("{% for p in ports %}{% include 'm/bad_item.j2' %}{% endfor %}", "`sped`"),
        ("{% from 'm/macros.j2' import bad %}{{ bad(ports[0]) }}", "`sped`"),
        ("{% import 'm/macros.j2' as cli %}{{ cli.good(p=uplink) }}", "`uplink`"),
        ("{% import 'm/free.j2' as cli %}{{ cli.good() }}", "`name`, which it is not given"),
        ("{% import 'm/free.j2' as cli with context %}{{ cli.bad() }}", "`sped`"),
        ("{% extends 'm/base.j2' %}{% block body %}{{ hostname }}{% endblock %}", "`hostname`"),
        ("{% for p in ports | std.key_sort('speed') %}{{ p.sped }}{% endfor %}", "`sped`"),
        ("{{ ports | std.key_sort('sped') }}", "`sped`"),
        ("{% include 'm/absent.j2' %}", "absent.j2"),
        ("{{ name | uper }}", "`uper`"),
        ("{{ ports | m.fastst }}", "`m.fastst`"),
        ("{% for p in ports %}", "cannot parse"),
        ("{% macro m(n) %}{{ m(n - 1) if n else gone }}{% endmacro %}{{ m(1) }}", "`gone`"),
    ],
)
def test_a_mistake_in_a_template(check, template, culprit):
    (found,) = check(template)
    assert found.startswith("warning template: ")
    assert culprit in found


@pytest.mark.parametrize("name", ["rakc", "cabinet"])
def test_a_guard_does_not_hide_a_renamed_attribute(check, name):
    (found,) = check(f"{{% if {name} is defined %}}{{{{ {name} }}}}{{% endif %}}")
    assert f"`{name}`" in found


def test_keywords_replace_the_scope(check):
    (found,) = check("{{ name }}", main='std::template("m/t.j2", title="x")')
    assert "`name`, which the call does not give" in found
    assert check("{{ name }}", main='std::template("m/t.j2", **{"name": "x"})') == []


@pytest.mark.parametrize("start", ["\n", "\ufeff\r\n"])
def test_the_note_points_into_the_template(check, tmp_path, start):
    check(start + "é\t{{- ports[0].sped }}")
    shown = run("floe", "check", cwd=tmp_path).stderr
    assert "--> libs/m/templates/t.j2:2:16\n" in shown
    assert "did you mean `speed`?" in shown


@pytest.mark.parametrize(
    "call",
    [
        'template("m/u.j2")',
        'template(path="n/t.j2")',
        'template("/t.j2")',
        'source("m/t.j2")',
        'file("m/")',
        'list_files("m/motd")',
    ],
)
def test_a_missing_file(check, call):
    (found,) = check(main=f"x = std::{call}", status=1)
    assert found.startswith("error None: there is no ")
    (found,) = check(main=f"for i in s.ports:\n  x = std::{call}\nend")
    assert found.startswith("warning missing-file: ")


def test_a_template_that_is_given_an_unknown_is_not_read(check):
    main = 'x = std::template("m/absent.j2", a=std::get_env("FLOE_IS_NOT_SET"))'
    (found,) = check(main=main, compiles=True)
    assert found.startswith("warning missing-file: ")


def test_files_that_exist(check):
    assert (
        check(main='x = [std::source("m/motd"), std::file("m/motd"), std::list_files("m/")]') == []
    )


def test_a_resource_class_that_reads_what_the_entity_lacks(check):
    python = """
    class Base(PurgeableResource):
        fields = ("inherited", "computed")
    @resource("m::Port", agent="switch.title", id_attribute="number")
    class Exported(Base):
        fields = ("speed", "peer", "mapped", "sped")
        map = {"mapped": len}
        def get_computed(*_): ...
    """
    found = check(python=python)
    assert all(each.startswith("warning resource-field: ") for each in found)
    assert sorted(each.split("`")[3] for each in found) == ["inherited", "number", "sped", "title"]
    assert (
        check(
            python="from library import Mixin\n"
            + textwrap.dedent(python).replace("(Base)", "(Base, Mixin)")
        )
        == []
    )


@pytest.mark.parametrize(
    "python",
    [
        "from decimal import Context",
        "class Context: ...",
        "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass Context: ...",
    ],
)
def test_another_class_named_context_is_a_parameter(check, python):
    python += "\n@plugin\ndef take(value: Context) -> None: ..."
    assert check(python=python, main="m::take(1)") == []
    (found,) = check(python=python, main="m::take()", status=1)
    assert "leaves out `value`" in found


@pytest.mark.parametrize(
    "python",
    [
        "exec('@plugin\\ndef made(x: int): ...')",
        "from inmanta_plugins.other import register\nregister('made')",
        "import library\nlibrary.add_plugins(__name__)",
        "import library\ndef made(x: int): ...\nlibrary.add(functions=[made])",
        "try:\n import fast\n @plugin\n def made(): ...\n"
        "except ImportError:\n def made(x: int): ...\n plugin(made)",
    ],
)
def test_a_plugin_that_is_made_at_run_time(check, python):
    assert check(python=python, main="m::made(1)") == []


def test_a_logger_makes_no_plugin(check):
    python = "import library\nLOG = library.get_logger(__name__)\nlibrary.disable_warnings()"
    python += "\ndef level(): ...\nLOG.set_level(level())"
    assert check(python=python, main="m::made(1)", status=1) == [
        "error None: there is no plugin `m::made`"
    ]


@pytest.mark.parametrize(
    ("annotation", "name"),
    [
        ('"m::Prot[]?"', "m::Prot"),
        ('"strnig"', "strnig"),
        ('list[Annotated[Any, ModelType["Prot"]]]', "Prot"),
    ],
)
def test_an_annotation_that_names_no_type(check, annotation, name):
    python = f'@plugin\ndef unused(a: "Port", b: "std::port", c: {annotation}) -> None: ...'
    assert check(python=python, compiles=False) == [
        f"warning undefined-name: `m::unused` names the type `{name}`, which does not exist"
    ]


@pytest.mark.parametrize("python", ["def f(:", "return 1", "def f(a, a): ..."])
def test_a_syntax_error_in_python_hides_only_itself(check, python):
    found = check(python=python, main="x = m::anything()", status=1)
    assert [each.partition(":")[0] for each in found] == ["error None"]
    assert "Python cannot parse the plugins of `m`" in found[0]


def test_no_file_of_the_project_runs(check, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    for name in ("json.py", "ast.py", "sitecustomize.py", "jinja2/__init__.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(trap)
    assert len(check("{{ hostname }}", python=trap)) == 1
    assert "hostname" in run("floe", "check", cwd=tmp_path, PYTHONPATH=str(tmp_path)).stderr
    assert not (tmp_path / "ran").exists()

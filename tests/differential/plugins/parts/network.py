"""The first part of each program: a project, and hosts whose lists stay open for a while."""

from pathlib import Path

_SUPPORT = Path(__file__).parent.with_name("support.py").read_text()

_MODEL = """
    entity Site:
        string name
    end
    entity Host:
        string name
        int rank
        string motto
        string? note = null
        string[] flags = ["-v"]
        dict settings = {"mtu": 1500, "tags": ["a"], "limits": {"soft": 1.0, "hard": null}}
    end
    entity Port:
        string name
        int speed = 10
    end
    entity Rule:
        string name
    end
    entity Box:
        string name = "box"
        list items = []
        dict table = {}
    end
    entity Record extends std::Resource:
        string name
        dict content
    end
    Site.hosts [0:] -- Host.site [1]
    Host.ports [0:] -- Port.host [1]
    Host.rules [0:] -- Rule
    Host.uplink [0:1] -- Port
    index Host(name)
    implement Site using std::none
    implement Host using std::none
    implement Port using std::none
    implement Rule using std::none
    implement Box using std::none
    implement Record using std::none
"""

_PYTHON = """
    import collections.abc, contextlib, contextvars, copy, dataclasses, datetime, decimal, enum
    import functools, io, itertools, json, operator, os, pickle, random, threading, typing, uuid
    from unittest import mock

    import jinja2
    from inmanta.ast import MultiUnsetException, UnknownException, UnsetException
    from inmanta.compiler import finalizer
    from inmanta.execute.proxy import DynamicProxy, SequenceProxy
    from inmanta.execute.util import Unknown
    from inmanta.export import dependency_manager, export
    from inmanta.plugins import Context, PluginException, allow_reference_values, plugin
    from inmanta.references import Reference, reference
    from inmanta.resources import Id, IgnoreResourceException, resource
    from inmanta.resources import ManagedResource, PurgeableResource, Resource
    from inmanta_plugins.lab.support import attempt, copy_of, show, throw

    random.seed(0)

    @plugin
    def same(value: "any") -> "any":
        return value

    @plugin
    def look(value: "any", after: "any" = None) -> str:
        return attempt(lambda: value)

    @plugin
    def unknown() -> "any":
        return Unknown(None)

    @resource("lab::Record", agent="name", id_attribute="name")
    class Record(Resource):
        fields = ("content",)
"""

_PORTS = (
    'lab::Port(host=host, name="eth0")',
    'host.ports += [lab::Port(name="eth1", speed=100), lab::Port(name="lo")]',
    'for i in std::sequence(host.rank % 3):\n    lab::Port(host=host, name=f"p{i}", speed=i)\nend',
    'if lab::same(host.rank) > 1:\n    lab::Port(host=host, name="late")\nend',
    'if host.rank % 2 == 0:\n    host.uplink = lab::Port(host=host, name="up")\nend',
)
_RULES = (
    'host.rules += lab::Rule(name="deny")',
    'host.rules += [lab::Rule(name=word) for word in std::split("in,out", ",")]',
    "for port in host.ports:\n    host.rules += lab::Rule(name=port.name)\nend",
)
_MOTTOS = ('"up"', "std::upper(host.name)", "string(std::count(host.ports))")


def network(part):
    part.modules |= {"inmanta_plugins.std.resources", "inmanta_plugins.std.types", "unittest.mock"}
    part.add("project.yml", "name: generated\nmodulepath: libs")
    part.add("libs/lab/module.yml", "name: lab\nversion: 1.0\nlicense: Apache-2.0")
    part.add("libs/lab/plugins/support.py", _SUPPORT)
    part.model(_MODEL)
    part.python(_PYTHON)
    statements = [*part.some(_PORTS, 1, 3), *part.some(_RULES, 1, 2)]
    statements.append(f"host.motto = {part.pick(*_MOTTOS)}")
    part.rng.shuffle(statements)
    # floe pauses a call once it has missed five values, which takes more hosts than that.
    part.main(
        """
        import lab
        site = lab::Site(name="site")
        shared_list = ["s", "t"]
        shared_dict = {"mtu": 9000, "tags": ["d"]}
        hosts = [lab::Host(name=f"h{i}", rank=i, site=site) for i in std::sequence($count)]
        $scope
            $statements
        $end
        """,
        count=part.pick(2, 3, 4, 7, 8, 9),
        statements="\n".join(statements),
        **part.pick(
            {"scope": "for host in hosts:", "end": "end"},
            {
                "scope": "implementation wiring for lab::Host:\n    host = self",
                "end": "end\nimplement lab::Host using wiring",
            },
        ),
    )

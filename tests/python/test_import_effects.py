"""A module cannot tell that floe postpones imports: it sees what it sees with inmanta-core."""

import textwrap

import pytest

from conftest import run

# The body of a plugin. floe runs each in a process of its own, as one may complete the imports.
PROBES = {
    "settings": """
        import logging
        from inmanta.config import Config
        options = Config.get_config_options()
        return (
            sorted((section, name) for section in options for name in options[section]),
            Config.get("agent_rest_transport", "ssl"),
            Config.get("policy_engine", "executable"),
            logging.getLevelName(3),
            logging.getLogger("urllib3.connectionpool").level,
        )
    """,
    "submodule": """
        import dateutil, inmanta, logging, xml
        return (
            dateutil.parser.__name__,
            inmanta.server.protocol.ServerSlice,
            logging.handlers.WatchedFileHandler,
            hasattr(logging, "nothing"),
            hasattr(xml, "dom"),
        )
    """,
    "submodule_of_a_lazy_package": """
        import concurrent.futures, pydantic
        return hasattr(pydantic, "mypy"), hasattr(concurrent.futures, "thread")
    """,
    "models": """
        import inspect, pickle, pydantic, pydantic_core
        from inmanta.ast.export import Location, Position, Range
        from inmanta.data.model import PipConfig
        from inmanta.types import BaseModel
        class Mine(BaseModel):
            pip: PipConfig
        end = {"line": 1, "character": 2}
        inner = Location(uri="a", range={"start": end, "end": end}).range
        return (
            Mine.__pydantic_complete__,
            Mine.model_config,
            pydantic.BaseModel.model_config,
            pydantic_core.to_json(inner),
            pickle.loads(pickle.dumps(inner.start)).model_dump(),
            list(inspect.signature(PipConfig).parameters),
            Position.__pydantic_complete__,
            Range.model_rebuild(),
        )
    """,
    "subclasses": """
        from inmanta.ast import CompilerException
        from inmanta.types import BaseModel
        kinds = BaseModel.__subclasses__() + CompilerException.__subclasses__()
        return sorted({k.__name__ for k in kinds if k.__module__.startswith("inmanta.")})
    """,
    "modules": """
        import sys
        return [name in sys.modules for name in ("sqlalchemy", "inmanta.app", "requests", "wave")]
    """,
    "namespaces": """
        import inmanta.module, urllib
        return [
            (type(module), sorted(n for n in vars(module) if not n.startswith("__")))
            for module in (inmanta.module, urllib)
        ], vars(inmanta.module)["CommentedMap"], "__getattr__" in vars(urllib)
    """,
    "module_outside_the_model": """
        import inmanta_plugins.other
        return inmanta_plugins.other.FOUND
    """,
    "loggers": """
        import logging
        return [name in logging.root.manager.loggerDict for name in ("urllib3", "inmanta.data")]
    """,
    "filters_and_seeds": """
        import random, threading, warnings
        random.seed(1)
        with warnings.catch_warnings(record=True) as given:
            warnings.simplefilter("always")
            from inmanta.data import Environment
            from ruamel.yaml.error import UnsafeLoaderWarning
            for _ in range(2):
                warnings.warn("a", UnsafeLoaderWarning)
        return len(given), random.random(), threading.active_count()
    """,
    "client": """
        from inmanta.protocol import common, methods_v2
        from tornado.netutil import Resolver
        methods_v2.health
        return list(common.MethodProperties.methods), Resolver.configured_class()
    """,
}


def compile_probes(folder, program, names):
    plugins = "from inmanta.plugins import plugin\n"
    for name in names:
        body = textwrap.indent(textwrap.dedent(PROBES[name]), "        ")
        plugins += f"@plugin\ndef {name}() -> str:\n    def probe():{body}"
        plugins += f"    return '{name} ' + repr(probe())\n"
    files = {
        "project.yml": "name: test\nmodulepath: libs\n",
        "main.cf": "import m\n" + "".join(f"std::print(m::{name}())\n" for name in names),
        "libs/m/module.yml": "name: m\nversion: 1.0.0\nlicense: MIT\n",
        "libs/other/plugins/__init__.py": "import sys\nFOUND = 'sqlalchemy' in sys.modules\n",
        "libs/m/model/_init.cf": "",
        "libs/m/plugins/__init__.py": plugins,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    lines = run(program, "compile", cwd=folder).stdout.splitlines()
    return dict(line.split(" ", 1) for line in lines if line.partition(" ")[0] in names)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return compile_probes(tmp_path_factory.mktemp("core"), "inmanta", list(PROBES))


@pytest.mark.parametrize("name", PROBES)
def test_a_plugin_sees_the_same(expected, tmp_path, name):
    for _ in range(2):  # The second run starts without inmanta-core's project.
        assert compile_probes(tmp_path, "floe", [name]) == {name: expected[name]}

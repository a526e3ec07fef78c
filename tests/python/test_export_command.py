"""`floe export` has the flags and settings of `inmanta export`, and says where an export fails."""

import json

import pytest

from conftest import ENVIRONMENT, run
from floe_inmanta.export import flags

CODE = """
from inmanta.config import Config
from inmanta.export import dependency_manager, export

@resource("probe::Node", agent="name", id_attribute="name")
class Exported(PurgeableResource):
    fields = ("got",)
    get_purged = get_purge_on_delete = staticmethod(lambda *_: False)

    @staticmethod
    def get_got(_, node):
        return eval(node.name)  # The getter's line.

@resource("__config__::Own", agent="name", id_attribute="name")
class Own(Exported):
    def __init__(self, identity):
        super().__init__(identity)

@dependency_manager
def close_ring(_, resources):
    items = {item.name: item for item in resources.values() if isinstance(item, Item)}
    if "closing" in items:
        items["closing"].requires.add(items["a"])
    if "void" in items:
        items["void"].requires = None
    if "lost" in items:
        items["lost"].requires.add("probe::Item[probe,name=absent]")

@export("show", "probe::Item")
def show(exporter, types):
    print([item.name for item in types["probe::Item"]], exporter.options.metadata)
    print(sorted((name, sorted(part.items())) for name, part in Config.config_as_dict().items()))
"""
ROUTES = {"floe": {}, "inmanta": {"FLOE_COMPILER": "1"}}


def export(project, *more, program="floe", **keywords):
    return run(program, "export", "-j", "out.json", *more, cwd=project, **keywords)


def test_every_flag_gives_the_options_of_inmanta_core():
    import inmanta.app

    theirs = inmanta.app.cmd_parser()
    (commands,) = (action.choices for action in theirs._actions if type(action.choices) is dict)

    def uses(parser, *left_out):
        for action in parser._actions:
            argument = [] if action.nargs == 0 else [max(action.choices or ["text"])]
            if action.dest not in ("help", *left_out):
                yield from ([flag, *argument] for flag in action.option_strings)

    lines = [["export"], ["-v", "-X", "export"], ["export", "--part", "-vv"]]
    lines += [["export", *words, *words] for words in uses(commands["export"])]
    lines += [[*words, "export"] for words in uses(theirs, "profile", "inmanta_version")]
    assert len(lines) > 35
    for line in lines:
        expected = vars(theirs.parse_args(line))
        for name in ("func", "require_project", "inmanta_version"):
            del expected[name]
        assert vars(flags.parse(line)) == expected | {"other": []}, line


def test_export_plugins_see_the_same_settings(make_project):
    project = make_project('probe::Item(name="a")', CODE)
    (project / ".inmanta").write_text("[config]\nexport=show\n[compiler_rest_transport]\nssl=true")
    (project / "more.cfg").write_text("[mine]\nkey=value\n")
    words = ["-c", "more.cfg", "--warnings", "ignore", "export", "-j", "out.json", "--no-ssl"]
    words += ["--token", "t", "--no-cache", "--metadata", "why", "--ssl-ca-cert", "ca.pem"]
    words += ["--partial", "-e", ENVIRONMENT, "--server_address", "127.0.0.1", "--server_port", 1]
    ours, theirs = (
        run(program, *words, cwd=project).stdout.splitlines()[-2:] for program in ROUTES
    )
    assert ours == theirs
    assert ours[0] == "['a'] why"
    assert "('ssl', 'false')" in ours[1]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (
            'probe::Node(name="1 / 0")',
            ["field `got` of `probe::Node[1 / 0,name=1 / 0]`", "main.cf:2", "in `get_got`, at"],
        ),
        (
            'probe::Node(name="{1}")',
            ["field `got` of `probe::Node[{1},name={1}]` (main.cf:2)", "its getter is at libs/"],
        ),
        (
            'probe::Node(name="node")',
            ["field `got` of `probe::Node[node,", "its getter is at libs/"],
        ),
        (
            'Own(name="1 / 0")\nentity Own extends probe::Item:\nend\nimplement Own using parents',
            ["in `__config__::Own[1 / 0,name=1 / 0]`"],
        ),
        ('probe::Item(name="a", requires=probe::unknown())', ["a value that is not known yet"]),
        ('probe::Item(name="void")', ["`requires` of `probe::Item[probe,name=void]` (main.cf:2)"]),
        ('probe::Item(name="a")\nprobe::Item(name="a")', ["main.cf:3", "a]` (main.cf:2)"]),
        ('probe::Item(name="lost")', ["(main.cf:2) requires `probe::Item[probe,name=absent]`"]),
        (
            'last = probe::Item(name="closing")\na = probe::Item(name="a")\na.requires = last',
            [
                "closing]` (main.cf:2) requires `probe::Item[probe,name=a]`, as a module's code",
                "a]` (main.cf:3) requires `probe::Item[probe,name=closing]`, at main.cf:4",
            ],
        ),
        (
            'a = probe::Item(name="a")\nb = probe::Item(name="b", requires=a)\n'
            'a.requires = b\na.requires = probe::Item(name="later")',
            ["a]` (main.cf:2) requires `probe::Item[probe,name=b]`, at main.cf:4"],
        ),
    ],
    ids=[
        *("getter", "no JSON", "an instance", "own constructor", "unknown", "no set"),
        *("twice", "absent", "ring", "ring with more"),
    ],
)
def test_an_error_has_its_lines_and_leaves_the_file(make_project, model, expected):
    project = make_project(model, CODE)
    (project / "out.json").write_text("earlier")
    for program, switch in ROUTES.items():
        shown = export(project, program=program, status=1, **switch).stderr
        assert "= EXPORT FAILURE =" in shown
        assert [text for text in expected if text not in shown] == [], shown
        assert (project / "out.json").read_text() == "earlier"


def test_a_value_without_json_shows_no_secret(make_project):
    model = 'password = "hunter2-hunter2"\nprobe::Node(name="{*node.tags}", tags=[password])'
    shown = export(make_project(model, CODE), status=1)
    assert "is not JSON serializable" in shown.stderr
    assert "hunter2" not in shown.stdout + shown.stderr


def test_a_patched_exporter_keeps_the_file_after_a_failed_compile(make_project):
    patch = """
    import inmanta.export
    listed = inmanta.export.Exporter.resources_to_list
    inmanta.export.Exporter.resources_to_list = lambda self: [*listed(self), "patched"]
    """
    project = make_project('probe::Item(name="a")', patch)
    export(project)
    (project / "main.cf").write_text('import probe\nstd::assert(false, "no")\n')
    export(project, program="inmanta", status=1, FLOE_COMPILER="1")
    assert json.loads((project / "out.json").read_text())[1:] == ["patched"]


def test_an_export_writes_and_imports_only_what_it_needs(make_project):
    project = make_project('probe::Item(name="a", requires=probe::Item(name="b"))')
    before = set(project.iterdir())
    loaded = export(project, "-g", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "floe_inmanta.export.plan" in loaded
    assert "inmanta.app" not in loaded
    assert {path.name for path in set(project.iterdir()) - before} == {
        "out.json",
        "dependencies.dot",
    }
    graph = (project / "dependencies.dot").read_text()
    export(project, "-g", program="inmanta")
    assert sorted(graph.splitlines()) == sorted(
        (project / "dependencies.dot").read_text().splitlines()
    )


def test_only_a_partial_export_removes_sets(make_project):
    shown = export(make_project(""), status=1, INMANTA_REMOVED_RESOURCE_SET_ID="a b").stderr
    assert "names `a`, but only an export with --partial" in shown

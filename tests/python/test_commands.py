"""The installed commands, as a user runs them."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ENVIRONMENT, HERE, NEEDS_A_RESTART, run

# Only floe compiles it.
ONLY_FLOE = NEEDS_A_RESTART + "std::print(size)"


def test_compile_hands_over_to_python(make_project, tmp_path):
    make_project('probe::chatter("once")\nstd::print(std::environment())' + NEEDS_A_RESTART)
    flags = ["-e", ENVIRONMENT, "--dump", "model.json", "--max-restarts", "1"]
    done = run("floe", "compile", "project", *flags, cwd=tmp_path)
    assert sorted(done.stdout.splitlines()) == [ENVIRONMENT, "printed once"]
    counts = [done.stderr.count(f"{word} once") for word in ("complained", "logged", "warned")]
    assert counts == [2, 2, 1]  # Logs and standard error pass at once, in each attempt.
    assert "probe::Node" in (tmp_path / "model.json").read_text()


def test_plain_model_starts_no_interpreter(tmp_path):
    (tmp_path / "plain.cf").write_text('std::print(std::upper("a"))')
    assert run("floe", "compile", "plain.cf", cwd=tmp_path, PYTHONHOME="/nowhere").stdout == "A\n"


def test_lone_file_can_use_python(tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/a.j2").write_text("{{ n + 1 }}")
    (tmp_path / "lone.cf").write_text('n = 1\nstd::print(std::template("/a.j2"))')
    assert run("floe", "compile", "lone.cf", cwd=tmp_path).stdout == "2\n"


def test_traceback_is_under_the_call(make_project):
    message = run("floe", "compile", cwd=make_project("x = probe::crash()"), status=1).stderr
    parts = ["`probe::crash` raised ZeroDivisionError", "main.cf:2:5", "in crash", "return a // b"]
    places = [message.index(part) for part in parts]
    assert places == sorted(places)
    assert "site-packages" not in message


def test_warnings_can_be_errors(make_project):
    project = make_project("probe::old()")
    assert "main.cf:2:1" in run("floe", "compile", cwd=project).stderr
    assert run("floe", "--warnings", "ignore", "compile", cwd=project).stderr == ""
    run("floe", "--warnings", "error", "compile", cwd=project, status=1)


def test_missing_module_names_its_package(make_project):
    project = make_project("")
    (project / "libs/probe/plugins/extra.py").write_text("import inmanta_plugins.not_here")
    message = run("floe", "compile", cwd=project, status=1).stderr
    assert "pip install inmanta-module-not-here" in message
    assert "extra.py" in message


def test_dataclass_must_match_its_entity(make_project):
    project = make_project("")
    model = project / "libs/probe/model/_init.cf"
    model.write_text(model.read_text().replace("    int x\n", "    string x\n"))
    assert "entity Point" in run("floe", "compile", cwd=project, status=1).stderr


def test_check_order_resets_plugins_between_compiles(make_project):
    run("floe", "check-order", cwd=make_project("n = probe::next_number()"))


def test_interrupt_ends_a_plugin(make_project):
    sleep = "(__import__('os').write(1, b'ready'), __import__('time').sleep(100))"
    command = [Path(sys.executable).with_name("floe"), "compile"]
    project = make_project(f'probe::evaluate("{sleep}")')
    with subprocess.Popen(
        command,
        cwd=project,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell's background jobs ignore the signal, and so would their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as floe:
        assert floe.stdout.read(5) == b"ready"
        floe.send_signal(signal.SIGINT)
        assert b"Traceback" not in floe.communicate(timeout=60)[1]
    assert floe.returncode == -signal.SIGINT


def test_export_reports_errors(make_project):
    project = make_project('probe::refuse("no way")\nprobe::Node(name=1)')
    arguments = ["export", "-j", "out.json", "--export-compile-data"]
    message = run("floe", *arguments, cwd=project, status=1).stderr
    assert "main.cf:2:1" in message
    assert "main.cf:3:" in message
    errors = json.loads((project / "compile_data.json").read_text())["errors"]
    by_category = {error["category"]: error for error in errors}
    assert by_category.keys() == {"plugin_exception", "runtime_error"}
    assert by_category["plugin_exception"]["message"] == "no way"
    assert by_category["plugin_exception"]["location"]["range"]["start"]["line"] == 1


def test_export_takes_limits_and_refuses_other_words(make_project):
    project = make_project(NEEDS_A_RESTART)
    run("floe", "export", "-j", "out.json", "--max-restarts", "0", cwd=project, status=1)
    assert "`--nonsense`" in run("floe", "export", "--nonsense", cwd=project, status=2).stderr


def test_switch_is_off_until_it_is_set(make_project):
    project = make_project(ONLY_FLOE)
    run("inmanta", "compile", cwd=project, status=1)
    assert "1" in run("inmanta", "compile", cwd=project, FLOE_COMPILER="1").stdout.splitlines()
    as_orchestrator = ["-m", "inmanta.app", "export", "-X", "-j", "out.json"]
    printed = run("python", *as_orchestrator, cwd=project, FLOE_COMPILER="1").stdout
    assert "1" in printed.splitlines()


def test_pytest_flag(tmp_path):
    module = shutil.copytree(HERE / "probe", tmp_path / "probe")
    (module / "tests").mkdir()
    (module / "tests/test_it.py").write_text(
        "def test_it(project):\n"
        f"    project.compile({'import probe' + ONLY_FLOE!r})\n"
        "    assert project.get_stdout() == '1\\n'\n"
        "    assert len(project.get_instances('probe::Node')) == 3\n"
    )
    assert "1 failed" in run("pytest", "--no-load-plugins", cwd=module, status=1).stdout
    assert "1 passed" in run("pytest", "--floe", cwd=module).stdout


NEWEST = int(
    re.search(r"^inmanta-core==(\d+)", (HERE.parents[1] / "tools/releases.txt").read_text(), re.M)[
        1
    ]
)


@pytest.mark.parametrize("version", ["17.0.0", f"{NEWEST + 1}.0.0"])
def test_other_releases_are_refused(make_project, tmp_path, version):
    (tmp_path / "inmanta").mkdir()
    (tmp_path / "inmanta/__init__.py").write_text(f"__version__ = {version!r}")
    done = run("floe", "compile", cwd=make_project(""), status=1, PYTHONPATH=str(tmp_path))
    assert f"18.0 to {NEWEST}.x, but here it is at {version}" in done.stderr


def test_crosscheck_shows_differences(make_project):
    uses_floe = "str('floe_inmanta.host' in __import__('sys').modules)"
    project = make_project(f'probe::Item(name="a", content=probe::evaluate("{uses_floe}"))')
    report = run("floe", "crosscheck", cwd=project, status=1, FLOE_COMPILER="1").stdout
    sides = '\n  inmanta-core: "False"\n  floe:         "True"\n'
    assert f"resource probe::Item[probe,name=a], field content{sides}" in report
    assert re.search(r"instance probe::Item[\[(]", report)
    assert report.count("s of CPU") == 2


def test_crosscheck_names_the_relation_and_the_line_behind_an_order(make_project):
    model = """\
for n in std::sequence(6):
    hub.requires += probe::Item(name=f"item-{n}", content="")
end
hub = probe::Item(name="hub", content=std::json_dumps([item.name for item in hub.requires]))
"""
    project = make_project(model)
    assert run("floe", "crosscheck", cwd=project).stdout.endswith("no differences\n")
    report = run("floe", "crosscheck", cwd=project, status=1, FLOE_FLAGS="--shuffle 1").stdout
    line = len((project / "main.cf").read_text().rstrip().splitlines())
    assert "note: only the order differs\n" in report
    assert re.search(
        rf"order of std::Entity.requires, which is read at \S*main.cf:{line}\n", report
    )


@pytest.mark.parametrize(
    ("model", "certain", "possible"),
    [
        ('x = "Évry" + r"é"', 1, 1),
        ('probe::Item(name="Liège", content="")', 3, 1),
        ('x = std::length("Liège")', 0, 1),
        ('std::assert(std::length("é") == 1)', 0, 1),
        (
            """x = [r"é", probe::evaluate("'floe_inmanta.host' in __import__('sys').modules")]""",
            0,
            0,
        ),
    ],
)
def test_crosscheck_names_a_misread_accent(make_project, model, certain, possible):
    report = run("floe", "crosscheck", cwd=make_project(model), status=1).stdout
    assert report.count("note: inmanta-core misreads text") == certain
    assert report.count("note: this may be the cause: at main.cf:2:") == possible


def test_crosscheck_reads_the_flags_before_it_compiles(make_project):
    done = run("floe", "crosscheck", cwd=make_project(""), status=2, FLOE_FLAGS="--max-nesting 0")
    assert "FLOE_FLAGS" in done.stderr


def test_crosscheck_tells_which_compiler_failed(make_project):
    report = run("floe", "crosscheck", cwd=make_project(ONLY_FLOE), status=1).stdout
    assert report.startswith("inmanta-core failed:")
    assert "floe failed" not in report


DIAMOND = """
entity Top:
    int x = 1
end
entity Left extends Top:
end
entity Right extends Top:
    int x = 2
end
entity Bottom extends Left, Right:
end
implement Bottom using std::none
bottom = Bottom()
std::print(bottom.x)
"""


def test_diamond_inherits_as_in_the_installed_release(make_project):
    project = make_project(DIAMOND)
    (project / "plain.cf").write_text(DIAMOND)
    expected = run("inmanta", "compile", "-f", "plain.cf", cwd=project).stdout.splitlines()[-1]
    for command in (["compile"], ["compile", "-f", "plain.cf"], ["export", "-j", "out.json"]):
        assert expected in run("floe", *command, cwd=project).stdout.splitlines()

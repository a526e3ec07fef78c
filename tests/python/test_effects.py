"""What a compile prints, runs and writes, however it ends."""

import json
import signal

import pytest

from conftest import NEEDS_A_RESTART, run

CODE = """
import os, signal, subprocess, time

@plugin
def execute(context: Context, code: str, after: object = None) -> None:
    exec(code, globals() | {"context": context})

@plugin
def time_out(number: int) -> int:
    with open("calls", "a") as calls:
        calls.write("x")
    raise TimeoutError
"""


def after_printing(code):
    return f"probe::execute({code!r}, [probe::finalize_later(), std::print('first')])"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("sys.exit(3)", 3),
        ("raise KeyboardInterrupt", -signal.SIGINT),
        ("os.kill(os.getpid(), signal.SIGTERM); time.sleep(100)", -signal.SIGTERM),
    ],
)
def test_output_and_finalizers_survive(make_project, code, status):
    done = run("floe", "compile", cwd=make_project(after_printing(code), CODE), status=status)
    assert done.stdout == "first\nfinalized\n"


@pytest.mark.parametrize(
    "code",
    [
        "subprocess.run(['echo', 'second'])",
        "os.system('echo second')",
        "os.wait() if os.fork() else (print('second', flush=True), os._exit(0))",
        "os.write(sys.stdout.fileno(), b'second' + bytes([10]))",
        "sys.stdout.buffer.write(b'second' + bytes([10]))",
        "print(input())",
        "print(sys.stdin.read(), end='')",
        "print('second' if (sys.stdout.mode, sys.stdout.buffer.mode) == ('w', 'wb') else '')",
    ],
)
def test_output_keeps_its_order(make_project, code):
    done = run("floe", "compile", cwd=make_project(after_printing(code), CODE), typed="second\n")
    assert done.stdout == "first\nsecond\nfinalized\n"


def test_what_was_shown_early_is_not_repeated_after_a_restart(make_project):
    project = make_project(after_printing("sys.stdout.flush()") + NEEDS_A_RESTART, CODE)
    done = run("floe", "compile", "--max-restarts", "1", cwd=project)
    assert done.stdout == "first\nfinalized\nfinalized\n"  # Each attempt closes what it opened.


def test_logs_and_errors_pass_at_once(make_project):
    code = "logging.warning('logged'); print('complained', file=sys.stderr); os._exit(4)"
    done = run("floe", "compile", cwd=make_project(after_printing(code), CODE), status=4)
    assert done.stderr.endswith("logged\ncomplained\n")


def test_a_finalizer_sees_the_model(make_project):
    code = "finalizer(lambda: print(len(context.get_type('probe::Node').get_all_instances())))"
    project = make_project(f"probe::execute({code!r})\nprobe::Node(name='a')", CODE)
    assert run("floe", "compile", cwd=project).stdout == "1\n"


@pytest.mark.parametrize(
    ("count", "most"), [("500", 1), ("500 + std::count(node.children)", 3)], ids=["final", "frozen"]
)
def test_a_failing_call_is_not_made_for_every_instance(make_project, count, most):
    loop = f"for n in std::sequence({count}):\n    probe::time_out(n)\nend"
    project = make_project(f"node = probe::Node(name='a')\n{loop}", CODE)
    assert run("floe", "compile", cwd=project, status=1).stderr.count("error: ") == 1
    assert 1 <= len((project / "calls").read_text()) <= most


def test_an_error_from_a_wrong_freeze_is_not_final(make_project):
    loop = "for n in std::sequence(50 - 50 * size):\n    probe::crash()\nend\nstd::print(size)"
    assert run("floe", "compile", cwd=make_project(NEEDS_A_RESTART + loop, CODE)).stdout == "1\n"


@pytest.mark.parametrize("command", [["compile"], ["export", "-j", "out.json"]])
def test_each_kind_of_warning_is_given_once(make_project, command):
    entities = "".join(f"entity E{n}:\n    number n\nend\n" for n in range(30))
    said = run("floe", *command, cwd=make_project(entities))
    assert (said.stdout + said.stderr).count("`number`") == 1
    assert "29 more" in said.stdout + said.stderr


@pytest.mark.parametrize(
    "fault",
    [
        "x = y",
        "probe::Item(name='twice')\n" * 2,
        "probe::execute('import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))')\n"
        "probe::Item(name='b')",
    ],
    ids=["compile", "export", "write"],
)
def test_a_failed_export_leaves_the_last_one_whole(make_project, fault):
    project = make_project('probe::Item(name="kept")', CODE)
    run("floe", "export", "-j", "out.json", cwd=project)
    before = sorted(project.iterdir())
    run("floe", "export", "-j", "out.json", cwd=make_project(fault, CODE), status=1)
    assert [resource["name"] for resource in json.loads((project / "out.json").read_text())] == [
        "kept"
    ]
    assert sorted(project.iterdir()) == before

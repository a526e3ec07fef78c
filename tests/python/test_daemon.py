"""A warm run cannot be told from a cold one, and none is ever needed."""

import contextlib
import os
import random
import re
import shutil
import signal
import stat
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

from conftest import run

BIN = Path(sys.executable).parent
CODE = """
import os, signal, time

@plugin
def surroundings() -> str:
    mask = os.umask(0)
    variables = sorted(item for item in os.environ.items() if item[0] not in ("FLOE_DAEMON", "_"))
    streams = [(s.name, s.line_buffering, s.seekable()) for s in (sys.stdin, sys.stderr)]
    return repr([mask, variables, os.getcwd(), sys.path, sys.argv[1:], streams, hash("a"),
                 signal.getsignal(signal.SIGHUP), len(kept), kept.append(1), time.tzname])

@plugin
def linger() -> None:
    if "STARTS" in os.environ:
        __import__("subprocess").Popen(["sleep", "600"])
    with open("began", "a") as began:
        began.write(f"{os.getpid()} ")
    while not os.path.exists("go"):
        time.sleep(0.02)
"""
ROUTES = [
    ([BIN / "floe", "compile"], {}),
    ([BIN / "floe", "export", "-j", "out.json"], {}),
    ([BIN / "inmanta", "compile"], {"FLOE_COMPILER": "1"}),
    ([BIN / "python", "-m", "inmanta.app", "export", "-j", "out.json"], {"FLOE_COMPILER": "true"}),
]


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_alive(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class Project:
    def __init__(self, folder):
        self.folder = folder

    def daemon(self, *words, status=0):
        return run("floe", "daemon", *words, cwd=self.folder, status=status).stdout

    def figure(self, name):
        return int(re.search(rf"^{name} (\d+)$", self.daemon("status"), re.MULTILINE)[1])

    def say(self, expression):
        (self.folder / "main.cf").write_text(f"import probe\nstd::print({expression})\n")

    def compile(self, **variables):
        return run("floe", "compile", cwd=self.folder, **variables).stdout

    def begin(self):
        """Gives the client, and the process in which the plugin lingers."""
        self.say("probe::linger()")
        client = subprocess.Popen(
            [BIN / "floe", "compile"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        wait_until(self.began)
        assert self.began() != [client.pid]
        return client, self.began()[0]

    def began(self):
        record = self.folder / "began"
        return list(map(int, record.read_text().split())) if record.exists() else []


@pytest.fixture
def cold(make_project, tmp_path, monkeypatch):
    for name in ("run", "site"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "run"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    project = Project(make_project("", CODE))
    yield project
    project.daemon("stop")


@pytest.fixture
def warm(cold):
    cold.daemon("start")
    return cold


def test_it_runs_only_when_asked(cold):
    cold.compile()
    assert "no daemon" in cold.daemon("status", status=1)
    cold.daemon("start")
    pid = cold.figure("pid")
    assert f"pid {pid}" in cold.daemon("start")
    cold.compile()
    cold.compile(FLOE_DAEMON="0")
    assert cold.figure("compiles") == 1
    cold.daemon("stop")
    wait_until(lambda: not is_alive(pid))


@pytest.mark.parametrize(("command", "switch"), [ROUTES[0], ROUTES[3]], ids=["floe", "inmanta"])
def test_a_variable_starts_it_and_it_keeps_nothing_of_the_starter(cold, command, switch):
    run(command[0].name, *command[1:], cwd=cold.folder, FLOE_DAEMON="1", LD_KEY="s3cret", **switch)
    process = Path(f"/proc/{cold.figure('pid')}")
    assert cold.figure("compiles") == 1
    assert b"s3cret" not in (process / "environ").read_bytes()
    assert not any("pipe" in str(link.readlink()) for link in (process / "fd").iterdir())
    cold.say("probe::surroundings()")
    assert "s3cret" not in cold.compile()


def test_it_ends_when_idle(cold):
    pid = int(re.search(r"pid (\d+)", cold.daemon("start", "--idle-timeout", "2"))[1])
    wait_until(lambda: not is_alive(pid))
    cold.daemon("status", status=1)


def test_only_its_user_can_open_its_folder(warm, tmp_path):
    (folder,) = (tmp_path / "run").iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    folder.chmod(0o755)
    warm.compile()
    assert "only you can open" in run("floe", "daemon", "start", cwd=warm.folder, status=1).stderr
    folder.chmod(0o700)
    assert warm.figure("compiles") == 0


def edit(rng, folder):
    n, probe = rng.randrange(10), folder / "libs/probe"
    part = probe / "model/part.cf"
    match rng.randrange(9):
        case 0 | 1:
            (folder / "main.cf").write_text(
                "import probe\nimport probe::part\n"
                "std::print([probe::surroundings(), probe::number(), probe::part::n])\n"
                f'probe::Item(name="{n}", content=std::template("probe/n.j2"))\n'
                + rng.choice(["", "", "x = y", "probe::crash()"])
            )
        case 2:
            part.write_text(f"n = {n}" if n else "n =")
        case 3:
            with (probe / "plugins/__init__.py").open("a") as code:
                code.write(f"\n@plugin\ndef number() -> int:\n    return {n}\n")
        case 4:
            (probe / "templates/n.j2").write_text(str(n))
        case 5 if part.exists():
            part.rename(part.with_suffix(".old"))
        case 5 | 6:
            (folder / "draft").write_text(f"n = {n}{n}")
            (folder / "draft").replace(part)
        case 7:
            (folder / "project.yml").write_text(
                f"name: test\nmodulepath: {'libs' if n else 'other'}\n"
            )
        case 8:
            (folder / ".inmanta").write_text(
                f"[warnings]\ndefault={rng.choice(['ignore', 'warn'])}\n"
            )


def test_random_edits_and_surroundings_give_what_a_cold_run_gives(warm):
    rng, rounds = random.Random(1), int(os.environ.get("DAEMON_ROUNDS", "20"))
    for _ in range(40):
        edit(rng, warm.folder)
    statuses = set()
    for number in range(rounds):
        for _ in range(2):
            edit(rng, warm.folder)
        command, variables = rng.choice(ROUTES)
        variables = variables | dict(
            rng.sample(
                [
                    ("A", str(number)),
                    ("B", "é"),
                    ("NO_COLOR", "1"),
                    ("FLOE_FLAGS", "--max-steps 9999999"),
                ],
                2,
            )
        )
        variables |= rng.choice([{}] * 8 + [{"PYTHONHASHSEED": "2"}, {"TZ": "XYZ3"}])
        place, mask = rng.choice([warm.folder, warm.folder / "libs"]), rng.choice([0o22, 0o77])
        hang_up = rng.choice([signal.SIG_IGN, signal.SIG_IGN, signal.SIG_DFL])
        seen = []
        for use in ("", "0"):
            done = subprocess.run(
                command,
                cwd=place,
                env=os.environ | variables | {"FLOE_DAEMON": use},
                umask=mask,
                input="",
                capture_output=True,
                text=True,
                preexec_fn=lambda how=hang_up: signal.signal(signal.SIGHUP, how),
            )
            exported = place / "out.json"
            output = re.sub("0x[0-9a-f]+", "", done.stdout)
            seen.append(
                (
                    done.returncode,
                    output,
                    done.stderr,
                    exported.exists() and (exported.read_text(), exported.stat().st_mode),
                )
            )
            exported.unlink(missing_ok=True)
        assert seen[0] == seen[1], f"in round {number}"
        statuses.add(seen[0][0])
    assert statuses == {0, 1}
    assert rounds / 2 < warm.figure("compiles") <= rounds


def test_an_installed_package_and_an_edit_within_the_second_take_effect(warm, tmp_path):
    warm.say("""probe::evaluate("__import__('late').n")""")
    (tmp_path / "site/late.py").write_text("n = 0")
    assert warm.compile() == "0\n"
    warm.daemon("start")
    for n in range(1, 6):
        (tmp_path / "site/late.py").write_text(f"n = {n}")
        assert warm.compile() == f"{n}\n"
    assert warm.figure("compiles") == 5


def test_a_new_floe_takes_effect(cold, tmp_path):
    installed = Path(sysconfig.get_path("purelib"))
    copy = shutil.copytree(installed / "floe_inmanta", tmp_path / "site/floe_inmanta")
    copy.with_suffix(".libs").symlink_to(installed / "floe_inmanta.libs")
    cold.say("""probe::evaluate("getattr(sys.modules['floe_inmanta'], 'n', 1)")""")
    time.sleep(0.1)
    cold.daemon("start")
    assert (cold.compile(), cold.figure("compiles")) == ("1\n", 1)
    (copy / "__init__.py").write_text("n = 2")
    assert cold.compile() == "2\n"
    wait_until(lambda: cold.compile() == "2\n" and cold.figure("compiles") > 0)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "stuck"])
def test_without_a_working_daemon_it_runs_cold(warm, number):
    os.kill(warm.figure("pid"), number)
    warm.say("probe::next_number()")
    assert warm.compile() == "1\n"


def test_compiles_go_on_side_by_side_when_the_daemon_is_killed(warm):
    clients = [warm.begin()[0] for _ in range(2)]
    wait_until(lambda: len(warm.began()) == 2)
    os.kill(warm.figure("pid"), signal.SIGKILL)
    (warm.folder / "go").touch()
    assert [(client.communicate()[0], client.returncode) for client in clients] == [
        ("None\n", 0)
    ] * 2
    assert len(warm.began()) == 2


@pytest.mark.parametrize("victim", ["child", "watcher"])
def test_a_compile_that_is_killed_does_not_run_again(warm, victim):
    client, child = warm.begin()
    watcher = int(Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[1])
    os.kill(child if victim == "child" else watcher, signal.SIGKILL)
    client.communicate()
    assert client.returncode == (-signal.SIGKILL if victim == "child" else 1)
    wait_until(lambda: not is_alive(child))
    assert warm.began() == [child]
    warm.say("1")
    assert (warm.compile(), warm.figure("compiles")) == ("1\n", 2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_client_ends_the_child(warm, number):
    client, child = warm.begin()
    client.send_signal(number)
    client.communicate()
    assert client.returncode == -number
    wait_until(lambda: not is_alive(child))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_what_a_plugin_has_started_ends_too(warm, number, monkeypatch):
    monkeypatch.setenv("STARTS", "1")
    client, _ = warm.begin()
    client.send_signal(number)
    client.communicate(timeout=60)  # Until the last holder of its pipe is gone.


def test_ctrl_c_while_the_daemon_is_busy_exports_nothing(warm):
    daemon, (command, switch) = warm.figure("pid"), ROUTES[3]
    os.kill(daemon, signal.SIGSTOP)
    client = subprocess.Popen(
        command,
        cwd=warm.folder,
        env=os.environ | switch,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    descriptors = Path(f"/proc/{client.pid}/fd")
    wait_until(lambda: any(link.is_socket() for link in descriptors.iterdir()))
    client.send_signal(signal.SIGINT)
    os.kill(daemon, signal.SIGCONT)
    assert client.wait() == -signal.SIGINT
    assert not (warm.folder / "out.json").exists()


def test_a_default_that_python_sets_at_its_start_gives_way_to_the_caller(cold, tmp_path):
    (tmp_path / "site/sitecustomize.py").write_text("import os; os.environ.setdefault('A', 'x')")
    cold.say("""probe::evaluate("os.environ['A']")""")
    time.sleep(0.1)
    cold.daemon("start")
    assert (cold.compile(), cold.compile(A="mine")) == ("x\n", "mine\n")
    assert cold.figure("compiles") == 1


def test_further_descriptors_and_a_plain_model(warm):
    (warm.folder / "main.cf").write_text("x = 41 + 1")
    line = f"{BIN}/floe compile --dump /dev/fd/7 7>&1"
    done = subprocess.run(line, shell=True, cwd=warm.folder, capture_output=True, text=True)
    assert '"x":42' in done.stdout
    assert warm.figure("compiles") == 1


def test_watching_leaves_no_daemon_behind(cold):
    cold.say("probe::next_number()")
    command = [BIN / "floe", "compile", "--watch"]
    with subprocess.Popen(command, cwd=cold.folder, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert watcher.stdout.readline() == "1\n"
            cold.say("probe::next_number() + 1")
            assert watcher.stdout.readline() == "2\n"
            pid = cold.figure("pid")
        finally:
            watcher.kill()
    wait_until(lambda: not is_alive(pid))

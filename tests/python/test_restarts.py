"""A restart happens only after an attempt that stayed inside the process, and starts afresh."""

import json
import shutil
import socket
import subprocess

import pytest

from conftest import NEEDS_A_RESTART, run

CODE = """
import atexit, builtins, ctypes, fcntl, functools, itertools, os, socket, sqlite3, subprocess
import textwrap, threading, weakref
from concurrent.futures import ThreadPoolExecutor

@plugin
def execute(context: Context, code: str, after: object = None) -> object:
    return eval(code, globals() | {"context": context})
"""


def calling(code):
    """The call is on line 2, the read on line 5, and the late write on line 7."""
    return f"std::print(probe::execute({code!r})){NEEDS_A_RESTART}"


@pytest.mark.parametrize(
    ("at_import", "code", "said"),
    [
        ("", "open('ledger', 'a').write('x')", "this call changed the file `ledger`"),
        ("", "os.mkdir('lock')", "this call changed the file `lock`"),
        ("", "subprocess.call(['true'])", "this call started a process"),
        ("", "print('shown', flush=True)", "this call showed output"),
        ("", "print('shown', file=sys.stderr)", "already open"),
        ("", "os.write(1, b'shown')", "already open"),
        ("OUT = sys.stdout", "OUT.write('shown')", "already open"),
        ("", "sqlite3.connect('db').execute('create table t (a)') and 0", "already open"),
        (
            "LEDGER = open('ledger', 'a')",
            "LEDGER.write('x') + (LEDGER.flush() or 0)",
            "changed the file `ledger`",
        ),
        ("logging.Logger.shout = lambda self: None", "0", "has patched `logging.Logger.shout`"),
        ("textwrap.fill = functools.partial(lambda: 0)", "0", "has patched `textwrap.fill`"),
        ("textwrap.fill = functools.cache(lambda: 0)", "0", "has patched `textwrap.fill`"),
        (
            "class Own:\n    def fill(self): pass\ntextwrap.fill = Own().fill",
            "0",
            "has patched `textwrap.fill`",
        ),
        ("", "sys.stdin.readline()", "this call asked for input"),
        ("", "sys.stdin.buffer.read() and 0", "this call asked for input"),
        ("", "open('/dev/stdin').close()", "this call asked for input"),
        ("", "ctypes.CDLL(None).getpid()", "this call used a function in C"),
        ("HELD = open('main.cf')", "fcntl.flock(HELD, fcntl.LOCK_EX)", "holds a lock on a file"),
        (
            "",
            "threading.Thread(target=threading.Event().wait, daemon=True).start()",
            "has left a thread running",
        ),
    ],
)
def test_an_effect_rules_out_a_restart(make_project, at_import, code, said):
    project = make_project(calling(code), CODE + at_import)
    done = run("floe", "compile", cwd=project, status=1)
    for part in (said, "main.cf:5:", "main.cf:7:", "relation_precedence_policy", "--max-restarts"):
        assert part in done.stderr
    assert "main.cf:2:" in done.stderr or at_import
    assert (done.stdout + done.stderr.partition("error:")[0]).count("shown") <= 1
    assert not (project / "ledger").exists() or (project / "ledger").read_text() == "x"


def test_so_does_a_connection(make_project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"socket.create_connection({server.getsockname()}).close()"
        done = run("floe", "compile", cwd=make_project(calling(code), CODE), status=1)
    assert "this call opened a connection" in done.stderr


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize(("function", "status"), [("connect", 1), ("close", 0)])
def test_so_does_a_library_in_c_that_can_connect(make_project, function, status):
    project = make_project(calling("0"), CODE + "ctypes.CDLL('./libdriver.so')")
    source = f"extern int {function}(); void *used = {function};"
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", project / "libdriver.so"]
    subprocess.run(build, input=source, text=True, check=True)
    done = run("floe", "compile", cwd=project, status=status)
    assert ("a connection through `libdriver.so`" in done.stderr) == bool(status)


def test_so_does_a_file_or_a_connection_that_a_test_has_open(make_project):
    project = make_project(calling("sys.held.write(b'x')"), CODE)
    (project / "test_held.py").write_text("""
import socket, sys, pytest
from inmanta import ast, compiler, module

@pytest.mark.parametrize("kind", ["file", "connection"])
def test_held(kind):
    with socket.create_server(("127.0.0.1", 0)) as server, open("ledger", "wb") as sys.held:
        if kind == "connection":
            sys.held = socket.create_connection(server.getsockname()).makefile("wb")
        compiler.ProjectLoader.load(module.Project("."))
        with pytest.raises(ast.CompilerException, match="would repeat"):
            compiler.do_compile()
""")
    assert "2 passed" in run("pytest", "--floe", "-q", "test_held.py", cwd=project).stdout


@pytest.mark.parametrize(
    ("at_import", "code"),
    [
        ("", "logging.warning('logged')"),
        ("logging.getLogger().addHandler(logging.FileHandler('log'))", "logging.warning('logged')"),
        ("", "logging.root.addHandler(logging.StreamHandler(sys.stdout)) or logging.warning('')"),
        ("", "print('held') or open(os.devnull, 'w').close()"),
        ("", "context.get_data_dir() and None"),
        ("POOL = ThreadPoolExecutor()", "POOL.submit(lambda: None).result()"),
        (
            "HELD = open('main.cf')",
            "fcntl.flock(HELD, fcntl.LOCK_EX) or fcntl.flock(HELD, fcntl.LOCK_UN)",
        ),
        ("", "__import__('helper').unused"),
        ("print('imported', flush=True)", "None"),
        ("", "std::generate_password('new')"),
        ("import inmanta_plugins.std as std", "std.generate_password(context, 'new') and None"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["-v", "--trace", "trace.json"]], ids=["plain", "traced"])
def test_these_do_not(make_project, at_import, code, flags):
    model = f"{code}\n{calling('None')}" if code.startswith("std::") else calling(code)
    project = make_project(model, CODE + at_import)
    (project / "helper.py").write_text("unused = None")
    done = run("floe", "compile", *flags, cwd=project, PYTHONPATH=str(project))
    assert done.stdout.count("None") == 1
    assert done.stdout.count("imported") == at_import.count("imported")


def test_nor_does_a_password_that_is_copied_into_an_empty_file(make_project):
    project = make_project(f"std::generate_password('new')\n{calling('None')}", CODE)
    (project / "data/std").mkdir(parents=True)
    (project / "data/std/passwordfile.txt").touch()
    run("floe", "compile", cwd=project)


@pytest.mark.parametrize("variable", [False, True])
def test_max_restarts_allows_it(make_project, variable):
    project = make_project(calling("open('ledger', 'a').write('x')"), CODE)
    flags = ["--max-restarts", "100"]
    if variable:
        run("inmanta", "compile", cwd=project, FLOE_COMPILER="1", FLOE_FLAGS=" ".join(flags))
    else:
        run("floe", "compile", *flags, cwd=project)
    assert (project / "ledger").read_text() == "xx"


def test_an_attempt_that_is_known_to_be_void_has_no_effect(make_project):
    store = "probe::execute(f\"open('ledger', 'a').write('{size}')\", std::count(c.children))"
    model = NEEDS_A_RESTART.replace('probe::Node(name="c", parent=b)', f"c = LATE\n    {store}")
    project = make_project(model.replace("LATE", 'probe::Node(name="c", parent=b)'), CODE)
    run("floe", "compile", cwd=project)
    assert (project / "ledger").read_text() == "1"


@pytest.mark.parametrize(
    ("at_import", "code"),
    [
        ("numbers = itertools.count()", "next(numbers)"),
        ("class Pool:\n    taken = []", "Pool.taken.append(1) or len(Pool.taken) - 1"),
        ("once = functools.cache(lambda: [0, 1])", "once().pop(0)"),
        ("import helper", "next(helper.numbers)"),
        ("", "next(__import__('helper').numbers)"),
        ("", "int('TAKEN' in os.environ) + (os.environ.update(TAKEN='1') or 0)"),
        ("", "next(vars(sys).setdefault('numbers', itertools.count()))"),
        ("", "next(vars(builtins).setdefault('numbers', itertools.count()))"),
    ],
)
def test_modules_start_afresh(make_project, at_import, code):
    project = make_project(calling(code), CODE + at_import)
    (project / "helper.py").write_text("import itertools\nnumbers = itertools.count()")
    assert run("floe", "compile", cwd=project, PYTHONPATH=str(project)).stdout == "0\n"


@pytest.mark.parametrize(
    "hook",
    [
        "atexit.register(store.save)",
        "atexit.register(lambda: store.save())",
        "weakref.finalize(store, store.save)",
        "Store.__del__ = Store.save",
    ],
)
def test_an_abandoned_attempt_saves_nothing_at_exit(make_project, hook):
    code = """
class Store(list):
    def save(self):
        with open("ledger", "a") as ledger:
            ledger.write(repr(self))

store = Store()
"""
    model = NEEDS_A_RESTART + 'probe::execute(f"store.append({size})")'
    project = make_project(model, CODE + code + hook)
    run("floe", "compile", cwd=project)
    assert (project / "ledger").read_text() == "[1]"


def test_a_password_is_as_long_as_the_last_attempt_asks(make_project):
    model = f"probe::execute('0'){NEEDS_A_RESTART}"
    project = make_project(model + "std::print(std::generate_password('new', 10 + size))", CODE)
    stored = project / "data/std/passwordfile.txt"
    stored.parent.mkdir(parents=True)
    stored.write_text("old=kept\n")
    password = run("floe", "compile", cwd=project).stdout
    assert len(password.strip()) == 11
    assert stored.read_text() == f"old=kept\nnew={password}"


def test_what_a_module_registers_is_there_once(make_project):
    code = """
from inmanta.export import dependency_manager

dependency_manager(lambda types, resources: print("managed"))
finalizer(lambda: print("finalized", counter))
"""
    model = "point = probe::Point(x=probe::next_number())\ncopy = probe::mirror(point)\n"
    model += 'node = a\ngreeting = "hello"\n'
    model += f'probe::Item(name="a", content=std::template("probe/node.j2")){NEEDS_A_RESTART}'
    project = make_project(model, code)
    lines = run("floe", "export", "-j", "out.json", cwd=project).stdout.splitlines()
    assert [line for line in lines if line.startswith(("man", "fin"))] == ["finalized 1", "managed"]
    assert len(json.loads((project / "out.json").read_text())) == 1

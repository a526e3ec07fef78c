"""What a module leaves for the end of the process happens, as in any Python program."""

import gzip
import signal
import zipfile

import pytest

from conftest import run

COMMANDS = [("compile",), ("export", "-j", "out.json")]
LEFT_OVER = """
import atexit, concurrent.futures, ctypes, gzip, tempfile, threading, zipfile

def leave(name, text="kept", write=open):
    with write(name, "w") as file:
        file.write(text)

def after_the_main_thread():
    threading.main_thread().join()
    leave("thread")

def suspended(write=leave):
    try:
        yield
    finally:
        write("generator")

class Saving:
    def __del__(self, write=leave):
        write("finalizer")

holding = threading.Event()

def hold(thing):
    holding.set()
    threading.Event().wait()

class Holder:
    pass

@plugin
def act() -> None:
    global kept
"""
# By the file that must hold "kept" in the end.
LEAVINGS = {
    "text": "kept = open('text', 'w'); kept.write('kept')",
    "binary": "Holder.file = open('binary', 'w+b'); Holder.file.write(b'kept')",
    "packed": "kept = gzip.open('packed', 'wt'); kept.write('kept')",
    "archive": "kept = zipfile.ZipFile('archive', 'w'); kept.writestr('one', 'kept')",
    "finalizer": "kept = Saving()",
    "generator": "kept = suspended(); next(kept)",
    "hook": "atexit.register(leave, 'hook')",
    "late": "kept = []; atexit.register(lambda: kept[0].write('kept')); "
    "atexit.register(lambda: kept.append(open('late', 'w')))",
    "thread": "threading.Thread(target=after_the_main_thread).start()",
    "pool": "kept = concurrent.futures.ThreadPoolExecutor(); kept.submit(leave, 'pool')",
    "stdio": "c = ctypes.CDLL(None); c.fopen.restype = ctypes.c_void_p; "
    "c.fputs(b'kept', ctypes.c_void_p(c.fopen(b'stdio', b'w')))",
}


def content(path):
    if path.name == "archive":
        with zipfile.ZipFile(path) as archive:
            return archive.read("one")
    return gzip.decompress(path.read_bytes()) if path.name == "packed" else path.read_bytes()


def acting(make_project, code):
    return make_project("probe::act()", f"{LEFT_OVER}    {code}\n")


@pytest.mark.parametrize("name", LEAVINGS)
def test_nothing_that_a_module_leaves_is_lost(make_project, name):
    folder = acting(make_project, LEAVINGS[name])
    run("floe", *COMMANDS[len(name) % 2], cwd=folder)
    assert content(folder / name) == b"kept"


def test_a_failed_compile_loses_nothing_and_keeps_its_status(make_project):
    folder = acting(make_project, LEAVINGS["packed"] + "; raise ValueError")
    run("floe", "compile", cwd=folder, status=1)
    assert content(folder / "packed") == b"kept"


@pytest.mark.parametrize("name", ["packed", "hook"])
def test_ctrl_c_loses_nothing(make_project, name):
    folder = acting(make_project, LEAVINGS[name] + "; raise KeyboardInterrupt")
    done = run("floe", "compile", cwd=folder, status=-signal.SIGINT)
    assert content(folder / name) == b"kept"
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["packed", "late"])
def test_the_command_of_inmanta_core_loses_nothing(make_project, name):
    folder = acting(make_project, LEAVINGS[name])
    run("inmanta", "compile", cwd=folder, FLOE_COMPILER="1")
    assert content(folder / name) == b"kept"


def test_a_warm_run_loses_nothing(make_project):
    folder = acting(make_project, LEAVINGS["packed"])
    run("floe", "daemon", "start", cwd=folder)
    try:
        run("floe", "compile", cwd=folder)
    finally:
        run("floe", "daemon", "stop", cwd=folder)
    assert content(folder / "packed") == b"kept"


def test_a_temporary_file_is_removed(make_project):
    folder = acting(make_project, "kept = tempfile.NamedTemporaryFile(dir='.', prefix='secret')")
    run("floe", "compile", cwd=folder)
    assert not list(folder.glob("secret*"))


def test_a_finalizer_can_still_write_and_print(make_project):
    code = "kept = open('log', 'w'), Saving(); "
    code += "Saving.__del__ = lambda _: print(kept[0].write('kept'))"
    folder = acting(make_project, code)
    assert run("floe", "compile", cwd=folder).stdout == "4\n"
    assert content(folder / "log") == b"kept"


def test_what_a_daemon_thread_holds_is_left_alone(make_project):
    code = "threading.Thread(target=hold, args=[Saving()], daemon=True).start(); holding.wait()"
    folder = acting(make_project, code)
    run("floe", "compile", cwd=folder)
    assert not (folder / "finalizer").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_modules_are_not_taken_apart(make_project, command):
    done = run("floe", *command, cwd=acting(make_project, LEAVINGS["text"]), PYTHONVERBOSE="1")
    assert "import 'inmanta_plugins.probe'" in done.stderr
    assert "# cleanup" not in done.stderr

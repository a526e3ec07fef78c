"""Imports one compiler once, and runs its `export` command in a forked child for each request.

    PYTHON fork_server.py (inmanta | floe) SECONDS PROJECT OUTPUT [MODULE...]

A request is a line: `warm`, or `cold` for a child that starts the installed command from nothing.
The answer is a line with the child's exit status. What the child wrote is in the folder OUTPUT.
"""

import faulthandler
import functools
import gc
import importlib
import inspect
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path


def load_inmanta():
    import inmanta.app

    # The command imports these as it goes.
    for name in ("inmanta.compiler.help.explainer", "inmanta.export", "tornado.platform.asyncio"):
        importlib.import_module(name)
    parser = inmanta.app.cmd_parser()
    inmanta.app.cmd_parser = lambda: parser
    return inmanta.app.app


def keep_sources_of_plugins():
    """inmanta-core tokenizes each plugin to learn its line, which is a sixth of a small compile."""
    from inmanta.plugins import PluginMeta

    inspect.getsourcelines = functools.cache(inspect.getsourcelines)
    for plugin in PluginMeta.get_functions().values():
        inspect.getsourcelines(plugin.__function__)


def load_floe():
    from floe_inmanta.daemon import preload

    preload.load()
    if os.environ.get("FLOE_SHORTCUTS") == "0":
        patch_shortened_classes()
    return lambda: runpy.run_module("floe_inmanta", run_name="__main__")


def patch_shortened_classes():
    """That turns the shortcuts off in floe 0.2.0, against which this test is itself checked."""
    from inmanta.execute.proxy import DynamicProxy
    from inmanta.plugins import Plugin
    from inmanta.resources import Resource

    for owner in (DynamicProxy, Plugin, Resource):
        owner.is_patched = True


def run_child(command, is_cold, seconds, project, output):
    """The alarm ends a child that hangs. A warm one first shows where it stands."""
    os.chdir(project)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(output / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    faulthandler.register(signal.SIGALRM, chain=True)
    signal.alarm(seconds)
    if is_cold:
        os.execv(Path(sys.executable).with_name(sys.argv[0]), sys.argv)
    try:
        command()
    except SystemExit as request:
        return request.code or 0
    return 0


def main(program, seconds, project, output, *modules):
    sys.argv[:] = [program, "export", "-j", f"{output}/export.json"]
    command = {"inmanta": load_inmanta, "floe": load_floe}[program]()
    for name in modules:
        importlib.import_module(name)
    if program == "inmanta":
        keep_sources_of_plugins()
    gc.freeze()
    gc.disable()
    for request in sys.stdin:
        if (child := os.fork()) == 0:
            status = os.EX_SOFTWARE
            try:
                status = run_child(
                    command, request == "cold\n", int(seconds), project, Path(output)
                )
                sys.stdout.flush()
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(status)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

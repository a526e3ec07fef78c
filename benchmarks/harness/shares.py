"""Runs a command on floe in this process, and writes down what its CPU time was spent on.

Usage: python shares.py RESULT (floe|pytest) ARGUMENT...
A read through a proxy counts for the code that makes it.
"""

import atexit
import collections
import functools
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from floe_inmanta import _native, commands, startup

seconds: collections.defaultdict[str, float] = collections.defaultdict(float)
_stack = ["start-up"]


def _settle() -> None:
    seconds[_stack[-1]] += time.process_time() - sum(seconds.values())


def _timed(function: Callable[..., Any], share: str) -> Callable[..., Any]:
    @functools.wraps(function)
    def timed(*arguments: Any, **keywords: Any) -> Any:
        _settle()
        _stack.append(share)
        try:
            return function(*arguments, **keywords)
        finally:
            _settle()
            _stack.pop()

    return timed


def _count(owner: Any, name: str, share: str) -> None:
    timed = _timed(getattr(owner, name), share)
    is_static = isinstance(vars(owner).get(name), staticmethod | classmethod)
    setattr(owner, name, staticmethod(timed) if is_static else timed)


def _watch_core() -> None:
    from inmanta import export, resources

    from floe_inmanta.core import loading
    from floe_inmanta.export import exporter
    from floe_inmanta.host import Host

    def bind_and_watch(host: Host, bind: Callable[[Host], None] = Host.bind) -> None:
        bind(host)
        for plugin in host.model.plugins.values():
            _count(plugin, "call", "modules")
        for _, kind in resources.resource.get_resources():
            for name, getter in list(vars(kind).items()):
                if name.startswith("get_") and isinstance(getter, staticmethod):
                    _count(kind, name, "modules")
        managers = export.Exporter._Exporter__dep_manager
        managers[:] = (m if hasattr(m, "__wrapped__") else _timed(m, "modules") for m in managers)

    Host.bind = bind_and_watch  # type: ignore[assignment, method-assign]
    _count(_native.Compile, "run", "floe")
    _count(_native, "load", "floe")
    _count(loading, "load_modules", "start-up")
    _count(exporter, "_run", "exporter")


def main(result: Path, program: str, *arguments: str) -> int:
    @atexit.register
    def write() -> None:
        _settle()
        result.write_text(json.dumps(seconds))

    if program == "pytest":
        import pytest

        _watch_core()
        return int(pytest.main(list(arguments)))
    with startup.importing_core():
        _watch_core()
    return commands.main(arguments)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), *sys.argv[2:]))

"""Unless FLOE_COMPILER is off, floe_inmanta.pth calls install() as Python starts."""

import importlib.machinery
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

_ON = ("1", "true")
_OFF = ("", "0", "false")


def _setting() -> str:
    return os.environ.get("FLOE_COMPILER", "").lower()


def is_on() -> bool:
    return _setting() in _ON


def do_compile(refs: Any = None) -> Any:
    from inmanta.ast import CompilerException

    from floe_inmanta.core import fit

    if _setting() not in (*_ON, *_OFF):
        raise CompilerException(
            f"FLOE_COMPILER is `{os.environ['FLOE_COMPILER']}`: "
            "set it to 1 or true to compile with floe, or to 0 or false not to"
        )
    try:
        fit.check_release()
        fit.check_names()
    except fit.UnsupportedReleaseError as error:
        raise CompilerException(str(error)) from None
    from floe_inmanta import seam

    return seam.do_compile(refs)


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        from floe_inmanta.core import hooks

        super().exec_module(module)
        hooks.replace_compiler(module, do_compile)


def replace_compilers() -> None:
    """For a process that has imported inmanta-core before the switch was on."""
    from floe_inmanta.core import hooks

    for name in ("inmanta.compiler", "inmanta.app"):
        hooks.replace_compiler(sys.modules[name], do_compile)


def _command_line() -> list[str] | None:
    """That of inmanta-core's own command, if this interpreter runs it with no flags."""
    words = sys.orig_argv[1:]
    if words[:2] == ["-m", "inmanta.app"]:
        return words[1:]
    if not words or os.path.basename(words[0]) != "inmanta":
        return None
    # A wrapper of that name may do more than the script that an installer writes.
    with suppress(OSError), open(words[0], "rb") as script:
        return words if b"sys.exit(app())" in script.read() else None
    return None


class _Finder:
    def __init__(self) -> None:
        self._is_to_compile = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name == "inmanta" and not self._is_to_compile:
            self._try_warm()
        elif name == "inmanta.app" and self._is_to_compile:
            self._start_quickly()
        elif name == "inmanta.compiler":
            spec = importlib.machinery.PathFinder.find_spec(name, path)
            if spec is not None and spec.origin is not None:
                spec.loader = _Loader(name, spec.origin)
            return spec
        return None

    def _try_warm(self) -> None:
        if is_on() and (words := _command_line()):
            import signal

            from floe_inmanta import _native

            # Python would put Ctrl-C off until the call returns, which a warm one never does.
            handler = signal.getsignal(signal.SIGINT)
            if handler is not signal.SIG_IGN:
                signal.signal(signal.SIGINT, signal.SIG_DFL)
            self._is_to_compile = _native.try_warm(
                os.fsencode(sys.executable),
                [*map(os.fsencode, words)],
                [*map(os.fsencode, sys.path)],
            )
            signal.signal(signal.SIGINT, handler)

    def _start_quickly(self) -> None:
        from floe_inmanta import startup
        from floe_inmanta.core import fit

        self._is_to_compile = False
        # do_compile() says so, where the command reports it.
        with suppress(fit.UnsupportedReleaseError), startup.importing_core():
            importlib.import_module("floe_inmanta.seam")


def install() -> None:
    """Replaces `do_compile` if this process ever imports it. Until then nothing else is loaded."""
    # A nested environment has Python read the .pth file twice.
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())

"""Unless FLOE_COMPILER is off, floe_inmanta.pth calls install() as Python starts."""

import functools
import importlib.machinery
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

_ON = ("1", "true")
_OFF = ("", "0", "false")


def _setting() -> str:
    return os.environ.get("FLOE_COMPILER", "").lower()


def is_on() -> bool:
    return _setting() in _ON


_core_compiler: Callable[..., Any] | None = None  # inmanta-core's own, once it is replaced.


def do_compile(refs: Any = None) -> Any:
    from inmanta.ast import CompilerException

    from floe_inmanta.core import fit

    if _setting() not in (*_ON, *_OFF):
        raise CompilerException(
            f"FLOE_COMPILER is `{os.environ['FLOE_COMPILER']}`: "
            "set it to 1 or true to compile with floe, or to 0 or false not to"
        )
    if reason := fit.find_misfit():
        assert _core_compiler is not None
        _log_fallback(reason)
        return _core_compiler(refs)
    from floe_inmanta import compiler_hook

    return compiler_hook.do_compile(refs)


def fallback_line(reason: str) -> str:
    return f"Compiling with inmanta-core's own compiler: {reason}"


@functools.cache
def _log_fallback(reason: str) -> None:
    import logging

    logging.getLogger("floe").warning(fallback_line(reason))


def replace_compiler(home: ModuleType) -> None:
    """`home` is `inmanta.compiler`."""
    global _core_compiler
    from floe_inmanta.core import fit, hooks

    try:
        fit.check_release()
    except fit.UnsupportedReleaseError as error:
        _announce_fallback(home, str(error).partition("\n")[0])
    else:
        _core_compiler = _core_compiler or hooks.replace_compiler(home)


def _announce_fallback(home: ModuleType, reason: str) -> None:
    """It assumes nothing of the release. The line waits for a compile, when logging is set up."""
    if (original := getattr(home, "do_compile", None)) is None:
        return _log_fallback(reason)

    @functools.wraps(original)
    def announced(*arguments: Any, **keywords: Any) -> Any:
        _log_fallback(reason)
        return original(*arguments, **keywords)

    vars(home)["do_compile"] = announced


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        replace_compiler(module)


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

            if _native.unsupported_release([*map(os.fsencode, sys.path)]):
                return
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
        from floe_inmanta import shutdown, startup
        from floe_inmanta.core import fit

        self._is_to_compile = False
        shutdown.finalize_at_exit()
        # do_compile() says so, where the command reports it.
        with suppress(fit.UnsupportedReleaseError), startup.importing_core():
            importlib.import_module("floe_inmanta.compiler_hook")


def install() -> None:
    """Replaces `do_compile` if this process ever imports it. Until then nothing else is loaded."""
    # A nested environment has Python read the .pth file twice.
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())

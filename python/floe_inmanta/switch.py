"""Unless FLOE_COMPILER is off, floe_inmanta.pth calls install() as Python starts."""

import importlib.machinery
import os
import sys
from collections.abc import Sequence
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


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name != "inmanta.compiler":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is not None and spec.origin is not None:
            spec.loader = _Loader(name, spec.origin)
        return spec


def install() -> None:
    """Replaces `do_compile` if this process ever imports it. Until then nothing else is loaded."""
    sys.meta_path.insert(0, _Finder())

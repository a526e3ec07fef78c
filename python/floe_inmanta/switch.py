"""The opt-in switch. With FLOE_COMPILER=1, floe_inmanta.pth calls install() as Python starts."""

import importlib.machinery
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from floe_inmanta import releases


def do_compile(refs: Any = None) -> Any:
    releases.check()
    from floe_inmanta import seam

    return seam.do_compile(refs)


class _Loader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.do_compile = do_compile  # type: ignore[attr-defined]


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

"""`pytest --floe`: pytest-inmanta compiles with floe."""

import gc
from typing import Any

import pytest

from floe_inmanta import switch


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--floe", action="store_true", help="compile Inmanta models with floe")


def pytest_configure(config: pytest.Config) -> None:
    if not _uses_floe(config):
        return
    from floe_inmanta.core import fit, hooks

    try:
        fit.check_release()
        fit.check_names()
    except fit.UnsupportedReleaseError as error:
        raise pytest.UsageError(str(error)) from None
    patch = pytest.MonkeyPatch()
    patch.setattr("inmanta.compiler.do_compile", switch.do_compile)
    hooks.replace_loading(patch, _load)
    patch.setattr(hooks, "is_in_command", lambda: False)  # A test may set warnings up as one does.
    config.add_cleanup(patch.undo)
    gc.freeze()  # Each collection would go through all that inmanta-core has imported.


def pytest_report_header(config: pytest.Config) -> list[str]:
    return ["compiler: floe"] if _uses_floe(config) else []


def _uses_floe(config: pytest.Config) -> bool:
    return bool(config.getoption("floe")) or switch.is_on()


def _load(project: Any) -> None:
    from floe_inmanta import seam

    seam.load(project)

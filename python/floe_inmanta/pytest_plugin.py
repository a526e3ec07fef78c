"""`pytest --floe`: pytest-inmanta compiles with floe."""

import gc
import importlib
from contextlib import nullcontext
from typing import Any

import pytest

from floe_inmanta import pytest_start, switch

# Set if floe was asked for: None, or why inmanta-core compiles instead.
_MISFIT = pytest.StashKey[str | None]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--floe", action="store_true", help="compile Inmanta models with floe")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may compile as it is imported."""
    _switch(early_config, early_config.known_args_namespace.floe)


def pytest_configure(config: pytest.Config) -> None:
    _switch(config, config.getoption("floe"))
    if _MISFIT in config.stash:
        gc.freeze()  # Each collection would go through all that inmanta-core has imported.
    pytest_start.end()


def pytest_report_header(config: pytest.Config) -> list[str]:
    return ["compiler: floe"] if config.stash.get(_MISFIT, "not asked") is None else []


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if reason := config.stash.get(_MISFIT, None):
        terminalreporter.write_line(switch.fallback_line(reason))


def _switch(config: pytest.Config, is_demanded: bool) -> None:
    if _MISFIT in config.stash or not (is_demanded or switch.is_on()):
        return
    from floe_inmanta.core import fit, hooks, metadata, patches

    if is_demanded:
        try:
            fit.check_release()
            fit.check_names()
        except fit.UnsupportedReleaseError as error:
            raise pytest.UsageError(str(error)) from None
    config.stash[_MISFIT] = fit.find_misfit()
    if config.stash[_MISFIT] is not None:
        return
    patch = pytest.MonkeyPatch()
    compiler = importlib.import_module("inmanta.compiler")
    # These two change nothing, but have the end of the run undo the replacement.
    patch.setattr(compiler.do_compile, "__code__", compiler.do_compile.__code__)
    patch.setattr(switch, "_core_compiler", switch._core_compiler)
    switch.replace_compiler(compiler)
    if patches.applies("parser"):
        hooks.replace_loading(patch, _load)
    if patches.applies("metadata"):
        metadata.parse_each_text_once(patch)
    patch.setattr(hooks, "is_in_command", lambda: False)  # A test may set warnings up as one does.
    config.add_cleanup(patch.undo)


def _load(project: Any) -> None:
    from floe_inmanta import compiler_hook
    from floe_inmanta.core import installed_versions, patches

    with installed_versions.remembered(project) if patches.applies("metadata") else nullcontext():
        compiler_hook.load(project)

"""`pytest --floe`: pytest-inmanta compiles with floe."""

import pytest

from floe_inmanta import releases, switch


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--floe", action="store_true", help="compile Inmanta models with floe")


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("floe"):
        return
    try:
        releases.check()
    except releases.UnsupportedReleaseError as error:
        raise pytest.UsageError(str(error)) from None
    patch = pytest.MonkeyPatch()
    patch.setattr("inmanta.compiler.do_compile", switch.do_compile)
    config.add_cleanup(patch.undo)


def pytest_report_header(config: pytest.Config) -> list[str]:
    return ["compiler: floe"] if config.getoption("floe") else []

"""Where floe takes the place of inmanta-core's compiler."""

import warnings
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any


def _forward(refs: Any = None) -> Any:
    """It runs with the globals of `inmanta.compiler`."""
    return __import__("sys").modules["floe_inmanta.switch"].do_compile(refs)


def replace_compiler(home: ModuleType) -> Callable[..., Any]:
    """Has `do_compile` call that of floe_inmanta.switch, and gives a copy of what it was.

    Its code is replaced, so that this holds for whoever has imported the function already.
    """
    function = home.do_compile
    original = FunctionType(function.__code__, vars(home), None, function.__defaults__)
    function.__code__ = _forward.__code__
    return original


def is_in_command() -> bool:
    """Whether a command of inmanta-core shows the warnings, and not a test or another program."""
    from inmanta.warnings import WarningsManager

    return bool(warnings.showwarning == WarningsManager._showwarning)


def skip_explainers(exception: Exception) -> None:
    """inmanta-core's command would add advice on its own compiler, from its own statements."""
    from inmanta.compiler.help.explainer import ExplainerFactory

    vars(exception)["is_explained"] = True
    explain = ExplainerFactory.explain
    if explain.__module__ != __name__:
        ExplainerFactory.explain = lambda self, problem: (
            [] if hasattr(problem, "is_explained") else explain(self, problem)
        )


def replace_loading(patch: Any, load: Callable[[Any], None]) -> None:
    """pytest-inmanta loads a project twice a test, and inmanta-core would parse it each time.

    `patch` is a pytest.MonkeyPatch.
    """
    from inmanta.module import Project

    original = Project.load

    def load_unless_installing(project: Project, install: bool = False) -> None:
        if install:
            original(project, install)
        elif not project.loaded:
            load(project)

    patch.setattr(Project, "load", load_unless_installing)

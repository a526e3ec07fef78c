"""floe behind `inmanta.compiler.do_compile`, where the exporter and pytest-inmanta call it."""

from __future__ import annotations

import gc
import logging
import os
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from inmanta import module
from inmanta.ast import CompilerException, Namespace
from inmanta.ast.type import Type
from inmanta.compiler import config as compiler_config
from inmanta.config import Config

from floe_inmanta import _native, environment
from floe_inmanta.core import hooks, loading, warning
from floe_inmanta.core.errors import Translator
from floe_inmanta.core.locations import Places
from floe_inmanta.core.project import current as current_project
from floe_inmanta.export import exporter
from floe_inmanta.host import Host
from floe_inmanta.startup import YOUNG_OBJECTS

LOGGER = logging.getLogger("floe")


def do_compile(
    refs: Mapping[object, object] | None = None, *, flags: Sequence[str] = ()
) -> tuple[dict[str, Type], Namespace]:
    """Compiles the current project. `flags` are as in FLOE_FLAGS, and come after those."""
    return compile_with(_options(flags), refs)


def compile_with(
    options: _native.Options, refs: Mapping[object, object] | None = None
) -> tuple[dict[str, Type], Namespace]:
    start = time.perf_counter()
    exporter.install()
    project = current_project()
    _set_project(options, project)
    options.shows_all = not hooks.is_in_command()
    if (identity := Config.get("config", "environment", None)) is not None:
        options.environment = str(identity)
    wants_data = compiler_config.export_compile_data.get()
    data_file = compiler_config.export_compile_data_file.get() if wants_data else ""
    options.write_compile_data_to(os.fsencode(data_file))

    given = warning.already_given(project)
    host = Host(lambda _described: project, refs)
    model = host.model
    model.places = _places_before_loading(project)
    run = _native.Compile(host, options, environment.python_path(), environment.WORKSPACE)
    model.owner = (run, host)
    with _fewer_collections():
        diagnostics = run.run()
    LOGGER.info(
        "Compiled with floe %s in %.3f s, with %d restart(s)",
        _native.VERSION,
        time.perf_counter() - start,
        run.restarts(),
    )

    translator = Translator(model.places, model, host.failures.raised)
    warning.warn_of(
        (d for d in diagnostics if not d.is_error and d.core_class not in given), translator
    )
    if errors := [diagnostic for diagnostic in diagnostics if diagnostic.is_error]:
        raise translator.exception(errors, run.symptoms())
    return model.types, model.root


def load(project: module.Project) -> None:
    """As `project.load()`, but floe parses."""
    options = _options(())
    _set_project(options, project)
    described, found = _native.load(options, environment.python_path(), environment.WORKSPACE)
    translator = Translator(_places_before_loading(project))
    if not warning.already_given(project):
        warning.warn_of((d for d in found if not d.is_error and d.core_class), translator)
    if described is None:
        raise translator.exception([d for d in found if d.is_error])
    loading.load_modules(project, described)


def _options(flags: Sequence[str]) -> _native.Options:
    try:
        return _native.Options(shlex.join(flags))
    except ValueError as error:
        raise CompilerException(str(error)) from None


def _set_project(options: _native.Options, project: module.Project) -> None:
    if not project.is_using_virtual_env():
        project.use_virtual_env()
    options.set_project(
        os.fsencode(project.project_path), os.fsencode(project.main_file), project.autostd
    )


def _places_before_loading(project: module.Project) -> Places:
    shown = os.path.normpath(project.main_file)
    return Places(
        project.project_path, project.main_file, shown, os.path.realpath(project.project_path)
    )


@contextmanager
def _fewer_collections() -> Iterator[None]:
    young, *older = gc.get_threshold()
    gc.set_threshold(max(young, YOUNG_OBJECTS), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)

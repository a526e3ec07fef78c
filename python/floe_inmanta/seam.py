"""floe behind `inmanta.compiler.do_compile`, where the exporter and pytest-inmanta call it."""

import gc
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from inmanta import module
from inmanta.ast import Namespace
from inmanta.ast.type import Type
from inmanta.compiler import config as compiler_config
from inmanta.config import Config

from floe_inmanta import errors, loading
from floe_inmanta._native import Compilation
from floe_inmanta.host import Host
from floe_inmanta.startup import YOUNG_OBJECTS


def do_compile(
    refs: Mapping[object, object] | None = None, *, flags: Sequence[str] = ()
) -> tuple[dict[str, Type], Namespace]:
    """Compiles the current project. `flags` are those of `floe compile` that set limits."""
    project = module.Project.get()
    if not project.is_using_virtual_env():
        project.use_virtual_env()
    host = Host(lambda _root: project, refs)
    environment = Config.get("config", "environment", None)
    compilation = Compilation(host, None if environment is None else str(environment))
    host.model.compilation = compilation
    try:
        with _fewer_collections():
            diagnostics = compilation.run(
                os.fsencode(project.project_path),
                os.fsencode(project.main_file),
                loading.python_path(),
                [*shlex.split(os.environ.get("FLOE_FLAGS", "")), *flags],
            )
    finally:
        host.output.release()
    sys.stdout.write(compilation.output() + "".join(host.output.after_model))

    for diagnostic in diagnostics:
        if not diagnostic.is_error:
            errors.warn(diagnostic)
    faults = [diagnostic for diagnostic in diagnostics if diagnostic.is_error]
    exceptions = errors.to_exceptions(faults, host.failures.by_message) if faults else []
    if compiler_config.export_compile_data.get():
        for exception in exceptions:
            host.compiler._data.add_error(exception)
        host.compiler.export_data()
    if exceptions:
        raise exceptions[0]
    return host.model.types, host.model.root


@contextmanager
def _fewer_collections() -> Iterator[None]:
    young, *older = gc.get_threshold()
    gc.set_threshold(max(young, YOUNG_OBJECTS), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)

"""Makes a process that runs one command start quickly."""

import functools
import gc
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.machinery import SourceFileLoader
from typing import Any

from floe_inmanta import generated_code
from floe_inmanta.core import deferred_models, fit, import_effects, patches

# A compile makes little cyclic garbage, so a collection can wait for this many new objects.
YOUNG_OBJECTS = 500_000


@contextmanager
def importing_core() -> Iterator[None]:
    """Wraps the first imports of inmanta-core. It raises if floe does not fit the release."""
    fit.check_release()
    gc.disable()
    try:
        _postpone_imports()
        _keep_no_bytecode_of_new_files()
        with deferred_models.defining():
            fit.check_names()
            yield
    finally:
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()


def keeping_generated_code() -> AbstractContextManager[None]:
    """Wraps importing_core() in floe's own commands."""
    return generated_code.kept() if patches.applies("classes") else nullcontext()


@functools.cache
def _postpone_imports() -> None:
    import_effects.start()


@functools.cache
def _keep_no_bytecode_of_new_files() -> None:
    """Python would miss another edit of that size in the same second, and floe is that quick."""
    write = SourceFileLoader.set_data

    def write_if_settled(loader: SourceFileLoader, *arguments: Any, **keywords: Any) -> None:
        if not 0 <= time.time() - os.path.getmtime(loader.path) < 2:
            write(loader, *arguments, **keywords)

    SourceFileLoader.set_data = write_if_settled  # type: ignore[method-assign,assignment]

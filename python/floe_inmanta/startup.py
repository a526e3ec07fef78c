"""Makes a process that runs one command start quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from floe_inmanta.core import deferred_imports, fit

# A compile makes little cyclic garbage, so a collection can wait for this many new objects.
YOUNG_OBJECTS = 100_000


@contextmanager
def importing_core() -> Iterator[None]:
    """Wraps the first imports of inmanta-core. It raises if floe does not fit the release."""
    fit.check_release()
    gc.disable()
    try:
        with deferred_imports.models_built_on_use():
            deferred_imports.install()
            fit.check_names()
            yield
    finally:
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()

"""Makes a process that runs one command start quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from floe_inmanta import deferred_imports

# A compile makes little cyclic garbage, so a collection can wait for this many new objects.
YOUNG_OBJECTS = 100_000


@contextmanager
def importing_core() -> Iterator[None]:
    """Wraps the first imports of inmanta-core."""
    gc.disable()
    import pydantic

    # Most of inmanta-core's models are the server's: build each one's validator at its first use.
    pydantic.BaseModel.model_config["defer_build"] = True
    try:
        deferred_imports.install()
        yield
    finally:
        del pydantic.BaseModel.model_config["defer_build"]
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()

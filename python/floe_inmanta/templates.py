"""Saves Jinja the work that it would repeat, or that nobody looks at."""

import functools
import sys

from inmanta.ast import MultiUnsetException, UnknownException, UnsetException

from floe_inmanta.core import patches


def install() -> None:
    if "jinja2" in sys.modules:
        _install()


def save() -> None:
    """Call it once the compile is over, so that the writes are not taken for a plugin's."""
    if (cache := sys.modules.get("floe_inmanta.template_cache")) is not None:
        cache.DISK.save()


@functools.cache
def _install() -> None:
    from jinja2 import Environment

    if patches.applies("template-cache"):
        from floe_inmanta import template_cache

        Environment.compile = template_cache.cached(Environment.compile)

    if patches.applies("template-calls"):
        from floe_inmanta import template_calls

        if template_calls.fits():
            template_calls.install()
        else:
            patches.turn_off("template-calls", "Jinja is patched, or a release that is new to floe")

    handle_exception = Environment.handle_exception

    @functools.wraps(handle_exception)
    def handle_unless_waiting(self: Environment, source: str | None = None) -> None:
        # Jinja would compile a frame for each line of the traceback.
        if isinstance(sys.exception(), UnsetException | MultiUnsetException | UnknownException):
            raise
        handle_exception(self, source)

    if patches.applies("template-tracebacks"):
        Environment.handle_exception = handle_unless_waiting

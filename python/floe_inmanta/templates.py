"""Saves Jinja the work that it would repeat, or that nobody looks at."""

import copy
import functools
import sys
from collections.abc import Callable, Hashable
from typing import Any

from inmanta.ast import MultiUnsetException, UnknownException, UnsetException

_MOST_TEMPLATES = 2000
# All that the code of a template depends on, besides its text, filters and tests.
_SETTINGS = (
    *("block_start_string", "block_end_string", "variable_start_string", "variable_end_string"),
    *("comment_start_string", "comment_end_string", "line_statement_prefix", "line_comment_prefix"),
    *("trim_blocks", "lstrip_blocks", "newline_sequence", "keep_trailing_newline"),
    *("optimized", "autoescape", "undefined", "is_async", "code_generator_class"),
)


def _traits(function: object) -> object:
    """What the compiled code assumes of a filter or a test."""
    is_own = getattr(function, "__module__", "").startswith("jinja2.")
    return function if is_own or function is None else getattr(function, "jinja_pass_arg", "plain")


class _Watched(dict[str, Any]):
    """Filters or tests, which tell what a template's compilation has made of them."""

    def __init__(self, functions: dict[str, Any]) -> None:
        super().__init__(functions)
        self.assumed: dict[str, object] = {}
        self.has_run = (
            False  # Jinja calls one on constants, and its result may be another next time.
        )

    def get(self, name: str, default: Any = None) -> Any:
        function = super().get(name, default)
        self.assumed[name] = _traits(function)
        if self.assumed[name] is function:
            return function

        def watched(*arguments: object, **keywords: object) -> object:
            self.has_run = True
            return function(*arguments, **keywords)

        return functools.update_wrapper(watched, function)


class _Compiled:
    def __init__(self, compile_anew: Callable[..., Any], environment: Any, *arguments: Any) -> None:
        watched = copy.copy(environment)
        watched.filters, watched.tests = _Watched(environment.filters), _Watched(environment.tests)
        self.code = compile_anew(watched, *arguments)
        self.is_repeatable = not (watched.filters.has_run or watched.tests.has_run)
        self._filters, self._tests = watched.filters.assumed, watched.tests.assumed

    def holds_in(self, environment: Any) -> bool:
        pairs = ((self._filters, environment.filters), (self._tests, environment.tests))
        return all(
            _traits(now.get(name)) == traits
            for assumed, now in pairs
            for name, traits in assumed.items()
        )


def install() -> None:
    if "jinja2" in sys.modules:
        _install()


@functools.cache
def _install() -> None:
    from jinja2 import Environment

    compile_anew, handle_exception = Environment.compile, Environment.handle_exception
    compiled: dict[Hashable, _Compiled] = {}

    @functools.wraps(compile_anew)
    def compile_once(
        self: Environment,
        source: Any,
        name: Any = None,
        filename: Any = None,
        raw: bool = False,
        defer_init: bool = False,
    ) -> Any:
        arguments = (source, name, filename, raw, defer_init)
        is_plain = (
            type(self) is Environment
            and type(source) is str
            and self.finalize is None
            and isinstance(self.autoescape, bool)
            and all(
                extension in ("jinja2.ext.ExprStmtExtension", "jinja2.ext.LoopControlExtension")
                for extension in self.extensions
            )
        )
        if not is_plain:
            return compile_anew(self, *arguments)
        key = (
            *arguments,
            *self.extensions,
            repr(self.policies),
            *(getattr(self, setting) for setting in _SETTINGS),
        )
        known = compiled.pop(key, None)
        if known is None or not known.holds_in(self):
            known = _Compiled(compile_anew, self, *arguments)
        if known.is_repeatable:
            compiled[key] = known
        if len(compiled) > _MOST_TEMPLATES:
            del compiled[next(iter(compiled))]
        return known.code

    @functools.wraps(handle_exception)
    def handle_unless_waiting(self: Environment, source: str | None = None) -> None:
        # Jinja would compile a frame for each line of the traceback.
        if isinstance(sys.exception(), UnsetException | MultiUnsetException | UnknownException):
            raise
        handle_exception(self, source)

    Environment.compile = compile_once
    Environment.handle_exception = handle_unless_waiting

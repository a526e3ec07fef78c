"""Keeps the code of Jinja's templates, in memory and on disk.

The code depends on the template's text, on the settings of its environment, and on the filters and
tests that it names. Jinja also calls those on constants as it compiles. Such code is not kept,
unless they are Jinja's own.
"""

import copy
import functools
import importlib.util
import marshal
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import jinja2
from jinja2 import Environment, defaults
from jinja2.compiler import CodeGenerator
from jinja2.lexer import Lexer
from jinja2.optimizer import Optimizer
from jinja2.parser import Parser

from floe_inmanta.disk_cache import DiskCache

DISK = DiskCache("templates")
_MOST_IN_MEMORY = 2000
_SETTINGS = (
    *("block_start_string", "block_end_string", "variable_start_string", "variable_end_string"),
    *("comment_start_string", "comment_end_string", "line_statement_prefix", "line_comment_prefix"),
    *("trim_blocks", "lstrip_blocks", "newline_sequence", "keep_trailing_newline"),
    *("optimized", "autoescape", "undefined", "policies"),
)
_PLAIN_EXTENSIONS = {"jinja2.ext.ExprStmtExtension", "jinja2.ext.LoopControlExtension"}
_METHODS = {name for name, value in vars(Environment).items() if type(value) is FunctionType}
_OWN = "Jinja's own"
# What turns a template's text into code: these methods of an environment, and these classes.
_STEPS = ("preprocess", "_tokenize", "_parse", "_generate", "_compile")
_PARTS = (Lexer, Parser, Optimizer, CodeGenerator)

_unpatched: list[object] = []  # Their members, as last found to be Jinja's.


def _traits(function: Any, own: object) -> str | None:
    """What compiled code assumes of a filter or a test. `own` is Jinja's of that name."""
    if function is None:
        return None
    # A module may have added its function to Jinja's defaults.
    names = function.__globals__ if type(function) is FunctionType else {}
    home = names.get("__name__") or getattr(function, "__module__", None)
    if function is own and str(home).startswith(("jinja2.", "markupsafe", "builtins", "_operator")):
        return _OWN
    return repr(getattr(function, "jinja_pass_arg", None))


class _Recording(dict[str, Any]):
    """Filters or tests, which tell what the compilation of a template has made of them."""

    def __init__(self, functions: dict[str, Any], own: dict[str, Any]) -> None:
        super().__init__(functions)
        self.assumed: dict[str, str | None] = {}
        self.has_run = False
        self._own = own

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        function = super().get(name, default)
        self.assumed[name] = _traits(function, self._own.get(name))
        if self.assumed[name] in (None, _OWN):
            return function

        def recording(*arguments: object, **keywords: object) -> object:
            self.has_run = True
            return function(*arguments, **keywords)

        vars(recording)["jinja_pass_arg"] = getattr(function, "jinja_pass_arg", None)
        return recording


class _Compiled(NamedTuple):
    code: CodeType | str
    filters: dict[str, str | None]
    tests: dict[str, str | None]

    def holds_in(self, environment: Environment) -> bool:
        kinds = (
            (self.filters, environment.filters, defaults.DEFAULT_FILTERS),
            (self.tests, environment.tests, defaults.DEFAULT_TESTS),
        )
        return all(
            _traits(now.get(name), own.get(name)) == traits
            for assumed, now, own in kinds
            for name, traits in assumed.items()
        )


def _is_plain(environment: Environment) -> bool:
    """Whether no code but Jinja's own, and that of filters and tests, has a say in compiling."""
    return (
        type(environment) is Environment
        and type(environment.filters) is type(environment.tests) is dict
        and environment.code_generator_class is CodeGenerator
        and environment.undefined.__module__ == "jinja2.runtime"
        and environment.undefined is getattr(jinja2, environment.undefined.__name__, None)
        and environment.finalize is None
        and not environment.is_async
        and isinstance(environment.autoescape, bool)
        and environment.policies.get("json.dumps_function") is None
        and environment.extensions.keys() <= _PLAIN_EXTENSIONS
        and _METHODS.isdisjoint(vars(environment))
        and _is_compiler_unpatched()
    )


def _is_compiler_unpatched() -> bool:
    """Kept code would outlive a module's patch, and reach the projects that do not have it."""
    members = [getattr(Environment, name) for name in _STEPS]
    for part in _PARTS:
        members += vars(part).values()
    if members != _unpatched:
        if any(_is_foreign(getattr(member, "__func__", member)) for member in members):
            return False
        _unpatched[:] = members
    return True


def _is_foreign(member: object) -> bool:
    if type(member) is FunctionType:
        home = member.__globals__.get("__name__")
    elif callable(member):
        home = member.__module__ if isinstance(member, type) else type(member).__module__
    else:
        return False
    return not str(home).startswith(("jinja2.", "contextlib"))


def cached(compile_anew: Callable[..., Any]) -> Callable[..., Any]:
    in_memory: dict[bytes, _Compiled] = {}

    def compile_recording(environment: Environment, *arguments: Any) -> tuple[_Compiled, bool]:
        """Also says whether another compilation would give the same."""
        recording = copy.copy(environment)
        filters = recording.filters = _Recording(environment.filters, defaults.DEFAULT_FILTERS)
        tests = recording.tests = _Recording(environment.tests, defaults.DEFAULT_TESTS)
        code = compile_anew(recording, *arguments)
        is_repeatable = not (filters.has_run or tests.has_run)
        return _Compiled(code, filters.assumed, tests.assumed), is_repeatable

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
        if type(source) is not str or not _is_plain(self):
            return compile_anew(self, *arguments)
        settings = [getattr(self, setting) for setting in _SETTINGS]
        tools = (importlib.util.MAGIC_NUMBER, jinja2.__version__, *self.extensions)
        key = ascii((arguments, settings, tools)).encode()
        known = in_memory.pop(key, None)
        if known is None and (stored := DISK.get(key)) is not None:
            known = _Compiled(*marshal.loads(stored))
        if known is None or not known.holds_in(self):
            known, is_repeatable = compile_recording(self, *arguments)
            if not is_repeatable:
                return known.code
            DISK.put(key, marshal.dumps(tuple(known)))
        in_memory[key] = known
        if len(in_memory) > _MOST_IN_MEMORY:
            del in_memory[next(iter(in_memory))]
        return known.code

    return compile_once

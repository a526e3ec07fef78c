"""Begins a render, and the call of a macro, with less work than Jinja does.

Each leaves any uncommon case to Jinja's own method.
"""

import functools
from collections import ChainMap
from typing import Any

import jinja2
from jinja2 import Template, environment
from jinja2.runtime import Context, Macro
from jinja2.utils import internalcode

# Jinja passes these to each call in a loop or a block, and a macro never gets them.
_SCOPES = frozenset(("_loop_vars", "_block_vars"))


def fits() -> bool:
    """Whether Jinja is a release that floe knows, and no code has patched what floe would skip."""
    methods = (Template.new_context, Context.__init__, Context.call, Macro.__call__, Macro._invoke)
    return jinja2.__version__.startswith("3.1.") and all(
        getattr(method, "__globals__", {}).get("__name__", "").startswith("jinja2.")
        for method in methods
    )


def install() -> None:
    _flatten_globals()
    _call_macros_directly()


def _flatten_globals() -> None:
    """Jinja goes through a `ChainMap` of globals twice for each render, in Python."""
    new_context, initialize = Template.new_context, Context.__init__

    @functools.wraps(new_context)
    def new_flat_context(
        self: Template,
        vars: Any = None,  # noqa: A002  The names are Jinja's.
        shared: bool = False,
        locals: Any = None,  # noqa: A002
    ) -> Any:
        chain = self.globals
        # A context class with its own constructor could keep the chain itself.
        if type(chain) is ChainMap and self.environment.context_class.__init__ is initialize:
            match chain.maps:
                case [own, common] if type(own) is type(common) is dict:
                    return environment.new_context(
                        self.environment, self.name, self.blocks, vars, shared, common | own, locals
                    )
        return new_context(self, vars, shared, locals)

    Template.new_context = new_flat_context


def _call_macros_directly() -> None:
    call, bind, invoke = Context.call, Macro.__call__, Macro._invoke

    @functools.wraps(call)
    @internalcode
    def call_directly(self: Context, callee: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if not (
            type(callee) is Macro
            and len(arguments) == callee._argument_count
            and (not keywords or _SCOPES.issuperset(keywords))
            and not (callee.caller or callee.catch_kwargs or callee.catch_varargs)
            and not (self.eval_ctx.autoescape or callee._environment.is_async)
            and Macro.__call__ is bind
            and Macro._invoke is invoke
        ):
            return call(self, callee, *arguments, **keywords)
        try:
            return callee._func(*arguments)
        except StopIteration as stop:
            return call(self, _raise, stop)  # Jinja makes an undefined value of it.

    Context.call = call_directly


def _raise(error: Exception) -> None:
    raise error

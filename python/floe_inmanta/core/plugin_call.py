"""Calls a Python plugin through inmanta-core's own checks and conversions.

The extension does without them where it is certain of their result. Where it then meets an error or
an unusual result, they are replayed here on what the plugin did.
"""

import copy
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from inmanta.ast import MultiUnsetException, UnsetException
from inmanta.ast.statements.call import PluginFunction
from inmanta.execute.runtime import Resolver, ResultVariable
from inmanta.execute.util import NoneValue
from inmanta.plugins import CheckedArgs, Context, Plugin

from floe_inmanta import descriptions
from floe_inmanta._native import Abandoned
from floe_inmanta.core import passwords, signatures
from floe_inmanta.core.locations import Statement
from floe_inmanta.core.model import Model
from floe_inmanta.core.scopes import CallScope
from floe_inmanta.core.variables import missing_values

# Given the call and what it raised.
Report = Callable[[Statement, Exception], None]
_MAKES_PASSWORDS = "std::generate_password"


class PluginCaller:
    """The extension uses all that is public here, and in a site."""

    def __init__(self, model: Model, name: str, report: Report) -> None:
        self.name = name
        self.model = model
        self.report = report
        self.sites: list[Site] = []  # Those that have been called in this attempt.

    @property
    def plugin(self) -> Plugin:
        return self.model.plugins[self.name]

    @property
    def is_as_installed(self) -> bool:
        """False if another module has replaced or changed it, so that no native twin may answer."""
        return not self.name.startswith("std::") or signatures.is_unchanged(self.plugin)

    def describe(self) -> descriptions.Signature | None:
        self._signature = (
            None if self.name == _MAKES_PASSWORDS else signatures.describe(self.plugin)
        )
        return self._signature

    def add_site(self, is_in_constraint: bool) -> "Site":
        passwords.install()  # Any plugin may call `std`, which a restart may have loaded again.
        self.sites.append(site := Site(self, is_in_constraint))
        return site


class Site:
    """One call in the model's text. Each result is None once the session knows what to wait for, or
    what failed.
    """

    def __init__(self, caller: PluginCaller, is_in_constraint: bool) -> None:
        model = self._model = caller.model
        space, place = model.session.caller()
        namespace = model.namespace(space)
        self.name = caller.name
        self.where = place and place[-1]
        self._caller = caller
        self._plugin = caller.plugin
        self._statement = Statement(caller.name, namespace, model.places.range(place))
        self._function = PluginFunction(self._statement, caller.plugin)
        self._namespace = namespace
        self._is_in_constraint = is_in_constraint
        self._outcomes: list[tuple[object, BaseException | None]] = []

    def __call__(self, arguments: list[object], keywords: dict[str, object]) -> object:
        guard: AbstractContextManager[None] = nullcontext()
        if self._caller.name == _MAKES_PASSWORDS:
            guard = passwords.locked(os.path.join("data", "std"))
        return self._run(self._function, arguments, keywords, guard)

    def context(self) -> Context:
        return Context(
            self._scope(), self._model.queue, self._statement, self._plugin, ResultVariable()
        )

    def _scope(self) -> Resolver:
        if self._plugin._context == -1:
            return Resolver(self._namespace)
        return CallScope(self._model.session, self._namespace)

    def after_result(self, result: object) -> object:
        self._outcomes.append((result, None))
        return self._run(self._replay, [], {})

    def after_error(self, error: BaseException) -> object:
        if isinstance(error, UnsetException | MultiUnsetException) and not self._is_in_constraint:
            self._wait_for(error)
            return None
        self._outcomes.append((None, error))
        return self._run(self._replay, [], {})

    @cached_property
    def _replay(self) -> PluginFunction:
        def call() -> object:
            result, error = self._outcomes.pop()
            if error is not None:
                raise error
            return result

        plugin: Plugin = copy.copy(self._plugin)
        plugin.call = call
        plugin.check_args = lambda *_: CheckedArgs([], {}, False)
        plugin._context = -1
        return PluginFunction(self._statement, plugin)

    def _run(
        self,
        function: PluginFunction,
        arguments: list[object],
        keywords: dict[str, object],
        guard: AbstractContextManager[None] = nullcontext(),  # noqa: B008
    ) -> object:
        try:
            with guard:
                if self._is_in_constraint:
                    return function.call_direct(arguments, keywords)
                result: ResultVariable[object] = ResultVariable()
                function.call_in_context(
                    arguments, keywords, self._scope(), self._model.queue, result
                )
                return result.value if result.hasValue else NoneValue()
        except (UnsetException, MultiUnsetException) as error:
            self._wait_for(error)
        except Abandoned:
            pass
        except Exception as error:
            self._caller.report(self._statement, error)
        return None

    def _wait_for(self, error: UnsetException | MultiUnsetException) -> None:
        missing = missing_values(error)
        for pending in missing:
            self._model.session.wait_for(pending)
        if not missing:  # Another try would end in the same way.
            self._caller.report(self._statement, error)

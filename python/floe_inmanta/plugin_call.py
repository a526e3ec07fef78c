"""Calls a Python plugin for floe, through inmanta-core's own checks and conversions."""

from typing import TYPE_CHECKING

from inmanta.ast import MultiUnsetException, UnsetException
from inmanta.ast.statements.call import PluginFunction
from inmanta.execute.runtime import ResultVariable
from inmanta.plugins import Plugin

from floe_inmanta._native import Abandoned
from floe_inmanta.locations import Statement
from floe_inmanta.scopes import CallScope

if TYPE_CHECKING:
    from floe_inmanta.host import Host


class PluginCaller:
    def __init__(self, host: "Host", name: str, plugin: Plugin) -> None:
        self.name = name
        self._host = host
        self._plugin = plugin
        self._sites: dict[int, tuple[PluginFunction, CallScope]] = {}

    def __call__(
        self, site: int, in_constraint: bool, arguments: list[object], keywords: dict[str, object]
    ) -> object:
        """Returns the result, or None once the session knows what to wait for or what failed."""
        function, scope = self._sites.get(site) or self._add_site(site)
        try:
            if in_constraint:
                return function.call_direct(arguments, keywords)
            result: ResultVariable[object] = ResultVariable()
            function.call_in_context(arguments, keywords, scope, self._host.queue, result)
            return result.value if result.hasValue else self._host.model.null
        except UnsetException as error:
            self._wait_for([error.get_result_variable()], function, error)
        except MultiUnsetException as error:
            self._wait_for(error.result_variables, function, error)
        except Abandoned:
            pass
        except Exception as error:
            self._host.failures.report_call(function.ast_node, error)
        return None

    def _add_site(self, site: int) -> tuple[PluginFunction, CallScope]:
        model = self._host.model
        caller, place = model.session.caller()
        namespace = model.namespaces[caller]
        function = PluginFunction(Statement(self.name, namespace, place), self._plugin)
        self._sites[site] = function, CallScope(model.session, namespace)
        return self._sites[site]

    def _wait_for(
        self, variables: list[ResultVariable[object]], function: PluginFunction, error: Exception
    ) -> None:
        missing = [v.pending for v in variables if hasattr(v, "pending") and not v.is_ready()]
        for pending in missing:
            self._host.session.wait_for(pending)
        if not missing:  # Another try would end in the same way.
            self._host.failures.report_call(function.ast_node, error)

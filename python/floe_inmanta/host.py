"""The Python side of one compile. The extension calls its steps in order."""

from collections.abc import Callable, Mapping

from inmanta import compiler, export, module
from inmanta.ast import Namespace
from inmanta.execute.runtime import QueueScheduler

from floe_inmanta import descriptions, loading
from floe_inmanta.failures import Failures
from floe_inmanta.held_output import HeldOutput
from floe_inmanta.model import Model
from floe_inmanta.plugin_call import PluginCaller

# The release of inmanta-module-std whose plugins the native ones were compared with.
_KNOWN_STD = (8, 7)


class _Compiler(compiler.Compiler):
    """What `Context.get_compiler()` gives."""

    def __init__(self, model: Model, refs: Mapping[object, object] | None) -> None:
        super().__init__(refs=refs)
        self.model = model

    def is_loaded(self) -> bool:
        return True

    def get_ns(self) -> Namespace:
        return self.model.root

    ns = property(get_ns)


class Host:
    def __init__(
        self,
        open_project: Callable[[str], module.Project],
        refs: Mapping[object, object] | None = None,
        shows_all_frames: bool = False,
    ) -> None:
        """`open_project` is given the folder in which floe found the project."""
        self.model = Model()
        self.session = self.model.session
        self.compiler = _Compiler(self.model, refs)
        self.queue = QueueScheduler(self.compiler, None, None, self.model.types)
        self.failures = Failures(self.session, shows_all_frames)
        self.output = HeldOutput(self.session)
        self.has_known_std = False
        self._open_project = open_project
        self._callers: list[PluginCaller] = []
        self._registered: _Registered | None = None

    def load(self, described: descriptions.Project) -> list[PluginCaller]:
        self.model.add_namespaces(described.units)
        try:
            project = self._open_project(described.root)
            loading.load_modules(project, described)
            self.compiler.plugins = loading.make_plugins(self.model.namespaces)
        except Exception as error:
            self.failures.report(error)
            return []
        std = project.modules.get("std")
        self.has_known_std = std is not None and std.version.release[:2] == _KNOWN_STD
        self._callers = [
            PluginCaller(self, name, plugin) for name, plugin in self.compiler.plugins.items()
        ]
        return self._callers

    def bind(self, schema: descriptions.Schema) -> None:
        try:
            for name, plugin in self.compiler.plugins.items():
                self.model.define(name, plugin)
            self.model.add_types(schema)
            for plugin in self.compiler.plugins.values():
                plugin.normalize()
        except Exception as error:
            self.failures.report(error)

    def begin_attempt(self) -> None:
        self.model.kept.clear()
        self.failures.by_message.clear()
        self.output.begin_attempt()
        if self._registered is None:
            self._registered = _Registered()
        else:
            self._registered.undo_attempt()
            compiler.ProjectLoader._reset_module_state()

    def finish(self, has_failed: bool) -> None:
        try:
            if self._registered is not None:
                self._registered.keep_earlier_finalizers()
                compiler.Finalizers.call_finalizers(should_log=has_failed)
        except Exception as error:
            self.failures.report(error)
        finally:
            self.output.release()


class _Registered:
    """What plugins add to inmanta-core's own lists while they run."""

    def __init__(self) -> None:
        self._finalizers: list[Callable[[], object]] = compiler.Finalizers._Finalizers__finalizers
        self._finalizer_count = len(self._finalizers)
        self._unknown_count = len(export.unknown_parameters)
        self._earlier: list[Callable[[], object]] = []

    def undo_attempt(self) -> None:
        del export.unknown_parameters[self._unknown_count :]
        self._earlier += self._finalizers[self._finalizer_count :]
        del self._finalizers[self._finalizer_count :]

    def keep_earlier_finalizers(self) -> None:
        """What an abandoned attempt opened must still be closed, but only once."""
        for finalizer in self._earlier:
            if finalizer not in self._finalizers:
                self._finalizers.append(finalizer)

"""The Python side of one compile. The extension calls its steps in order."""

import signal
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack

from inmanta import module

from floe_inmanta import descriptions, templates
from floe_inmanta.core import loading, locations
from floe_inmanta.core.model import Model
from floe_inmanta.core.plugin_call import PluginCaller
from floe_inmanta.core.registries import Registries
from floe_inmanta.deferred_output import DeferredOutput
from floe_inmanta.failures import Failures


class Host:
    def __init__(
        self,
        open_project: Callable[[descriptions.Project], module.Project],
        refs: Mapping[object, object] | None = None,
        shows_all_frames: bool = False,
        takes_warnings: bool = False,
    ) -> None:
        """With `takes_warnings`, Python's warnings become diagnostics."""
        self.model = Model(refs)
        self.session = self.model.session
        self.failures = Failures(self.session, shows_all_frames)
        self._output = DeferredOutput(self.session)
        self._open_project = open_project
        self._takes_warnings = takes_warnings
        self._callers: list[PluginCaller] = []
        self._registries: Registries | None = None
        self._attempts = 0
        self._until_finished = ExitStack()

    def load(self, described: descriptions.Project) -> list[PluginCaller]:
        model = self.model
        if self._takes_warnings:
            self._until_finished.enter_context(warnings.catch_warnings())
            warnings.showwarning = lambda message, *_: self.session.report_warning(str(message))
        try:
            project = self._open_project(described)
            model.places = locations.Places(
                project.project_path, project.main_file, described.shown_main_file, described.root
            )
            loading.load_modules(project, described)
            project.root_ns = model.root
            self._registries = Registries()
            model.plugins.update(loading.make_plugins(model))
        except Exception as error:
            self.failures.report(error)
            return []
        templates.install()
        self._callers = [
            PluginCaller(model, name, self.failures.report_call) for name in model.plugins
        ]
        return self._callers

    def bind(self) -> None:
        dataclasses = [self.model.entity(number) for number in self.model.catalogue.dataclasses()]
        context, where = "", None
        try:
            for entity in dataclasses:
                where = locations.where(entity.location)
                entity.pair_dataclass_stage1()
            for name, plugin in self.model.plugins.items():
                context, where = f"in an annotation of `{name}`: ", locations.where(plugin.location)
                plugin.normalize()
            for entity in dataclasses:
                context, where = "", locations.where(entity.location)
                if entity.get_paired_dataclass() is not None:
                    entity.pair_dataclass()
        except Exception as error:
            self.failures.report(error, context, where)

    def begin_attempt(self) -> None:
        assert self._registries is not None
        self.model.kept.clear()
        self.failures.raised.clear()
        self._attempts += 1
        if self._attempts == 1:
            self._output.begin()
            self._finish_on_signals()
            return
        self._registries.undo_attempt()
        if self._takes_warnings:
            with warnings.catch_warnings():  # Has Python forget which ones it has shown already.
                pass

    def finish(self, has_failed: bool) -> None:
        registries, self._registries = self._registries, None
        with self._until_finished:
            try:
                self._output.release()
            finally:
                try:
                    if registries is not None:
                        registries.finalize(has_failed)
                except Exception as error:
                    self.failures.report(error)

    def _finish_on_signals(self) -> None:
        """Ctrl-C needs no handler, as its exception ends the compile like any other."""
        if threading.current_thread() is not threading.main_thread():
            return
        for number in (signal.SIGHUP, signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, self._end)
                self._until_finished.callback(self._restore, number)

    def _restore(self, number: int) -> None:
        if signal.getsignal(number) == self._end:
            signal.signal(number, signal.SIG_DFL)

    def _end(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        try:
            self.finish(has_failed=True)
            sys.stdout.flush()
        finally:
            signal.raise_signal(number)

"""The Python side of one compile. The extension calls its steps in order."""

from __future__ import annotations

import signal
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial

from inmanta import module

from floe_inmanta import descriptions, templates
from floe_inmanta.core import (
    changes,
    loading,
    locations,
    patches,
    plugin_objects,
    registries,
    shortcuts,
)
from floe_inmanta.core.model import Model
from floe_inmanta.core.plugin_call import PluginCaller
from floe_inmanta.deferred_output import DeferredOutput
from floe_inmanta.effects import Effects
from floe_inmanta.failures import Failures
from floe_inmanta.module_state import ModuleState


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
        self._effects = Effects(self.session)
        self._output = DeferredOutput(self.session, self._effects)
        self._open_project = open_project
        self._takes_warnings = takes_warnings
        self._callers: list[PluginCaller] = []
        self._registries: registries.Registries | None = None
        self._loaded_registries: registries.Registries | None = None  # It outlasts finish().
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
            before_loading = registries.Registries()
            self._modules = ModuleState()
            self._load_modules = partial(self._load_plugins, project, described, before_loading)
            self._until_finished.enter_context(self._effects.recording())
            self._until_finished.enter_context(changes.announced_to(self.session))
            self._load_modules()
            self._registries = self._loaded_registries = before_loading
        except Exception as error:
            self.failures.report(error)
            return []
        self._callers = [
            PluginCaller(model, name, self.failures.report_call) for name in model.plugins
        ]
        return self._callers

    def _load_plugins(
        self, project: module.Project, described: descriptions.Project, lists: registries.Registries
    ) -> None:
        if self._attempts > 1:
            project.load_plugins()
        loading.load_modules(project, described)
        lists.end_loading()
        project.root_ns = self.model.root
        self.model.plugins.update(plugin_objects.make(self.model))
        templates.install()
        patches.applies("exporter")  # It is asked for after the report.
        if not described.has_known_std and "inmanta_plugins.std" in sys.modules:
            for name in ("native std", "template-proxies"):
                patches.turn_off(name, "floe does not know this release of std")

    def bind(self) -> None:
        dataclasses = [self.model.entity(number) for number in self.model.catalogue.dataclasses()]
        context, subject = "", None
        try:
            for entity in dataclasses:
                subject = entity
                entity.pair_dataclass_stage1()
            for name, plugin in self.model.plugins.items():
                context, subject = f"in an annotation of `{name}`: ", plugin
                plugin_objects.normalize(name, plugin)
            for entity in dataclasses:
                context, subject = "", entity
                if entity.get_paired_dataclass() is not None:
                    entity.pair_dataclass()
        except Exception as error:
            assert subject is not None
            self.failures.report(error, context, locations.where(subject.location))

    def begin_attempt(self) -> None:
        self.model.kept.clear()
        self.failures.raised.clear()
        self._attempts += 1
        if self._attempts == 1:
            self._output.begin()
            self._finish_on_signals()
        elif any(caller.sites for caller in self._callers):
            self._undo_attempt()
        self._effects.begin_attempt()

    def _undo_attempt(self) -> None:
        assert self._registries is not None
        self._effects.is_blocking = False
        for caller in self._callers:
            caller.sites.clear()
        # It also has Python forget which warnings it has shown already.
        with self._output.muted(), warnings.catch_warnings(action="ignore"):
            try:
                registries.reset_module_state()
                is_unloaded = self._modules.unload(
                    self._effects.libraries, keeps_exit_hooks=bool(self._effects.found)
                )
                # A finalizer of modules that are gone has nothing to close but what is outside.
                self._registries.undo_attempt(
                    is_unloaded, keeps_finalizers=bool(self._effects.found) or not is_unloaded
                )
                if is_unloaded:
                    self.model.forget_views()
                    self._load_modules()
                    self.bind()
            except Exception as error:
                self.failures.report(error, "cannot load the modules again for a restart: ")

    def undo(self) -> bool:
        """Lets the next compile start afresh, as a restart does. True if the modules are gone."""
        registries.reset_module_state()
        if self._loaded_registries is None:
            return False
        is_unloaded = self._modules.unload(self._effects.libraries, keeps_exit_hooks=True)
        self._loaded_registries.undo_attempt(is_unloaded, keeps_finalizers=False)
        return is_unloaded

    def lasting_effects(self) -> list[descriptions.Note]:
        """If there are none, the rest of the attempt is kept from having any."""
        effects = self._effects
        sites = [site for caller in self._callers for site in caller.sites]
        sites.sort(key=lambda site: site.name.startswith("std::"))
        effects.is_blocking = True
        if sites and not effects.found:
            with self._output.muted():
                effects.search([("it may be this call", site.where) for site in sites])
        if sites and not effects.found and (name := self._modules.find_patch(effects.libraries)):
            return [(f"a module has patched `{name}`, so it cannot start afresh", None)]
        return effects.found if sites else []

    def finish(self, has_failed: bool) -> None:
        lists, self._registries = self._registries, None
        with self._until_finished:
            self._effects.is_blocking = False
            loading.save()
            templates.save()
            patches.report(shortcuts.suspended())
            try:
                self._output.release()
            finally:
                try:
                    if lists is not None:
                        lists.finalize(has_failed)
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

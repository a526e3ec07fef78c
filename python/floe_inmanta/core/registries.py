"""What modules add to inmanta-core's own lists, as they are imported and while they run."""

from collections.abc import Callable

from inmanta import compiler, export


def reset_module_state() -> None:
    compiler.ProjectLoader._reset_module_state()


class Registries:
    """Make it before the modules are loaded. What they register by name replaces itself."""

    def __init__(self) -> None:
        self._finalizers: list[Callable[[], object]] = compiler.Finalizers._Finalizers__finalizers
        self._before_loading = self._before_attempt = self._sizes()
        self._earlier: list[Callable[[], object]] = []

    def _lists(self) -> list[list[object]]:
        return [self._finalizers, export.unknown_parameters, export.Exporter._Exporter__dep_manager]

    def _sizes(self) -> list[int]:
        return list(map(len, self._lists()))

    def end_loading(self) -> None:
        self._before_attempt = self._sizes()

    def undo_attempt(self, undoes_loading: bool, keeps_finalizers: bool) -> None:
        sizes = self._before_loading if undoes_loading else self._before_attempt
        if keeps_finalizers:
            self._earlier += self._finalizers[sizes[0] :]
        for entries, size in zip(self._lists(), sizes, strict=True):
            del entries[size:]

    def finalize(self, has_failed: bool) -> None:
        """What an abandoned attempt opened must still be closed, but only once, and first."""
        for finalizer in reversed(self._earlier):
            if finalizer not in self._finalizers:
                self._finalizers.insert(0, finalizer)
        compiler.Finalizers.call_finalizers(should_log=has_failed)

"""What plugins add to inmanta-core's own lists while they run."""

from collections.abc import Callable

from inmanta import compiler, export


def reset_module_state() -> None:
    compiler.ProjectLoader._reset_module_state()


class Registries:
    """Make it before the first attempt."""

    def __init__(self) -> None:
        self._finalizers: list[Callable[[], object]] = compiler.Finalizers._Finalizers__finalizers
        self._finalizer_count = len(self._finalizers)
        self._unknown_count = len(export.unknown_parameters)
        self._earlier: list[Callable[[], object]] = []

    def undo_attempt(self) -> None:
        del export.unknown_parameters[self._unknown_count :]
        self._earlier += self._finalizers[self._finalizer_count :]
        del self._finalizers[self._finalizer_count :]
        reset_module_state()

    def finalize(self, has_failed: bool) -> None:
        """What an abandoned attempt opened must still be closed, but only once."""
        for finalizer in self._earlier:
            if finalizer not in self._finalizers:
                self._finalizers.append(finalizer)
        compiler.Finalizers.call_finalizers(should_log=has_failed)

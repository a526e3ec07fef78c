"""Runs inmanta-core's exporter without effects, or has it replace its files whole."""

import builtins
import io
import os
from types import TracebackType
from typing import Any

from inmanta import export

from floe_inmanta import _native


class _WholeFile(io.BytesIO):
    def __init__(self, path: str, is_wanted: bool) -> None:
        super().__init__()
        self._path = path
        self._is_wanted = is_wanted

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if kind is None and self._is_wanted:
            _native.replace_file(os.fsencode(self._path), self.getvalue())


def write_whole_files(has_compiled: bool) -> None:
    """After a failed compile, inmanta-core would replace the last export with an empty one."""

    def open_file(path: str, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        if mode == "wb+":
            return _WholeFile(path, has_compiled)
        return builtins.open(path, mode, *arguments, **keywords)

    export.open = open_file


def dry_run(types: dict[str, Any], root: Any) -> list[tuple[Any, str | None]]:
    """Each resource of the model, with its resource set. No server hears of them."""
    exporter = export.Exporter()
    exporter.run(types, root, no_commit=True)
    return [
        (resource, exporter._resource_sets.get(resource_id.resource_str()))
        for resource_id, resource in exporter._resources.items()
    ]

"""Makes the object of each plugin. Later compiles of a process reuse what no model affects."""

import copy
import inspect
import logging
import operator
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from inmanta import plugins
from inmanta.ast import type as types

from floe_inmanta.core import patches
from floe_inmanta.core.model import Model


@dataclass
class _Seen:
    origin: tuple[object, ...]  # What a test could replace between two compiles.
    compiles: int = 0
    reusable: plugins.Plugin | None = None  # It is in no namespace, and so keeps no model alive.


_seen: dict[str, _Seen] = {}  # By the plugin's full name.


def make(model: Model) -> dict[str, plugins.Plugin]:
    """The loaded plugins whose namespace the model imports, by full name."""
    made = {}
    # At that level, inmanta-core logs each plugin's signature.
    if plugins.LOGGER.isEnabledFor(logging.DEBUG) or not patches.applies("plugins"):
        _seen.clear()
    with _without_reading_sources() if patches.applies("source-lines") else nullcontext():
        for name, kind in plugins.PluginMeta.get_functions().items():
            if (namespace := model.home_of(name)[0]) is None:
                continue
            origin = _origin(kind)
            if name not in _seen or not all(map(operator.is_, _seen[name].origin, origin)):
                _seen[name] = _Seen(origin)
            reusable = _seen[name].reusable
            made[name] = kind(namespace) if reusable is None else _moved(reusable, namespace)
    return made


def normalize(full_name: str, plugin: plugins.Plugin) -> None:
    """Resolves its annotations, unless an earlier compile has."""
    seen = _seen[full_name]
    if seen.reusable is None:
        plugin.normalize()
        seen.compiles += 1
        # Most processes compile once, and need not find out.
        if seen.compiles == 2 and _is_reusable(plugin):
            seen.reusable = _moved(plugin, None)


def _origin(kind: Any) -> tuple[object, ...]:
    function = kind.__function__
    return (
        *(kind, kind.__init__, kind.normalize, function),
        getattr(function, "__code__", None),
        getattr(function, "__defaults__", None),
        getattr(function, "__kwdefaults__", None),
    )


def _moved(plugin: plugins.Plugin, namespace: object) -> plugins.Plugin:
    moved = copy.copy(plugin)
    moved.ns = moved.namespace = moved.resolver = namespace
    return moved


def _is_reusable(plugin: plugins.Plugin) -> bool:
    """Whether its signature means the same in each model, and gives no warning."""
    steps = (type(plugin).__init__, type(plugin).normalize)
    values = [*plugin.all_args.values(), plugin.var_args, plugin.var_kwargs, plugin.return_type]
    if any(getattr(step, "__globals__", None) is not vars(plugins) for step in steps) or not all(
        _is_built_in(value.resolved_type) for value in values if value is not None
    ):
        return False
    with warnings.catch_warnings(record=True, action="always") as given:
        plugin.normalize()
    return not given


def _is_built_in(kind: types.Type) -> bool:
    """Entities and typedefs have floe's classes."""
    parts = [kind.element_type] if hasattr(kind, "element_type") else getattr(kind, "types", ())
    return type(kind).__module__ == types.__name__ and all(map(_is_built_in, parts))


@contextmanager
def _without_reading_sources() -> Iterator[None]:
    """A plugin tokenizes its source only to learn a line number, which its code object has."""

    def first_line(function: Callable[..., Any]) -> tuple[list[str], int]:
        return [], inspect.unwrap(function).__code__.co_firstlineno

    original = inspect.getsourcelines
    inspect.getsourcelines = first_line  # type: ignore[assignment]
    try:
        yield
    finally:
        inspect.getsourcelines = original

"""Puts the extension's shortcuts before the busiest methods of inmanta-core and `std`.

A shortcut leaves each uncommon case to the method itself, and every case while any code has
patched a class that it stands in for. floe_inmanta.core.patches says which apply at all.
"""

import dis
import functools
import sys
from collections.abc import Iterable
from types import CodeType, ModuleType
from typing import Any

from inmanta import plugins
from inmanta.ast import type as types
from inmanta.ast.statements import call
from inmanta.execute import proxy

from floe_inmanta import _native
from floe_inmanta._native import Area
from floe_inmanta.core import patches
from floe_inmanta.core.scopes import CallScope

_PATCH_OF = {Area.PROXIES: "proxies", Area.CALLS: "calls", Area.TEMPLATES: "template-proxies"}
# Python itself adds these as it goes.
_BOOKKEEPING = {"__annotations__", "__annotations_cache__", "__slotnames__", "__warningregistry__"}
# The module `files` patches these around each template, to let references through and to collect
# unset values. Given here by the global names that each uses.
_HARMLESS_PATCHES = {
    "_return_value": {"_get_context", "nested", "DynamicProxy", "return_value"},
    "return_value": {
        "ProxyContext",
        "object",
        "__repr__",
        "wrap",
        "super",
        "JinjaDynamicProxy",
        "return_value",
    },
    "__getattr__": {"UnsetException"},
}


class _Step(proxy.ProxyContext):
    """A context that spells its path only when asked. The extension makes it."""

    __slots__ = ("form", "key", "parent")

    @staticmethod
    def spell(form: int, key: object) -> str:
        """By Form in python/extension/shortcuts/proxies.cc."""
        return object.__repr__(key) if form == 4 else ("", ".{}", "[{!r}]", "{}")[form].format(key)

    @property
    def path(self) -> str:
        parts = []
        context: Any = self
        while type(context) is _Step:
            parts.append(_Step.spell(context.form, context.key))
            context = context.parent
        return "".join([context.path if context else "", *reversed(parts)])

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a context of inmanta-core's own."""
        fields = {name: getattr(self, name) for name in proxy.ProxyContext.__slots__}
        return functools.partial(proxy.ProxyContext, **fields), ()


def suspended() -> dict[str, str]:
    """The patches that are off because some code has changed their classes."""
    reason = "a module has patched the same classes"
    return {name: reason for area, name in _PATCH_OF.items() if _native.is_suspended(area)}


@functools.cache
def install_in_core() -> None:
    # The others stand on the proxies.
    if not patches.applies("proxies"):
        for name in filter(patches.applies, _PATCH_OF.values()):
            patches.turn_off(name, "proxies is off")
        return
    _native.set_proxy_classes(proxy, _Step)
    classes: tuple[str, ...] = (
        "DynamicProxy",
        "SequenceProxy",
        "DictProxy",
        "IteratorProxy",
        "ProxyContext",
    )
    _install(Area.PROXIES, [proxy, *(getattr(proxy, name) for name in classes)])
    if patches.applies("calls"):
        kinds = [
            kind
            for kind in vars(types).values()
            if isinstance(kind, type) and issubclass(kind, types.Type)
        ]
        steps = [plugins.Plugin, plugins.PluginValue, plugins.PluginArgument, plugins.PluginReturn]
        _install(Area.CALLS, [plugins, call.PluginFunction, *steps, *kinds])


def install_in_std() -> None:
    std = sys.modules.get("inmanta_plugins.std")
    if std is not None and patches.applies("template-proxies"):
        _install_in_std(std)


@functools.lru_cache(maxsize=1)
def _install_in_std(std: ModuleType) -> None:
    from jinja2 import Environment
    from jinja2.runtime import Context

    _native.set_template_classes(std, Context, CallScope)
    wrappers = [kind for name, kind in vars(std).items() if name.startswith("Jinja")]
    _install(Area.TEMPLATES, [*wrappers, std.ResolverContext, std.EmptyResolver], Environment)


def _install(area: Area, guarded: list[Any], *unguarded: Any) -> None:
    """An unguarded class has a shortcut that stands in for none of its other methods."""
    owners = [*guarded, *unguarded]
    patched = [set(_patched_names(owner)) for owner in owners]
    by_name = {owner.__name__: owner for owner in owners}
    for number, full_name in enumerate(_native.shortened_methods(area)):
        class_name, name = full_name.split(".")
        owner = by_name[class_name]
        original = vars(owner)[name]
        if name not in patched[owners.index(owner)] and not _is_shortcut(original):
            shortcut = _native.make_shortcut(area, number, _function_of(original))
            setattr(
                owner,
                name,
                classmethod(shortcut) if isinstance(original, classmethod) else shortcut,
            )
    originals = {
        owner: {name: value for name, value in vars(owner).items() if name not in names}
        for owner, names in zip(owners, patched, strict=True)
        if owner in guarded
    }
    _native.guard(area, originals, _is_harmless)


def _is_shortcut(attribute: object) -> bool:
    return type(attribute).__name__ == "Shortcut"


def _function_of(attribute: Any) -> Any:
    return attribute if _is_shortcut(attribute) else getattr(attribute, "__func__", attribute)


def _patched_names(owner: Any) -> Iterable[str]:
    """The methods that come from another module."""
    if isinstance(owner, type):
        for name, value in vars(owner).items():
            home = getattr(_function_of(value), "__globals__", {}).get("__name__")
            if (
                callable(_function_of(value))
                and not isinstance(value, type)
                and home != owner.__module__
            ):
                yield name


def _is_harmless(name: str, now: Any, before: Any) -> bool:
    function = _function_of(now)
    is_restored = function is _function_of(before)
    return (
        is_restored
        or name in _BOOKKEEPING
        or _is_patch_of_files(name, getattr(function, "__code__", None))
    )


@functools.cache
def _is_patch_of_files(name: str, code: CodeType | None) -> bool:
    if code is None or not code.co_filename.endswith("/inmanta_plugins/files/monkeypatch.py"):
        return False
    computes = any(
        step.opname.startswith(("BINARY", "COMPARE")) for step in dis.get_instructions(code)
    )
    return set(code.co_names) == _HARMLESS_PATCHES.get(name) and not computes

"""inmanta-core's namespaces, each filled in when it is first used."""

from functools import cached_property

from inmanta import ast
from inmanta.ast.type import TYPES

from floe_inmanta import descriptions
from floe_inmanta.core.lazy_dict import LazyDict
from floe_inmanta.core.scopes import GlobalScope
from floe_inmanta.core.source import Source


class Namespace(ast.Namespace):
    def __init__(self, model: Source, full_name: str, parent: "Namespace | None") -> None:
        """The root's full name is empty."""
        super().__init__(full_name.rpartition("::")[2] or "__root__", parent)
        del self._Namespace__children, self.visible_namespaces, self.defines_types, self.scope
        self._model = model
        self._prefix = f"{full_name}::" if full_name else ""
        self.primitives = TYPES

    def add_child(self, child_ns: ast.Namespace) -> None:
        """inmanta-core makes `__config__` anew if it is asked for its syntax tree."""
        if not isinstance(child_ns, Namespace) and self.get_child(child_ns.name) is None:
            super().add_child(child_ns)

    def get_location(self) -> ast.Location:
        return ast.Location(self._model.places.range(self._described.place).file, 1)

    def set_location(self, _location: ast.Location) -> None:
        """inmanta-core's parser sets what this is already."""

    location = property(get_location, set_location)

    @cached_property
    def _described(self) -> descriptions.Namespace:
        if not self._prefix:
            return descriptions.Namespace(None, [], [], [])
        return self._model.catalogue.describe_namespace(self._prefix[:-2])

    @cached_property
    def _Namespace__children(self) -> dict[str, ast.Namespace]:
        model, prefix = self._model, self._prefix
        return LazyDict(
            lambda name: model.namespace(prefix + name) if name and "::" not in name else None,
            lambda: model.catalogue.children(prefix[:-2]),
        )

    @cached_property
    def visible_namespaces(self) -> dict[str, ast.Import]:
        visible = {self._prefix[:-2] or "__root__": self, "std": self._model.namespace("std")}
        for target, alias in self._described.imports:
            visible[alias] = self._model.namespace(target)
        return {alias: ast.MockImport(target) for alias, target in visible.items()}

    @cached_property
    def defines_types(self) -> dict[str, object]:
        model, prefix = self._model, self._prefix

        def names() -> list[str]:
            plugins = (name.rpartition("::") for name in model.plugins)
            return self._described.types + [
                name for space, _, name in plugins if space == prefix[:-2]
            ]

        return LazyDict(
            lambda name: model.find_type(prefix + name) if "::" not in name else None, names
        )

    @cached_property
    def scope(self) -> GlobalScope | None:
        return GlobalScope(self._model, self, self._described.variables) if self._prefix else None

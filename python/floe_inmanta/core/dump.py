"""The model of either compiler as a dump, read through inmanta-core's classes."""

import math
from typing import Any

from inmanta.ast import OptionalValueException
from inmanta.ast.attribute import RelationAttribute
from inmanta.execute.util import NoneValue, Unknown
from inmanta.references import Reference

from floe_inmanta.core import foreign

_AS_IN_JSON = (str, int, bool)


class Dump:
    def __init__(self, types: dict[str, Any], root: Any) -> None:
        self._root = root
        self._instances = types["std::Entity"].get_all_instances()
        self._ids = {id(instance): number for number, instance in enumerate(self._instances)}
        entities = {id(instance.type): instance.type for instance in self._instances}
        self._entities = entities.values()
        self._fields = {key: _fields_of(entity) for key, entity in entities.items()}

    def document(self) -> dict[str, Any]:
        return {
            "format": 1,
            "variables": {
                f"{namespace.get_full_name()}::{name}": self._value(variable.get_value())
                for namespace in self._root.children(recursive=True)
                if namespace.scope is not None
                for name, variable in namespace.scope.slots.items()
            },
            "instances": [self._instance(instance) for instance in self._instances],
            "indexes": {
                str(entity): key for entity in self._entities for key in entity.get_indices()[:1]
            },
        }

    def _instance(self, instance: Any) -> dict[str, Any]:
        session = getattr(instance.type, "session", None)  # floe's reads with no variable between.
        attributes, relations = {}, {}
        for name, is_relation in self._fields[id(instance.type)]:
            value = session.read(instance, name) if session else _read(instance, name)
            if not is_relation:
                attributes[name] = value if type(value) in _AS_IN_JSON else self._value(value)
            elif members := value if isinstance(value, list) else [value] * _is_set(value):
                relations[name] = [self._member(member) for member in members]
        return {
            "id": self._ids[id(instance)],
            "type": str(instance.type),
            "attributes": attributes,
            "relations": relations,
        }

    def _member(self, member: object) -> Any:
        number = self._ids.get(id(member))
        return self._value(member) if number is None else number

    def _value(self, value: object) -> Any:
        """A plugin's object becomes a dict, so that all in it is compared."""
        match value:
            case float() if not math.isfinite(value):
                return {"$float": str(value)}
            case str() | int() | float():
                return value
            case None | NoneValue():
                return None
            case list():
                return [self._value(item) for item in value]
            case dict():
                return {_escaped(str(key)): self._value(item) for key, item in value.items()}
            case Unknown():
                return {"$unknown": True}
            case Reference():
                return {f"<{type(value).__name__}>": self._value(value.arguments)}
        if id(value) in self._ids:
            return {"$ref": self._ids[id(value)]}
        return {"<object>": foreign.contents(value)}


def _fields_of(entity: Any) -> list[tuple[str, bool]]:
    """Each name, and whether it is a relation."""
    return [
        (name, isinstance(entity.get_attribute(name), RelationAttribute))
        for name in entity.get_all_attribute_names()
    ]


def _read(instance: Any, name: str) -> object:
    try:
        return instance.get_attribute(name).get_value()
    except OptionalValueException:
        return None


def _is_set(value: object) -> bool:
    return not isinstance(value, NoneValue | None)


def _escaped(key: str) -> str:
    return f"${key}" if key.startswith("$") else key

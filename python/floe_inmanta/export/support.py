"""Decides what floe's exporter does itself. It never skips what a module overrides or patches."""

import re
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from inmanta import export, references, resources

from floe_inmanta.core import patches

# The methods whose work floe does, and so never calls.
_OF_EXPORTER = (
    "__init__",
    "_call_dep_manager",
    "_load_resource_sets",
    "_load_resources",
    "_validate_graph",
    "add_resource",
    "resources_to_list",
)
_OF_RESOURCE_BASE = ("convert_requires", "create_from_model", "serialize", "__setattr__")
_OF_RESOURCE = ("__init__", "__setattr__", "map_field", "object_to_id", "populate")
_OF_ID = ("__eq__", "__hash__", "__init__", "__str__", "resource_str", "resource_version_str")
_OF_COLLECTOR = ("add_reference", "collect_reference", "collect_references")
_OF_REFERENCE = ("arguments", "serialize", "serialize_arguments")
# Names of this form pass inmanta-core's check of a reference's type.
_REFERENCE_TYPE = re.compile(r"([a-z0-9_]+::)+[A-Z]\w*", re.ASCII)


def is_original(owner: object, names: Iterable[str], home: ModuleType) -> bool:
    """Whether each of these methods or properties is the one that `home` defines."""
    for name in names:
        attribute = getattr(owner, name, None)
        function: Any = getattr(attribute, "fget", attribute)
        if getattr(function, "__globals__", None) is not vars(home) or function.__name__ != name:
            return False
    return True


def can_replace_exporter() -> bool:
    collectors = (resources.ReferenceCollector, resources.ReferenceSubCollector)
    return (
        patches.applies("exporter")
        and is_original(export.Exporter, _OF_EXPORTER, export)
        and is_original(resources.Resource, _OF_RESOURCE_BASE, resources)
        and is_original(resources.Id, _OF_ID, resources)
        and all(is_original(collector, _OF_COLLECTOR, resources) for collector in collectors)
        and is_original(references.ReplaceValue, ("__init__", *_OF_REFERENCE), references)
    )


def is_plain_exporter(exporter: export.Exporter) -> bool:
    """Its `__init__` has run already, so a subclass may have its own."""
    return is_original(exporter, _OF_EXPORTER[1:], export)


def is_plain_resource(kind: type[resources.Resource]) -> bool:
    return (
        type(kind) is resources.ResourceMeta
        and is_original(kind, _OF_RESOURCE, resources)
        and _has_plain_objects(kind)
        and {"references", "mutators"}.issubset(kind.fields)
    )


def is_plain_reference(kind: type) -> bool:
    name = getattr(kind, "type", None)
    return (
        is_original(kind, _OF_REFERENCE, references)
        and _has_plain_objects(kind)
        and type(name) is str
        and _REFERENCE_TYPE.fullmatch(name) is not None
    )


def _has_plain_objects(kind: type) -> bool:
    """A built-in base, such as `dict`, has a `__new__` of its own too."""
    return not hasattr(kind, "__del__") and all(
        getattr(kind, name) is getattr(object, name) for name in ("__new__", "__getattribute__")
    )

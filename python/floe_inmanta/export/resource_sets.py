"""Which `std::ResourceSet` each resource is in, and which sets a partial export removes."""

import logging
from collections.abc import Mapping
from typing import Any

from inmanta import export
from inmanta.ast import CompilerException
from inmanta.resources import Resource

from floe_inmanta.export import errors

LOGGER = logging.getLogger(export.__name__)


def assign(exporter: export.Exporter, made: Mapping[Any, Resource]) -> None:
    """`made` has the resources by instance."""
    entity = exporter.types.get("std::ResourceSet")
    names: dict[str, str] = {}
    for group in entity.get_all_instances() if entity else ():
        name = _read(group, "name")
        exported = []
        for member in _read(group, "resources"):
            if member in made:
                exported.append(made[member])
            else:
                LOGGER.warning("The resource set %s holds %s, which is not exported", name, member)
        for resource in exported:
            if (other := names.setdefault(resource.id.resource_str(), name)) != name:
                raise CompilerException(
                    f"{errors.name_of_resource(resource)} is in two resource sets: "
                    f"`{other}` and `{name}` ({errors.line_of_instance(group)})"
                )
        if not exported:
            exporter._removed_resource_sets.add(name)
        elif exporter.options and exporter.options.soft_delete:
            exporter._removed_resource_sets.discard(name)
    exporter._resource_sets = names


def _read(instance: Any, attribute: str) -> Any:
    return instance.get_attribute(attribute).get_value()

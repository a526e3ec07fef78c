"""The `requires` of resources: from the model, then from dependency managers, and with no cycle."""

import graphlib
import logging
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from inmanta import export, resources
from inmanta.ast import UnknownException
from inmanta.resources import Id, Resource

from floe_inmanta import _native
from floe_inmanta.export import errors

LOGGER = logging.getLogger(export.__name__)

_MOST_SHOWN = 20


def link(made: dict[Any, Resource], skipped: set[object]) -> None:
    """`made` has the resources by instance. What else they require is dropped."""
    for instance in _native.link_requirements(made):
        resource = made[instance]
        try:
            lost = [other for other in resource.model.requires if other not in skipped]
        except UnknownException as error:
            errors.note(error, f"{errors.name_of_resource(resource)} requires an unknown value")
            raise
        if lost:
            logging.getLogger(resources.__name__).warning(
                "%s is exported with no requirements, since none of these is a resource: %s",
                errors.name_of_resource(resource),
                ", ".join(str(other._get_instance()) for other in lost),
            )
    # In inmanta-core, resources that their class calls equal count as one requirement.
    kinds = set(map(type, made.values()))
    if any("__eq__" in vars(base) for kind in kinds for base in kind.__mro__[:-1]):
        for resource in made.values():
            resource.requires = {other.id for other in resource.resource_requires}


def run_managers(exporter: export.Exporter) -> None:
    for manager in exporter._Exporter__dep_manager:
        try:
            manager(exporter.types, exporter._resources)
        except UnknownException:
            LOGGER.debug("The dependency manager %s has stopped at an unknown value", manager)
        except Exception as error:
            errors.note_module_line(error)
            raise
    try:
        _native.resolve_requirements(exporter._resources, partial(_find_id, exporter._resources))
    except TypeError as error:
        for resource in exporter._resources.values():
            if not isinstance(resource.requires, Iterable):
                name = errors.name_of_resource(resource)
                errors.note(error, f"a dependency manager has put that in the `requires` of {name}")
                break
        raise


def _find_id(exported: Mapping[Id, Resource], resource: Resource, item: object) -> Id:
    """A dependency manager may name a resource by itself, by its id or by that id's text."""
    try:
        found = Id.parse_id(item) if isinstance(item, str) else item
        found = found.id if isinstance(found, Resource) else found
        if not isinstance(found, Id):
            raise Exception(f"a requirement must be a resource, an id or a string, not {item!r}")
        if found not in exported:
            raise KeyError(found)
    except Exception as error:
        errors.note(error, f"{errors.name_of_resource(resource)} requires `{item}`")
        errors.note(error, "once the dependency managers have run, that is no exported resource")
        raise
    return found


def refuse_cycles(exported: list[Resource]) -> None:
    if not _native.has_cycle(exported):
        return
    graph: dict[Resource, list[Resource]] = {}
    waiting = exported[::-1]
    while waiting:
        if (resource := waiting.pop()) not in graph:
            graph[resource] = sorted(resource.resource_requires, key=str)
            waiting += graph[resource]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as found:
        raise _cycle_error(found.args[1]) from None


def _cycle_error(ring: list[Resource]) -> Exception:
    """In `ring`, each resource is required by the next, and the last one is the first again."""
    error = export.DependencyCycleException(ring[0])
    for resource in ring[1:]:
        error.add_to_cycle(resource)
    steps = list(zip(ring[:0:-1], ring[-2::-1], strict=True))
    for resource, required in steps[:_MOST_SHOWN]:
        origin = _origin(resource, required)
        errors.note(error, f"{errors.name_of_resource(resource)} requires `{required.id}`{origin}")
    if len(steps) > _MOST_SHOWN:
        errors.note(error, f"and {len(steps) - _MOST_SHOWN} more steps")
    result: Exception = error
    return result


def _origin(resource: Resource, required: Resource) -> str:
    model, other = (getattr(one, "model", None) for one in (resource, required))
    if model is None or other not in list(model.requires):
        return ", as a module's code has added"
    line = _line_of_member(model, "requires", other) or _line_of_member(other, "provides", model)
    return f", at {line}" if line else ""


def _line_of_member(model: Any, relation: str, member: Any) -> str | None:
    """Each end of a relation keeps the line of only its last member."""
    variable = model._get_instance().get_attribute(relation)
    is_last = variable.get_value()[-1] is member._get_instance()
    return errors.line_of(variable.location) if is_last and variable.location else None


def as_dot(exported: list[Resource]) -> bytes:
    """The graph, for Graphviz."""

    def node(resource_id: object) -> str:
        return '"' + str(resource_id).replace('"', '\\"') + '"'

    lines = []
    for resource in exported:
        source = node(resource.id.resource_version_str())
        lines.append(f"\t{source};\n")
        lines += sorted(f"\t{source} -> {node(other)};\n" for other in resource.resource_requires)
    return f"digraph G {{\n{''.join(lines)}}}\n".encode()

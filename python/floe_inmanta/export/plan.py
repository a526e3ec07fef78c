"""How the instances of one entity become resources. The extension follows the plan."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from inmanta import export, resources
from inmanta.ast import UnknownException
from inmanta.execute.proxy import DynamicProxy, ProxyContext
from inmanta.resources import Id, IgnoreResourceException, Resource

from floe_inmanta.export import errors, ids, support

LOGGER = logging.getLogger(export.__name__)

# inmanta-core's getters for these only supply a default for an entity that lacks the attribute.
_WITH_DEFAULTS = ("receive_events", "report_only", "send_event")
# Its getters for these do nothing, as their values are collected from the other fields.
_COLLECTED = ("mutators", "references")
# Older releases merge the fields of a class through a set.
HAS_ORDERED_FIELDS = hasattr(resources.ReferenceCollector, "get_mutators_sorted")


class Field(NamedTuple):
    name: str
    getter: Callable[[export.Exporter | None, DynamicProxy], object] | None
    prefers_attribute: bool  # An attribute that has a plain value makes the getter needless.


class Plan:
    """With no `blank`, inmanta-core makes each resource, and so calls what the class overrides."""

    is_plain_reference = staticmethod(support.is_plain_reference)

    def __init__(
        self,
        exporter: export.Exporter,
        entity: str,
        made: Mapping[object, Resource],
        skipped: set[object],
    ) -> None:
        """`made` has the resources by instance. `skipped` gets the instances that are left out."""
        self.exporter = exporter
        self._entity = entity
        self._made = made
        self._skipped = skipped
        self._failed_field = ""
        self._class, options = resources.resource.get_class(entity)
        self._id_attribute, self._agent = options["name"], options["agent"]
        self.agent_path = tuple(self._agent.split("."))
        self.id_field = self._field(self._id_attribute)
        self.fields = [
            self._field(name)
            for name in _in_order(self._class.fields)
            if not (name in _COLLECTED and self._has_core_getter(name))
        ]
        self.blank: Resource | None = None
        if support.is_plain_resource(self._class):
            with suppress(TypeError, ValueError):  # inmanta-core then raises it for each instance.
                self.blank = self._class(Id(entity, "", self._id_attribute, ""))

    def _field(self, name: str) -> Field:
        getter = errors.getter_of(self._class, name)
        has_default = name in _WITH_DEFAULTS and self._has_core_getter(name)
        is_hidden = hasattr(DynamicProxy, name)  # A proxy's own method hides the attribute.
        return Field(name, getter, (getter is None or has_default) and not is_hidden)

    def _has_core_getter(self, name: str) -> bool:
        return support.is_original(self._class, [f"get_{name}"], resources)

    @staticmethod
    def context(instance: object) -> ProxyContext:
        return ProxyContext(path=f"<{instance}>", validated=False)

    def create(self, model: DynamicProxy) -> Resource:
        return Resource.create_from_model(self.exporter, self._entity, model)

    def identify(self, model: DynamicProxy) -> Id:
        return self._class.object_to_id(model, self._entity, self._id_attribute, self._agent)

    def identify_with(self, model: DynamicProxy, value: object, error: BaseException | None) -> Id:
        """The same, where the id's attribute has given that value or error already."""
        replay = _replaying(self._id_attribute, value, error)
        make_id = Resource.object_to_id.__func__
        return make_id(replay, model, self._entity, self._id_attribute, self._agent)

    def recover(self, resource: Resource, field: str, error: BaseException) -> object:
        """Gives the unknown that a field has met, or else raises as inmanta-core would."""
        try:
            return _replaying(field, None, error).map_field(None, self._entity, field, None)
        except IgnoreResourceException:
            raise
        except Exception as raised:
            errors.note(raised, f"in the field `{field}` of `{resource.id}`")
            if isinstance(error, AttributeError) and self._field(field).getter is None:
                errors.note(
                    raised,
                    f"`{self._entity}` has no attribute `{field}`, "
                    f"and the resource class has no `get_{field}`",
                )
            self._failed_field = field
            raise

    def skip_or_raise(self, instance: Any, error: Exception) -> None:
        if isinstance(error, UnknownException | IgnoreResourceException):
            self._skipped.add(instance)
            is_unknown = isinstance(error, UnknownException)
            level = logging.DEBUG if is_unknown else logging.INFO
            if LOGGER.isEnabledFor(level):
                reason = "its id is not known yet" if is_unknown else "its class ignores it"
                line = errors.line_of_instance(instance)
                LOGGER.log(level, "The %s of %s is not exported: %s", self._entity, line, reason)
            return
        resource = self._made.get(instance)
        first = None if resource is None else self.exporter._resources.get(resource.id)
        is_second = first is not None and first is not resource
        if self.blank is None and not is_second and (name := ids.find(self._entity, instance)):
            errors.note(error, f"in `{name}`")
        errors.note(error, f"the `{instance.type}` is made at {errors.line_of_instance(instance)}")
        if is_second:
            errors.note(error, f"the first with that id is {errors.name_of_resource(first)}")
        elif not (
            errors.note_module_line(error)
            or errors.note_getter(error, self._class, self._failed_field)
        ):
            errors.note(error, f"its resource class is at {errors.line_of_class(self._class)}")
        raise error


def _in_order(fields: Sequence[str]) -> Sequence[str]:
    """The order decides that of the references. A set's order repeats only under a fixed seed."""
    has_seed = os.environ.get("PYTHONHASHSEED", "").isdigit()
    return fields if HAS_ORDERED_FIELDS or has_seed else sorted(fields)


def _replaying(field: str, value: object, error: BaseException | None) -> Any:
    """Stands for a resource class whose getter repeats an outcome, for inmanta-core to judge."""

    def getter(_exporter: object, _model: object) -> object:
        if error is not None:
            raise error
        return value

    stand_in = SimpleNamespace(**{f"get_{field}": getter})
    stand_in.map_field = partial(Resource.map_field.__func__, stand_in)
    return stand_in

"""The id of a resource that is not made: for `floe why`, and for an error of the export."""

from inmanta import resources
from inmanta.execute.proxy import DynamicProxy


def find(entity: str, instance: object) -> str | None:
    """None if the entity is no resource, or the instance has no id, as after a failed compile."""
    kind, options = resources.resource.get_class(entity)
    if kind is None:
        return None
    try:
        model = DynamicProxy.return_value(instance)
        found = kind.object_to_id(model, entity, options["name"], options["agent"])
    except Exception:
        return None
    return str(found.resource_str())

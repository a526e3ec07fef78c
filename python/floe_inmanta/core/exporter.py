"""Runs inmanta-core's exporter without effects."""

from typing import Any

from inmanta import export


def dry_run(types: dict[str, Any], root: Any) -> list[tuple[Any, str | None]]:
    """Each resource of the model, with its resource set. No server hears of them."""
    exporter = export.Exporter()
    exporter.run(types, root, no_commit=True)
    return [
        (resource, exporter._resource_sets.get(resource_id.resource_str()))
        for resource_id, resource in exporter._resources.items()
    ]

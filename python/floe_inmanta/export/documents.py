"""Resources as the dicts that a server gets, and as JSON."""

import logging
from typing import Any

from inmanta import util
from inmanta.resources import Resource

from floe_inmanta import _native
from floe_inmanta.export import errors, plan


def serialize(exported: list[Resource]) -> list[dict[str, Any]]:
    try:
        documents = _native.serialize_resources(exported)
    except Exception as error:
        errors.note_module_line(error)
        raise
    if plan.HAS_ORDERED_FIELDS:
        return documents
    return [{name: fields[name] for name in sorted(fields)} for fields in documents]


def to_json(value: object) -> bytes:
    return _native.export_json(value, _encode_other)


def _encode_other(value: object) -> str:
    from inmanta import protocol

    util.LOGGER.addFilter(_shows_no_value)
    try:
        text: str = protocol.json_encode(value)
    finally:
        util.LOGGER.removeFilter(_shows_no_value)
    return text


def _shows_no_value(record: logging.LogRecord) -> bool:
    """inmanta-core logs a value that has no JSON. The error has it too, with its secrets masked."""
    return not str(record.msg).startswith("Unable to serialize")


def note_field_without_json(
    error: Exception, exported: list[Resource], documents: list[dict[str, Any]]
) -> None:
    for resource, fields in zip(exported, documents, strict=True):
        for name, value in fields.items():
            try:
                to_json(value)
            except Exception:
                errors.note(error, f"in the field `{name}` of {errors.name_of_resource(resource)}")
                if not errors.note_getter(error, type(resource), name):
                    errors.note(error, f"its class is at {errors.line_of_class(type(resource))}")
                return

"""The plain data in which the extension describes a project, its types and its faults."""

from typing import NamedTuple

# A file, the line and column of both ends, and floe's own span. None where there is no place.
Place = tuple[bytes, int, int, int, int, tuple[int, int]] | None
# The full name of a base type, and whether `[]` and `?` follow it.
Type = tuple[str, bool, bool]


class Implement(NamedTuple):
    entity: str
    implementations: list[str]
    uses_parents: bool
    place: Place


class Annotation(NamedTuple):
    entity: str
    relation: str
    text: str
    is_variable: bool


class Unit(NamedTuple):
    """One model file. Names are as it spells them."""

    name: str
    imports: list[tuple[str, str]]  # The namespace and its alias.
    implementations: list[tuple[str, str, Place]]  # The name and the entity.
    implements: list[Implement]
    annotations: list[Annotation]


class Project(NamedTuple):
    root: str
    units: list[Unit]  # The main file comes first.
    built_in_modules: list[str]


class Attribute(NamedTuple):
    name: str
    place: Place
    type: Type
    arity: tuple[int, int | None] | None  # Only of a relation.
    inverse: tuple[int, str] | None  # An entity's id, and the name of its relation.


class Entity(NamedTuple):
    name: str
    place: Place
    parents: list[int]
    attributes: list[Attribute]
    indexes: list[tuple[list[str], Place]]


class Schema(NamedTuple):
    """An id is a position in one of these lists."""

    typedefs: list[tuple[str, Place, Type]]
    entities: list[Entity]


class Diagnostic(NamedTuple):
    is_error: bool
    fault: str
    message: str
    place: Place
    rendered: str

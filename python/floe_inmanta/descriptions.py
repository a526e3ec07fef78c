"""The plain data that passes between the extension and Python."""

import enum
from typing import Any, NamedTuple

Span = tuple[int, int]
# A file, the line and column of both ends, and floe's own span. None where there is no place.
Place = tuple[str, int, int, int, int, Span] | None
# In the model, or else a line of any file.
Where = Span | tuple[bytes, int] | None
Note = tuple[str, Where]
# The full name of a base type, and whether `[]` and `?` follow it.
Type = tuple[str, bool, bool]


class Project(NamedTuple):
    root: str
    working_folder: str
    main_file: str
    shown_main_file: str  # As places name it.
    modules: list[str]  # The installed ones, in the order in which inmanta-core loads them.
    has_known_std: bool


class Namespace(NamedTuple):
    place: Place
    imports: list[tuple[str, str]]  # The namespace and its alias.
    types: list[str]
    variables: list[str]


class Typedef(NamedTuple):
    name: str
    place: Place
    comment: str | None
    base: str
    source: str


class Implementation(NamedTuple):
    name: str
    place: Place
    comment: str | None
    entity: int
    entity_as_written: str


class Implement(NamedTuple):
    place: Place
    comment: str | None
    implementations: list[int]
    uses_parents: bool
    source: str


class Attribute(NamedTuple):
    name: str
    place: Place
    type: Type
    default: object  # None if it has none.


class Relation(NamedTuple):
    name: str
    place: Place
    comment: str | None
    owner: int
    target: int
    low: int
    high: int | None
    inverse: int | None
    annotations: list[tuple[str | None, str]]  # A namespace and a variable, or None and a text.
    is_left: bool


class Write(NamedTuple):
    instance: Any
    attribute: str
    statement: Place
    is_inverse: bool


class Diagnostic(NamedTuple):
    is_error: bool
    core_class: str  # Empty for what inmanta-core only logs.
    is_module_fault: bool
    message: str
    place: Place
    other_place: Place
    rendered: str
    repeats: int
    # As DiagnosticDetails in compiler/diagnostics/diagnostic.h.
    name: str
    space: str
    subject: Any
    value: Any
    types: list[str]
    writes: list[Write]
    matches: dict[tuple[str, ...], Any]
    location: Place
    ends_call: bool
    raised: int | None


class Failure(NamedTuple):
    """An exception, to become a diagnostic."""

    message: str
    where: Where
    notes: list[Note]
    help: str
    number: int
    # For the compile data.
    category: str
    type: str
    exported_message: str


class Kind(enum.IntEnum):
    """As Annotation::Kind in python/extension/shortcuts/signature.h."""

    OTHER = 0
    ANY = enum.auto()
    NULL = enum.auto()
    BOOL = enum.auto()
    INT = enum.auto()
    FLOAT = enum.auto()
    NUMBER = enum.auto()
    STRING = enum.auto()
    DATA = enum.auto()
    LIST = enum.auto()
    DICT = enum.auto()
    ONE_OF = enum.auto()
    ENTITY = enum.auto()
    TYPEDEF = enum.auto()


class Annotation(NamedTuple):
    kind: Kind
    parts: "tuple[Annotation, ...]" = ()
    id: int = 0  # Of an entity or a typedef.


class Parameter(NamedTuple):
    name: str
    type: Annotation
    has_default: bool
    context: object  # For the proxy of its argument. None if it takes a dataclass.


class Signature(NamedTuple):
    named: list[Parameter]
    positional: int  # How many of those.
    more_positional: Parameter | None
    more_keywords: Parameter | None
    context_position: int | None
    result: Annotation

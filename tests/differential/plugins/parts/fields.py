"""One field of a resource class: its attribute, and how the exporter gets its value."""

from typing import NamedTuple

from parts import references, values

_SCALARS = (
    ("string", ("host.motto", r'"quote \" slash \\ </tag> \t\n"', '""', "lab::unknown()")),
    ("string?", ("null", "host.note", "host.name")),
    ("int", ("host.rank", "2 ** 70", "-1", "lab::unknown()")),
    ("float", ("1.0", "0.1 + 0.2", "-0.0", "10.0 ** 22", "1.0 / 3000000")),
    ("bool", ("true", "host.rank == 1")),
    ("list", ('[1, 1.0, true, null, {"a": []}]', "[1, lab::unknown()]")),
    ("dict", ('{"z": 1, "a": {"it\'s": null}}', '{"a": {"b": lab::unknown()}}')),
)
_COMPUTED = (
    "$own",
    "[$own, {'again': $own}]",
    "[port.name for port in thing.host.ports]",
    "{port.name: port.speed for port in thing.host.ports}",
    "thing.host.settings",
    "thing.host.flags[:1]",
    "copy.deepcopy(thing.host.settings)",
    "attempt(lambda: thing.host.uplink)",
    "attempt(lambda: $own)",
    "sorted(other._type().name for other in thing.requires)",
    "(1, 'tuple', [None])",
    "({1: 'one', None: 2.5},)",
    "collections.OrderedDict(b=1, a=2)",
    "enum.StrEnum('Mode', 'fast').fast",
    "enum.IntEnum('Level', 'low').low",
    "enum.Enum('Color', 'red').red",
    "uuid.UUID(int=thing.rank)",
    "datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)",
    "[float('inf'), 1e-7, 1e16]",
    "__import__('pydantic').create_model('Model', size=(int, 1))()",
    "exporter.upload_file(thing.host.name)",
    "throw(UnknownException(Unknown(thing)))",
    "throw(UnknownException(Unknown(None))) if thing.rank else 'known'",
)
# The error names the field.
_FAILING = ("thing.absent", "thing.host", "1 / 0", "{1: 'key'}", "[Unknown(None)]")


class Field(NamedTuple):
    name: str
    declaration: str
    value: str  # In the model, for a scope that has `host`.
    getter: str = ""
    mapping: str = ""  # An entry of the class's `map`.


def field(part):
    is_failing = part.chance(0.01)
    name = part.name("fault" if is_failing else "field")
    kind, value = _attribute(part)
    plain = Field(name, f"{kind} {name}", value)
    if not is_failing and part.chance(0.5):
        return plain
    result = part.fill(part.pick(*_FAILING if is_failing else _COMPUTED), own=f"thing.{name}")
    if part.chance(0.3):
        return plain._replace(mapping=f"'{name}': lambda exporter, thing: {result}")
    decorator, first = part.pick(("staticmethod", ""), ("classmethod", "cls, "))
    getter = f"@{decorator}\ndef get_{name}({first}exporter, thing):\n    return {result}"
    return plain._replace(getter=getter)


def _attribute(part):
    if part.chance(0.6):
        kind, expressions = part.pick(*_SCALARS)
        return kind, part.pick(*expressions)
    kind, make = part.pick(
        ("list", values.a_list), ("dict", values.a_dict), ("string", references.a_reference)
    )
    return kind, make(part)

"""Expressions that give a list or a dict, for a scope that has `host`.

They differ in who else holds the value: nobody, each run of the statement, or the whole model.
"""

_LISTS = (
    "host.flags",
    ("lab::Box()", "items"),
    '["a", "b"]',
    "[]",
    '[host.name, "b"]',
    "shared_list",
    'shared_dict["tags"]',
    'host.settings["tags"]',
    'std::split("a,b", ",")',
    "std::sequence(2)",
    'std::select(host.ports, "name")',
    "[port.name for port in host.ports]",
)
_DICTS = (
    "host.settings",
    ("lab::Box()", "table"),
    '{"tags": ["x"], "mtu": 1}',
    '{"tags": shared_list, "name": host.name}',
    "{}",
    "shared_dict",
    'host.settings["limits"]',
    """std::json_loads('{"tags": [1, 2.0]}')""",
)
RELATIONS = ("host.ports", "host.rules", "site.hosts", "hosts")
_ANY_ROUTES = ("lab::same($value)", "(host.rank < 99 ? $value : null)")
_LIST_ROUTES = (
    ("lab::Box(items=$value)", "items"),
    ('lab::Box(**{"items": $value})', "items"),
    "[$value]",
    "[item for item in $value]",
)
_DICT_ROUTES = (("lab::Box(table=$value)", "table"), ('lab::Box(table={"in": $value})', "table"))


def a_list(part):
    return _routed(part, _source(part, _LISTS, '["cached"]'), _LIST_ROUTES)


def a_dict(part):
    return _routed(part, _source(part, _DICTS, '{"tags": ["cached"]}'), _DICT_ROUTES)


def spell(part, expression, **values):
    """A pair is a constructor and an attribute, which the language reads only from a variable."""
    if isinstance(expression, str):
        return part.fill(expression, **values)
    constructor, attribute = expression
    return f"{part.bind(part.fill(constructor, **values))}.{attribute}"


def _source(part, expressions, literal):
    if part.chance(0.85):
        return spell(part, part.pick(*expressions))
    cache = part.name("cache")
    part.python("$cache = $literal", cache=cache, literal=literal)
    return f"""lab::{part.plugin("", f"return {cache}", result="'any'")}()"""


def _routed(part, value, routes):
    if part.chance(0.6):
        return value
    return spell(part, part.pick(*_ANY_ROUTES, *routes), value=value)

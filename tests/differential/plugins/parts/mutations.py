"""Templates and plugins that change a list or a dict, and readers that may see the change."""

from parts import values

_LIST_CHANGES = ("append($mark)", "insert(0, $mark)", "extend([$mark])", "reverse()", "clear()")
_DICT_CHANGES = ('update({"by": $mark})', "setdefault($mark, 1)", 'pop("mtu", 0)')
_RELATION_CHANGES = ("reverse()", "clear()")
_LIST_TYPES = ("'any'", "'list'", "list", "list[object]", "collections.abc.Sequence[object]")
_DICT_TYPES = ("'any'", "'dict'", "dict", "dict[str, object]")


def mutated_value(part):
    make, changes, types = part.pick(
        *[(values.a_list, _LIST_CHANGES, _LIST_TYPES)] * 5,
        *[(values.a_dict, _DICT_CHANGES, _DICT_TYPES)] * 4,
        (lambda part: part.pick(*values.RELATIONS[:2]), _RELATION_CHANGES, ("'any'",)),
    )
    source = make(part)
    change = part.pick(_by_template, _by_template, _by_plugin)
    statements = [f"value = {source}", f"changed = {change(part, changes, types)}"]
    statements.append(part.report("changed"))
    for read in part.some((_read_by_template, _read_by_plugin, _read_by_model), 0, 2):
        statements.append(part.report(read(part, part.pick("value", source))))
    part.for_hosts(*statements)


def _by_template(part, changes, _types):
    path = part.template(
        "{% set _ = value.$change %}{{ value | lab.look }}",
        change=part.fill(part.pick(*changes), mark="host.name"),
    )
    if part.chance(0.1):
        return part.jinja(path, "value=value, host=host")
    return f'std::template("{path}")'


def _by_plugin(part, changes, types):
    name = part.plugin(
        f"value: {part.pick(*types)}, mark: str",
        "return attempt(lambda: $target.$change) + show(value)",
        target=part.pick("value", "DynamicProxy.unwrap(value)"),
        change=part.fill(part.pick(*changes), mark="mark"),
    )
    return f"lab::{name}(value, host.name)"


def _read_by_template(part, expression):
    path = part.template("{{ seen | length }} {{ seen | lab.look }}")
    return f'std::template("{path}", seen={expression}, after=changed)'


def _read_by_plugin(_part, expression):
    return f"lab::look({expression}, changed)"


def _read_by_model(part, expression):
    """A variable is read when its statement runs, and these statements wait for the change."""
    if expression in values.RELATIONS:
        return f'(changed == "" ? 0 : std::count({expression}))'
    return part.pick('f"{value} {changed}"', f'(changed == "" ? 0 : {expression})')

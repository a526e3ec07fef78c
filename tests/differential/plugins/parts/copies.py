"""Plugins that copy, convert and compare what they are given."""

from parts import values

_ON_ANY = (
    "copy.copy(value)",
    "copy.deepcopy(value)",
    "copy.deepcopy([value, value])",
    "pickle.loads(pickle.dumps(value))",
    "copy.copy(value) == value",
    "copy.deepcopy(value) == value",
    "json.dumps(value, default=lambda proxy: proxy.json_serialization_step())",
    "repr(value)",
    "bool(value)",
    "len(value)",
    "list(value)",
    "sorted(value, key=show)",
    "list(reversed(value))",
    "hash(value) == hash(value)",
    "value is DynamicProxy.return_value(value)",
    "DynamicProxy.unwrap(value)",
    "allow_reference_values(value)",
    "[isinstance(value, kind) for kind in (list, dict, collections.abc.Mapping, DynamicProxy)]",
    "sorted(object.__getstate__(value))",
    "setattr(value, 'extra', 1)",
    "list(copy.copy(iter(value)))",
    "list(copy.deepcopy(iter(value)))",
)
_ON_LISTS = ("value[0]", "value[-1]", "value[:1]", "value['a']", "'a' in value", "value + ['z']")
_ON_DICTS = (
    "dict(value)",
    "{**value}",
    "value.get('tags')",
    "value['absent']",
    "value[0]",
    "list(value.items())",
    "list(value.values())",
    "copy.deepcopy(value['tags'])",
    "value == {}",
)
# inmanta-core itself crashes on a deep copy or a pickle of an instance.
_ON_HOSTS = (
    "copy.copy(value).name",
    "copy.copy(value) == value",
    "copy.copy(value).ports",
    "copy.copy(value.ports)",
    "copy.deepcopy(value.settings)",
    "copy.deepcopy(value.flags)",
    "pickle.loads(pickle.dumps(value.settings))",
    "value.flags == value.flags",
    "value.ports[0] in value.ports",
    "value in value.site.hosts",
    "{port: port.speed for port in value.ports}[value.ports[0]]",
    "DynamicProxy.unwrap(value.flags) is DynamicProxy.unwrap(value.flags)",
    "hasattr(value, 'absent')",
    "getattr(value, 'uplink', None)",
    "value.note",
    "value.motto",
    "value.self",
    "value < value",
    "len(value)",
    "setattr(value, 'name', 'other')",
)
_ON_DATACLASSES = (
    "dataclasses.asdict(value)",
    "dataclasses.astuple(value)",
    "dataclasses.replace(value, size=2)",
    "copy.deepcopy(value)",
    "pickle.loads(pickle.dumps(value))",
    "value.words.append('added')",
    "value.table.update(added=1)",
    "value == copy.copy(value)",
)


def read_argument(part):
    argument, types, actions = part.pick(
        (values.a_list, ("'list'", "list", "list[object]"), _ON_ANY + _ON_LISTS),
        (values.a_dict, ("'dict'", "dict", "dict[str, object]"), _ON_ANY + _ON_DICTS),
        (lambda _part: "host", ("'lab::Host'", "'std::Entity'"), _ON_HOSTS),
    )
    name = _trying(part, part.pick("'any'", "object", *types), actions)
    part.for_hosts(part.report(f"lab::{name}({argument(part)})"))


def copy_dataclass(part):
    part.model("""
        entity Data$n extends std::Dataclass:
            string name
            int size = 1
            list words
            dict table
        end
        implement Data$n using std::none
    """)
    part.python(
        """
        @dataclasses.dataclass(frozen=True)
        class Data$n:
            name: str
            size: int
            words: list[object]
            table: $table
        """,
        table=part.pick("dict", "dict[str, object]"),
    )
    kind = f"Data{part.number}"
    is_returned = part.chance(0.5)
    # inmanta-core cannot take a dataclass back whose dict holds a list.
    table = '{"mtu": 1}' if is_returned else values.a_dict(part)
    data = f"lab::{kind}(name=host.name, words={values.a_list(part)}, table={table})"
    if is_returned:
        change = part.pick("value", "dataclasses.replace(value, size=3)", "copy.deepcopy(value)")
        data = f"lab::{part.plugin(f'value: {kind}', f'return {change}', result=kind)}({data})"
    name = _trying(part, part.pick(kind, f"'lab::{kind}'"), _ON_DATACLASSES)
    part.for_hosts(
        f"data = {data}",
        f"tried = lab::{name}(data)",
        part.report("tried"),
        part.report(f"lab::look(data.{part.pick('words', 'table')}, tried)"),
    )


def _trying(part, annotation, actions):
    tries = ", ".join(f"attempt(lambda: {action})" for action in part.some(actions, 1, 4))
    return part.plugin(f"value: {annotation}", "return ' | '.join([$tries])", tries=tries)

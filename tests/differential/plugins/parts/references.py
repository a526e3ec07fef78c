"""References of `std` and of the module's own classes, nested in each other and in values."""

from parts import values

_ARGUMENTS = (
    "host.name",
    "host.rank",
    "[1.0, None, True]",
    "{'ports': [port.name for port in host.ports]}",
    "None",
    "0.5",
    "str",
    "inner",
    "[inner, 'plain', inner]",
    '{"it\'s": {"deep": [inner]}}',
)
_OVERRIDES = (
    """
    def serialize_arguments(self):
        identity, arguments = super().serialize_arguments()
        return uuid.uuid5(identity, "own"), arguments[::-1]
    """,
    """
    @property
    def arguments(self):
        return {**super().arguments, "added": 1}
    """,
    """
    def serialize(self):
        return super().serialize().model_copy(update={"type": "lab::Renamed"})
    """,
)
_PLACES = (
    "secret",
    "[secret, 1, secret]",
    '{"a.b": secret, "it\'s": [{"deep": other}]}',
    ("lab::Box(items=[secret])", "items"),
    ("lab::Rule(name=secret)", "name"),
    ('lab::Box(table={"secret": secret})', "table"),
    "lab::$reader(lab::Rule(name=secret))",
)
_READS = (
    "rule.name",
    "allow_reference_values(rule).name",
    "copy_of(allow_reference_values(rule).name)",
    "allow_reference_values(copy.copy(rule)).name.serialize().model_dump(mode='json')",
)


def a_reference(part, depth=2):
    """Gives an expression for a reference to a string, for a scope that has `host`."""
    if depth == 0 or part.chance(0.3):
        name = part.pick('"SECRET"', "host.name", *[a_reference(part, 0)] if depth else [])
        return f"std::create_environment_reference({name})"
    if part.chance(0.15):
        return _dataclass_attribute(part)
    kind = _define(part, "str")
    name = part.plugin(
        "host: 'lab::Host', inner: str | Reference[str]",
        "return $kind($arguments)",
        result="Reference[str]",
        kind=kind,
        arguments=", ".join(part.some(_ARGUMENTS, 2, 2)),
    )
    return f"lab::{name}(host, {a_reference(part, depth - 1)})"


def references(part):
    reader = part.plugin("rule: 'lab::Rule'", f"return attempt(lambda: {part.pick(*_READS)})")
    place = values.spell(part, part.pick(*_PLACES), reader=reader)
    if part.chance(0.15):
        path = part.template("{{ host.ports | length }} {{ rule.name }}")
        place = part.jinja(path, "host=host, rule=lab::Rule(name=secret)")
    part.for_hosts(
        f"secret = {a_reference(part)}",
        f"other = {a_reference(part, 1)}",
        f'lab::Record(name=f"secret{part.number} {{host.name}}", content={{"value": {place}}})',
    )


def _define(part, target):
    kind = part.name("Secret")
    part.python(
        """
        @reference("lab::$kind")
        class $kind(Reference[$target]):
            def __init__(self, first, second):
                super().__init__()
                self.second, self.first, self._private = second, first, object()
            def resolve(self, logger):
                raise NotImplementedError
            $override
        """,
        kind=kind,
        target=target,
        override=part.fill(part.pick(*_OVERRIDES)) if part.chance(0.3) else "",
    )
    return kind


def _dataclass_attribute(part):
    login = part.name("Login")
    part.model(
        """
        entity $login extends std::Dataclass:
            string name
        end
        implement $login using std::none
        """,
        login=login,
    )
    part.python("@dataclasses.dataclass(frozen=True)\nclass $login:\n    name: str", login=login)
    body = f"return {_define(part, login)}(rank, None)"
    name = part.plugin("rank: int", body, result=f"Reference[{login}]")
    return f"{part.bind(f'lab::{name}(host.rank)')}.name"

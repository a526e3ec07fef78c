"""Random typedefs, entities, relations and indexes, with what it takes to use them rightly."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

SCALARS = ["int", "float", "string", "bool"]

# A type is one of SCALARS, "T[]", "T?", "dict", the name of an entity, or "Entity*" for a relation.
# Every dict has these keys.
DICT_KEYS = {"i": "int", "s": "string", "b": "bool", "l": "int[]", "n": "string?"}

# Each is a base, a constraint, and values that meet it.
TYPEDEFS = [
    ("int", "self >= 0 and self < 100", ["0", "7", "99"]),
    ("int", "self % 2 == 0 or self in [1, 3]", ["4", "-2", "3"]),
    ("int", "not (self in [n * n for n in std::sequence(4)])", ["2", "5"]),
    ("float", "self > 1 ? self < 10 : self != 0", ["0.5", "2.25"]),
    ("string", r"/[a-z]+(-\d{1,3})?$/", ['"web"', '"db-12"']),
    ("string", r"/(?i)(?P<x>\w)\w*(?P=x)\Z/", ['"Anna"', '"level"']),
    ("string", "std::length(self) < 4", ['""', '"abc"']),
    ("bool", "self == true", ["true"]),
]
STD_TYPEDEFS = [
    ("int", "std::port", ["0", "443"]),
    ("string", "std::hoststring", ['"a.example"']),
    ("string", "std::ipv4_address", ['"192.0.2.1"']),
]
LITERALS = {
    "int": ["0", "1", "2", "3", "7", "-4", "010", "255", "4294967296", "-99999999999999999999"],
    "float": ["0.0", "1.0", "-2.5", ".125", "0.1", "3.14159", "100000000000000000000.0"],
    "bool": ["true", "false"],
    "string": [
        *[
            '""',
            '"a"',
            "'b c'",
            '"12"',
            r'"\xe9"',
            r'"t\tn\\"',
            r'"\x41\u00e9\101"',
            "'\"'",
            '"it\'s"',
        ],
        *[r'r"\d{{x}}"', "r'é'", '"""one\n  "two" """', '"{ #}"'],
    ],
}


def literal(random: Random, kind: str) -> str:
    if kind.endswith("?"):
        return "null" if random.random() < 0.5 else literal(random, kind[:-1])
    if kind.endswith("[]"):
        return f"[{', '.join(literal(random, kind[:-2]) for _ in range(random.randrange(4)))}]"
    if kind == "dict":
        entries = (f'"{key}": {literal(random, value)}' for key, value in DICT_KEYS.items())
        return "{" + ", ".join(entries) + "}"
    return random.choice(LITERALS[kind])


@dataclass
class Attribute:
    name: str
    kind: str
    declared: str
    allowed: list[str]  # If there are any, the only values to give it.
    default: str | None = None
    is_derived: bool = False  # An implementation sets it.

    def __str__(self) -> str:
        return f"{self.declared} {self.name}" + (f" = {self.default}" if self.default else "")


@dataclass
class End:
    name: str
    target: Entity
    lower: int
    upper: int | None
    inverse: End | None = field(default=None, repr=False)
    is_forward: bool = True  # Statements write this end, and the other follows.

    def __str__(self) -> str:
        if self.lower == self.upper:
            return f"{self.name} [{self.lower}]"
        return f"{self.name} [{self.lower}:{self.upper or ''}]"


@dataclass(eq=False)
class Entity:
    """Its `name` attribute is unique and never unknown, so it can be a key."""

    name: str
    rank: int  # An implementation constructs only higher ranks, so it ends.
    attributes: dict[str, Attribute] = field(default_factory=dict)
    ends: list[End] = field(default_factory=list)
    owner: End | None = None  # The `[1]` end that each constructor must fill.
    index: list[str] = field(default_factory=list)
    parent: Entity | None = None


class Schema:
    def __init__(self, random: Random, library: str | None) -> None:
        """`library` is how the main file names a module that takes some of the definitions."""
        self.random = random
        self.prefix = f"{library}::" if library else ""
        self.definitions: list[str] = []
        self.library: list[str] = []
        self.count = 0
        self.typedefs = [self.typedef() for _ in range(random.randrange(3))] + STD_TYPEDEFS
        self.library.append("entity Named:\n    string name\nend")
        self.entities = [self.entity(rank) for rank in range(random.randint(1, 4))]
        for entity in self.entities:
            self.relate(entity)
        for entity in self.entities:
            self.add_index(entity)
        self.entities += [self.child(base) for base in self.entities if random.random() < 0.4]
        if not library:
            self.definitions += self.library

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def family(self, entity: Entity) -> list[Entity]:
        return [other for other in self.entities if entity in (other, other.parent)]

    def typedef(self) -> tuple[str, str, list[str]]:
        base, constraint, allowed = self.random.choice(TYPEDEFS)
        name = self.fresh("type")
        self.library.append(f"typedef {name} as {base} matching {constraint}")
        return base, self.prefix + name, allowed

    def attribute(self, may_be_derived: bool) -> Attribute:
        random = self.random
        kind = declared = random.choice([*SCALARS, "dict"])
        allowed: list[str] = []
        if random.random() < 0.2:
            kind, declared, allowed = random.choice(self.typedefs)
        elif kind != "dict":
            suffix = random.choice(["", "", "", "[]", "?", "[]?"])
            kind += suffix
            declared = "list" if suffix == "[]" and random.random() < 0.3 else kind
        attribute = Attribute(self.fresh("a"), kind, declared, allowed)
        if random.random() < 0.45:
            attribute.default = self.constant(attribute)
        else:
            attribute.is_derived = may_be_derived and not allowed and random.random() < 0.5
        return attribute

    def constant(self, attribute: Attribute) -> str:
        if attribute.allowed:
            return self.random.choice(attribute.allowed)
        return literal(self.random, attribute.kind)

    def define(self, name: str, parents: list[str], attributes: list[Attribute | str]) -> None:
        doc = ['"""About it."""'] if self.random.random() < 0.1 else []
        body = "".join(f"    {line}\n" for line in doc + attributes)
        self.definitions.append(f"entity {name} extends {', '.join(parents)}:\n{body}end")

    def entity(self, rank: int) -> Entity:
        entity = Entity(self.fresh("E"), rank)
        parents = []
        for _ in range(self.random.choice([0, 0, 1, 2])):
            parents.append(self.fresh("Mixin"))
            inherited = self.attribute(may_be_derived=False)
            self.define(parents[-1], [self.prefix + "Named"], [inherited])
            entity.attributes[inherited.name] = inherited
        own = [self.attribute(may_be_derived=True) for _ in range(self.random.randrange(4))]
        entity.attributes |= {attribute.name: attribute for attribute in own}
        self.define(entity.name, parents or [self.prefix + "Named"], [*own])
        return entity

    def child(self, base: Entity) -> Entity:
        child = replace(base, name=self.fresh("Sub"), parent=base, attributes=dict(base.attributes))
        own = self.attribute(may_be_derived=False)
        lines: list[Attribute | str] = [own]
        for attribute in base.attributes.values():
            if attribute.is_derived or attribute.kind == "dict" or self.random.random() < 0.6:
                continue
            default = self.random.choice([None, self.constant(attribute)])
            child.attributes[attribute.name] = replace(attribute, default=default)
            lines.append(replace(attribute, default=default or "undef"))
        child.attributes[own.name] = own
        self.define(child.name, [base.name], lines)
        return child

    def relate(self, entity: Entity) -> None:
        random = self.random
        lower_ranks = self.entities[: entity.rank]
        if lower_ranks and random.random() < 0.6:
            entity.owner = self.relation(random.choice(lower_ranks), entity, (0, None), (1, 1))
        for _ in range(random.randrange(3)):
            target = random.choice(self.entities)
            bounds = [(0, None), (0, None), (0, 1)]
            if target.rank > entity.rank:
                bounds += [(1, 1), (1, None), (2, 2), (0, 3)]
            back = random.choice([None, (0, None), (0, None), (0, 1)])
            self.relation(entity, target, random.choice(bounds), back)

    def relation(
        self,
        left: Entity,
        right: Entity,
        bounds: tuple[int, int | None],
        back: tuple[int, int | None] | None,
    ) -> End | None:
        end = End(self.fresh("r"), right, *bounds)
        left.ends.append(end)
        link = self.random.choice(["--"] * 6 + ["note", '"why", note'])
        text = f"{left.name}.{end} {link} {right.name}"
        if back:
            end.inverse = End(self.fresh("r"), left, *back, inverse=end, is_forward=False)
            right.ends.append(end.inverse)
            text += f".{end.inverse}"
        self.definitions.append(text)
        return end.inverse

    def add_index(self, entity: Entity) -> None:
        if self.random.random() < 0.7:
            entity.index = ["name"]
            if entity.owner and self.random.random() < 0.7:
                entity.index.insert(self.random.randrange(2), entity.owner.name)
            self.definitions.append(f"index {entity.name}({', '.join(entity.index)})")

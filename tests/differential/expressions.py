"""Random expressions of a wanted type."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from schema import DICT_KEYS, SCALARS, Entity, Schema, literal

UNKNOWN = {
    "string": 'std::get_env("FLOE_UNSET_VARIABLE")',
    "int": 'std::get_env_int("FLOE_UNSET_VARIABLE")',
}
SPECS = {
    "int": ["", ":05d", ":+,", ":#x", ":>8", ":_b", ":.2f", "!r"],
    "float": ["", ":.3f", ":10.2e", ":g", ":.0%", "!s"],
    "string": ["", ":>6", ":*^7", ":.2", "!r", "!a:<9"],
    "bool": ["", ":d", "!s:>6"],
}


@dataclass
class Scope:
    """What can be read, by type. Each is a path such as `a.b`, or a key such as `d["i"]`."""

    values: dict[str, str] = field(default_factory=dict)
    # Paths whose values together tell one run of the block from all others.
    distinguishers: tuple[str, ...] = ()
    least_rank: int = 0
    # Whether an expression may need a relation complete, which is unsafe where it decides a write.
    reads_whole: bool = False

    def inner(self, *distinguishers: str) -> Scope:
        return replace(
            self, values=dict(self.values), distinguishers=self.distinguishers + distinguishers
        )

    def add(self, path: str, kind: str) -> None:
        self.values[path] = kind
        if kind == "dict":
            self.values |= {f'{path}["{key}"]': value for key, value in DICT_KEYS.items()}

    def add_members(self, prefix: str, entity: Entity) -> None:
        self.add(prefix + "name", "string")
        for attribute in entity.attributes.values():
            self.add(prefix + attribute.name, attribute.kind)
        for end in entity.ends:
            if end.lower == end.upper == 1:
                self.add(prefix + end.name, end.target.name)
                self.add(f"{prefix}{end.name}.name", "string")
            else:
                self.add(prefix + end.name, end.target.name + ("?" if end.upper == 1 else "*"))

    def add_instance(self, path: str, entity: Entity) -> None:
        self.add(path, entity.name)
        self.add_members(path + ".", entity)

    def hide(self, name: str) -> None:
        self.values = {
            path: kind
            for path, kind in self.values.items()
            if path != name and not path.startswith((name + ".", name + "["))
        }

    def of(self, *kinds: str) -> list[str]:
        return [path for path, kind in self.values.items() if kind in kinds]


class Expressions:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.random = schema.random
        self.has_unknowns = self.random.random() < 0.3
        self.entities = {entity.name: entity for entity in schema.entities}

    def of(self, kind: str, scope: Scope, depth: int = 2) -> str:
        random = self.random
        if self.has_unknowns and kind in UNKNOWN and random.random() < 0.08:
            return UNKNOWN[kind]
        if depth == 0 or random.random() < 0.25:
            paths = scope.of(kind)
            return (
                random.choice(paths) if paths and random.random() < 0.7 else literal(random, kind)
            )
        depth -= 1
        if random.random() < 0.12:
            condition, then, otherwise = (self.of(k, scope, depth) for k in ("bool", kind, kind))
            return f"({condition} ? {then} : {otherwise})"
        if kind.endswith("?"):
            return self.of(random.choice([kind, kind[:-1]]), scope, depth)
        if kind.endswith("[]"):
            return self.list(kind[:-2], scope, depth)
        return getattr(self, "make_" + kind)(scope, depth)

    def fill(self, templates: list[str], scope: Scope, depth: int) -> str:
        """Picks a template, and puts an expression in place of each `$type$`."""
        parts = self.random.choice(templates).split("$")
        parts[1::2] = [self.of(kind, scope, depth) for kind in parts[1::2]]
        return "".join(parts)

    def relations(self, scope: Scope, suffix: str) -> list[str]:
        return scope.of(*(name + suffix for name in self.entities))

    def make_int(self, scope: Scope, depth: int) -> str:
        templates = ["$int$ + $int$", "$int$ - $int$ * $int$", "($int$ - $int$)", "$int$ * $int$"]
        templates += ["$int$ % 7", "($int$) % -3", "($int$) ** 2", "2 ** 3 ** 2", "int($bool$)"]
        templates += ["int($float$)", 'int(" 1_0")', "int(string($int$))", "std::len($int[]$)"]
        templates += ["std::length($string$)", "std::count($string[]$)"]
        if scope.reads_whole:
            templates += [f"std::count({path})" for path in self.relations(scope, "*")] * 4
        return self.fill(templates, scope, depth)

    def make_float(self, scope: Scope, depth: int) -> str:
        templates = ["$float$ + $int$", "$float$ * $float$", "($int$) / 8", "$float$ / -3"]
        templates += ["($float$) % 2.5", "float($int$)", 'float("1e-7")', "($float$) ** 2"]
        return self.fill([*templates, "2 ** -2", "($float$ - $float$)"], scope, depth)

    def make_bool(self, scope: Scope, depth: int) -> str:
        kind = self.random.choice([*SCALARS, "int[]", "string?", "dict"])
        order = self.random.choice(["<", "<=", ">", ">="])
        templates = [
            f"((${kind}$) == (${kind}$))",
            f"((${kind}$) != (${kind}$))",
            "($int$ == true)",
        ]
        templates += [f"($int$ {order} $float$)", f"($int$ {order} $int$)", f"bool(${kind}$)"]
        templates += ["($bool$ and $bool$ or $bool$)", "($bool$ or $bool$)", "(not $bool$)"]
        templates += ["(not $bool$ == $bool$)", "(($int$) in [$int[]$])", "(false and 1 / 0 > 0)"]
        templates += ['(($string$) not in {"a": 1})', f"std::is_unknown(${kind}$)"]
        optional = scope.of("int?", "string?", "bool?", "float?", "int[]", "string[]", "int[]?")
        if scope.reads_whole:
            optional += (self.relations(scope, "?") + self.relations(scope, "*")) * 3
        templates += [f"({path} is defined)" for path in optional if "::" not in path][:12]
        return self.fill(templates, scope, depth)

    def make_string(self, scope: Scope, depth: int) -> str:
        random = self.random
        templates = ["$string$ + $string$", "std::upper($string$)", "string($int[]$)"]
        templates += [f"string(${random.choice([*SCALARS, 'dict', 'int?'])}$)"]
        templates += ['std::replace($string$, new="_", **{"old": "a"})']
        paths = scope.of(*SCALARS, "int[]", "string[]", "string?", "dict")
        paths = [path for path in paths if "[" not in path and "::" not in path]
        if paths:
            first, second = random.choice(paths), random.choice(paths)
            spec = random.choice(SPECS.get(scope.values[first], ["", "!r"]))
            templates += [
                f'"<{{{{{first}}}}}|{{{{ {second} }}}}>"',
                f'"""{{{{{first}}}}}\n"""',
                f'f"{{{first}{spec}}} {{ {second} }}"',
                f"f'{{{first}{spec}}}{{{{}}}}'",
            ] * 2
        return self.fill(templates, scope, depth)

    def make_dict(self, scope: Scope, depth: int) -> str:
        keys = self.random.sample(list(DICT_KEYS), len(DICT_KEYS))
        entries = (f'"{key}": {self.of(DICT_KEYS[key], scope, depth)}' for key in keys)
        return "{" + ", ".join(entries) + "}"

    def list(self, item: str, scope: Scope, depth: int) -> str:
        random = self.random
        if random.random() < 0.5:
            templates = [f"[${item}$, ${item}$]", f"[${item}[]$, ${item}$,]", f"[[${item}$], []]"]
            templates += ["std::sequence(3, $int$)"] * (item == "int")
            return self.fill(templates, scope, depth)
        inner, clauses = scope.inner(), ""
        for _ in range(random.choice([1, 1, 2])):
            variable, kind = self.schema.fresh("c"), random.choice(SCALARS)
            clauses += f" for {variable} in {self.of(kind + '[]', inner, depth)}"
            inner.add(variable, kind)
        for _ in range(random.choice([0, 0, 1, 2])):
            clauses += f" if {self.of('bool', inner, 1)}"
        return f"[{self.of(random.choice([item, item, item + '[]']), inner, depth)}{clauses}]"

"""Random paths, numbers and conditions. They differ mostly in how long they take to be known."""

from ordered.world import KEYED, LOG, OWNED, UNKNOWN, Scope, World


class Values:
    def __init__(self, world: World) -> None:
        self.world = world
        self.choose = world.random.choice

    def is_patient(self, scope: Scope, level: int) -> bool:
        """Whether to need a relation of that level complete."""
        return scope.level > level and self.world.chance(self.world.patience)

    def relation(self, scope: Scope, name: str) -> str:
        if scope.is_in_box and self.world.chance(0.4):
            return name
        return f"{self.choose(scope.boxes)}.{name}"

    def source(self, scope: Scope, below: int) -> str | None:
        """A relation that holds items, of a lower level than `below`."""
        names = [relation.name for relation in self.world.lists if relation.level < below] * 2
        names += ["parts", "slots", "pair", "spare"] * (below > OWNED)
        if scope.items and below > 0 and self.world.chance(0.1):
            return f"{self.choose(scope.items)}.subs"
        return self.relation(scope, self.choose(names)) if names else None

    def whole(self, scope: Scope) -> str | None:
        return self.source(scope, self.reach(scope)) if self.is_patient(scope, 0) else None

    def reach(self, scope: Scope) -> int:
        return min(scope.level + self.world.chance(self.world.rashness), LOG)

    def boxes(self, scope: Scope) -> str:
        """A list of boxes."""
        forms = [f"[{self.choose(scope.boxes)}, {self.choose(scope.boxes)}]"]
        if scope.level > OWNED:
            forms.append(self.relation(scope, "previous"))
        for item in scope.items[-1:]:
            ends = [r.inverse for r in self.world.lists if r.inverse and r.level < scope.level]
            forms += [f"{item}.{end}" for end in ends + ["leads"] * (scope.level > OWNED)]
        return self.choose(forms)

    def lookup(self, scope: Scope) -> str:
        key, entity = self.choose(list(self.world.keys.items()))
        box, part = self.choose(scope.boxes), self.text('"p"')
        return self.choose(
            [
                f"{self.choose([entity, *KEYED[entity]])}[name={self.text(key)}]",
                f'{self.choose([entity, *KEYED[entity]])}[**{{"name": {key}}}]',
                f"{box}.parts[name={part}]",
                f"$Part[{', '.join(self.world.shuffled([f'box={box}', f'name={part}']))}]",
            ]
        )

    def text(self, literal: str) -> str:
        """The same string, perhaps some steps later."""
        forms = [f"string({literal})", f"std::lower({literal})", f"(true ? {literal} : '')"]
        return self.choose([literal] * 6 + forms + [f"{literal} + $blank"])

    def attribute(self, scope: Scope) -> str:
        """The name of a number that each item has."""
        return "size" if self.is_patient(scope, 0) else self.choose(["n", "n", "late"])

    def number(self, scope: Scope, depth: int = 1) -> str:
        item = self.choose(scope.items) if scope.items else None
        return self.world.pick(
            lambda: str(self.choose(range(4))),
            lambda: self.choose(scope.numbers) if scope.numbers else "$slow",
            lambda: self.relation(scope, "n"),
            lambda: item and f"{item}.{self.choose(['', '', 'twin.'])}{self.attribute(scope)}",
            lambda: item and f'std::attr({item}, "{self.attribute(scope)}")',
            lambda: item and f'std::getattr({item}, "{self.attribute(scope)}", 0)',
            *[lambda: (path := self.whole(scope)) and f"std::count({path})"] * 3,
            lambda: (path := self.whole(scope)) and f"std::len({path})",
            lambda: self.is_patient(scope, OWNED) and f"std::count({self.boxes(scope)})",
            lambda: item and f'int(std::format("{{0.{self.attribute(scope)}}}", {item}))',
            lambda: depth > 0 and f"int({self.number(scope, depth - 1)})",
            lambda: depth > 0 and f"({self.number(scope, 0)} + {self.number(scope, 0)})",
        )

    def numbers(self, scope: Scope) -> str:
        return self.world.pick(
            lambda: self.choose(["[1, 2]", "[[5], 3]", "std::sequence(2)", "std::sequence(3, 1)"]),
            lambda: f"[{self.number(scope)}, {self.number(scope)}]",
            lambda: (
                (path := self.whole(scope)) and f'std::select({path}, "{self.attribute(scope)}")'
            ),
            lambda: self.world.has_unknowns and f"[1, {UNKNOWN}, 2]",
        )

    def defined(self, scope: Scope) -> str:
        """`is defined` of something that may be empty."""
        subject = self.world.pick(
            lambda: self.source(scope, self.reach(scope)),
            lambda: self.is_patient(scope, OWNED) and self.relation(scope, "first"),
            lambda: self.is_patient(scope, OWNED) and self.relation(scope, "next"),
            lambda: bool(scope.items) and f"{self.choose(scope.items)}.tag",
            lambda: f'{self.relation(scope, "conf")}["{self.choose(["on", "off", "absent"])}"]',
        )
        return f"{subject} is defined"

    def condition(self, scope: Scope, depth: int = 1) -> str:
        if self.world.has_unknowns and self.world.chance(0.1):
            return f'{UNKNOWN} == "a"'

        def chain() -> str:
            terms = [self.condition(scope, depth - 1) for _ in range(self.choose([2, 2, 3, 5]))]
            operators = [self.choose([" and ", " or ", " or "]) for _ in terms[1:]]
            return "(" + "".join(map(str.__add__, terms, [*operators, ")"]))

        family = self.choose(["linux", "unix", "redhat"])
        return self.world.pick(
            lambda: self.choose(["true", "true", "false"]),
            lambda: f"{self.number(scope)} {self.choose(['>=', '!=', '<'])} {self.number(scope)}",
            lambda: f"{self.number(scope)} {self.choose(['> 0', '> 1', '!= 2', 'in [1, 2]'])}",
            lambda: self.defined(scope),
            lambda: (
                self.is_patient(scope, OWNED)
                and f'std::familyof({self.relation(scope, "os")}, "{family}")'
            ),
            lambda: depth > 0 and chain(),
            lambda: depth > 0 and f"(not ({self.condition(scope, depth - 1)}))",
        )

"""Random statements that write relations, or that show when a relation was complete."""

import textwrap
from dataclasses import replace

from ordered.members import Members
from ordered.world import LOG, OWNED, Relation, Scope, World


class Statements:
    def __init__(self, world: World) -> None:
        self.world = world
        self.members = Members(world)
        self.values = self.members.values
        self.choose = world.random.choice

    def body(self, statements: list[str]) -> str:
        return textwrap.indent("".join(f"{s}\n" for s in self.world.shuffled(statements)), "    ")

    def block(self, scope: Scope, size: int, depth: int) -> list[str]:
        statements = []
        for _ in range(size):
            if self.world.chance(0.12):
                name = self.world.fresh("v")
                statements.append(f"{name} = {self.members.one(scope)}")
                scope = scope.plus(items=name)
            else:
                statements.append(self.statement(scope, depth))
        return statements

    def nested(self, scope: Scope, depth: int) -> str:
        return self.body(self.block(scope, self.choose([1, 1, 2, 3]), depth - 1))

    def statement(self, scope: Scope, depth: int) -> str:
        makers = [self.write] * 4 + [self.write_inverse, self.own, self.copy, self.show]
        makers += [self.show, self.require, self.match_box, self.wait_cycle, self.optional]
        makers += [self.after_end]
        blocks = [self.loop, self.branch] * 3 * (depth > 0)
        return self.world.pick(
            *(lambda maker=maker: maker(scope) for maker in makers),
            *(lambda maker=maker: maker(self.raised(scope), depth) for maker in blocks),
        )

    def raised(self, scope: Scope) -> Scope:
        return replace(scope, level=self.choose([*range(scope.level, LOG + 1), LOG]))

    def target(self, scope: Scope) -> tuple[Relation, Scope]:
        relation = self.choose([r for r in self.world.lists if r.level >= scope.level])
        return relation, replace(scope, level=relation.level)

    def assign(self, path: str, value: str) -> str:
        return f"{path} {self.choose(['=', '+='])} {value}"

    def write(self, scope: Scope) -> str:
        relation, inner = self.target(scope)
        return self.assign(f"{self.choose(scope.boxes)}.{relation.name}", self.members.many(inner))

    def write_inverse(self, scope: Scope) -> str | None:
        relation, inner = self.target(scope)
        if not relation.inverse or not scope.items:
            return None
        first, second = self.choose(scope.boxes), self.choose(scope.boxes)
        conditional = f"{self.values.condition(inner)} ? {first} : [{second}, {first}]"
        value = self.choose([first, f"[{first}, {second}]", conditional])
        return self.assign(f"{self.choose(scope.items)}.{relation.inverse}", value)

    def own(self, scope: Scope) -> str | None:
        """Fills a relation whose members have one owner."""
        if scope.level > OWNED or not scope.may_construct:
            return None
        box, members = self.choose(scope.boxes), self.members
        return self.world.pick(
            lambda: members.owned(scope),
            lambda: self.assign(f"{box}.parts", self.parts(scope)),
            lambda: self.assign(f"{box}.slots", members.new(scope, "$Slot")),
        )

    def parts(self, scope: Scope) -> str:
        """Constructors whose key `box` is implied."""
        first, second = (f"$Part(name={self.members.name(scope)})" for _ in range(2))
        each = f"$Part(name={self.members.name(scope.marked('k'))})"
        return self.choose(
            [
                first,
                f"[{first}, [{second}, $Part(name='q')]]",
                f"[{each} for k in std::sequence(2)]",
                f"$slow > 0 ? {first} : {second}",
            ]
        )

    def copy(self, scope: Scope) -> str | None:
        """Within one level, so the copies may form a cycle. That makes no new item."""
        relation, _ = self.target(scope)
        # inmanta-core calls a list with a lower bound incomplete if it feeds itself.
        if relation.lower:
            return None
        source, other = (self.values.relation(scope, relation.name) for _ in range(2))
        path = f"{self.choose(scope.boxes)}.{relation.name}"
        forms = [source, f"[{source}, {other}]", f"[c for c in {source}]"]
        forms += [f"[c for c in {source} if c.n > 0]"] * (not self.world.has_unknowns)
        loop = f"for c in {self.choose([source, f'[{source}, {other}]'])}:\n    {path} += c\nend"
        return self.choose([loop, *(self.assign(path, form) for form in forms)])

    def wait_cycle(self, scope: Scope) -> str | None:
        """Needs a list complete while it promises that level a member, which never comes."""
        relation, _ = self.target(scope)
        if relation.level == LOG or relation.lower or not self.world.chance(self.world.patience):
            return None
        path = f"{self.choose(scope.boxes)}.{relation.name}"
        return (
            f"if std::count({self.values.relation(scope, relation.name)}) > 999:\n"
            f"    {path} += {self.values.lookup(scope)}\n"
            f"else:\n{self.nested(replace(scope, level=LOG), 0)}end"
        )

    def optional(self, scope: Scope) -> str | None:
        """Goes through an optional relation, which may be empty."""
        relation, inner = self.target(scope)
        if not self.values.is_patient(inner, OWNED):
            return None
        first, following = (self.values.relation(scope, name) for name in ("first", "next"))
        path, item = f"{self.choose(scope.boxes)}.{relation.name}", self.members.one(inner)
        return self.choose(
            [
                self.assign(path, f"{first} is defined ? {first} : []"),
                f"if {following} is defined:\n    {following}.{relation.name} += {item}\nend",
            ]
        )

    def after_end(self, scope: Scope) -> str | None:
        """Acts once a comprehension ends, which over an unread list is at the very last."""
        if not self.world.chance(0.5):
            return None
        last = replace(scope, level=LOG)
        source, label = self.values.source(last, LOG), f'"{self.world.fresh("s")}{scope.marks}"'
        path = f"{self.choose(scope.boxes)}.{self.world.lists[-1].name}"
        return self.choose(
            [
                f"for c in [std::count([1 for d in {source}])]:\n    std::print({label})\nend",
                f"for c in [[1 for d in {source}], 2]:\n    std::print([{label}, c])\nend",
                self.assign(path, f"[[c for c in {source}], {self.members.one(last)}]"),
            ]
        )

    def match_box(self, scope: Scope) -> str | None:
        """Writes through the arguments of a constructor that finds its instance in the index."""
        if not scope.may_construct or scope.is_in_box:
            return None
        relation, inner = self.target(scope)
        key = self.values.text('"hub"')
        return f"$Box(name={key}, {relation.name}={self.members.many(inner)})"

    def require(self, scope: Scope) -> str:
        path = f"{self.choose(scope.boxes + scope.items)}.{self.choose(['requires', 'provides'])}"
        if self.world.has_unknowns:
            return self.assign(path, self.members.one(scope))
        return self.assign(path, self.members.many(scope, 1))

    def show(self, scope: Scope) -> str:
        last = replace(scope, level=LOG)
        label = f'"{self.world.fresh("s")}{scope.marks}"'
        source = self.values.source(last, LOG)
        value = self.world.pick(
            lambda: label,
            lambda: f"[{label}, {self.values.number(last)}]",
            lambda: f"[{label}, {self.values.condition(last)}]",
            lambda: f"[{label}, {self.values.numbers(last)}]",
            lambda: self.values.is_patient(last, 0) and f"[{label}, std::count({source})]",
            lambda: self.values.is_patient(last, 0) and f"[{label}, [c.name for c in {source}]]",
        )
        return f"std::print({value})"

    def loop(self, scope: Scope, depth: int) -> str:
        variable = self.world.fresh("m")
        if self.world.chance(0.15):
            iterable = self.values.boxes(scope)
            inner = scope.plus(boxes=variable).marked(f"{variable}.name")
        elif self.world.chance(0.65):
            iterable = self.members.list(scope, 1)
            inner = scope.plus(items=variable).marked(f"{variable}.name")
        else:
            iterable = self.values.numbers(scope)
            inner = scope.plus(numbers=variable).marked(variable)
        return f"for {variable} in {iterable}:\n{self.nested(inner, depth)}end"

    def branch(self, scope: Scope, depth: int) -> str:
        text = ""
        for keyword in ["if", *["elif"] * self.choose([0, 0, 0, 1, 2])]:
            text += f"{keyword} {self.values.condition(scope)}:\n{self.nested(scope, depth)}"
        if self.world.chance(0.5):
            text += f"else:\n{self.nested(scope, depth)}"
        return text + "end"

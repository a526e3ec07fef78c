"""Random expressions that give items, in every form that can fill a relation."""

from dataclasses import replace

from ordered.values import Values
from ordered.world import OWNED, UNKNOWN, Scope, World


class Members:
    def __init__(self, world: World) -> None:
        self.world = world
        self.values = Values(world)
        self.choose = world.random.choice

    def name(self, scope: Scope) -> str:
        return self.values.text(f'"{self.world.fresh("i")}{scope.marks}"')

    def call(self, entity: str, arguments: dict[str, str]) -> str:
        """Some arguments go through `**`."""
        names = self.world.shuffled(list(arguments))
        spread = [name for name in names if self.world.chance(0.1)]
        texts = [f"{name}={arguments[name]}" for name in names if name not in spread]
        if spread:
            texts.append("**{" + ", ".join(f'"{name}": {arguments[name]}' for name in spread) + "}")
        return f"{entity}({', '.join(texts)})"

    def inverse_ends(self, scope: Scope) -> dict[str, str]:
        first, second = self.choose(scope.boxes), self.choose(scope.boxes)
        return {
            relation.inverse: self.choose([first, first, f"[{first}, {second}]", f"[[{second}]]"])
            for relation in self.world.lists
            if relation.inverse and relation.level >= scope.level and self.world.chance(0.2)
        }

    def new(self, scope: Scope, entity: str = "$Item", **given: str) -> str:
        arguments = {"name": self.name(scope)} | self.inverse_ends(scope)
        early = replace(scope, level=0)
        if self.world.chance(0.3):
            arguments["n"] = self.choose(["0", "2", "3", "$slow", f"{self.choose(scope.boxes)}.n"])
        if self.world.chance(0.15):
            arguments["tag"] = self.choose(['"t"', "null", 'std::upper("t")'])
        if self.world.chance(0.15):
            subs = [self.values.lookup(early), f"$Item(name={self.name(scope)})"]
            arguments["subs"] = self.choose([*subs, f"[{', '.join(subs)}]", "null", "[]"])
        return self.call(entity, arguments | given)

    def keyed(self, scope: Scope, key: str | None = None) -> str:
        """Most match another constructor, so they give nothing that could conflict."""
        key = key or self.choose(list(self.world.keys))
        arguments = {"name": self.values.text(key)} | self.inverse_ends(scope)
        return self.call(self.world.keys[key], arguments)

    def owned(self, scope: Scope) -> str | None:
        """A new item that joins a box through its own end of the relation."""
        if scope.level > OWNED:
            return None
        box = self.choose(scope.boxes)
        return self.world.pick(
            lambda: self.new(scope, "$Slot", holder=box),
            lambda: self.call("$Part", {"box": box, "name": self.name(scope)}),
            lambda: self.call("$Part", {"box": box, "name": self.choose(['"p"', '"q"'])}),
        )

    def one(self, scope: Scope) -> str:
        known = [
            lambda: bool(scope.items) and self.choose(scope.items),
            lambda: bool(scope.items) and self.choose(scope.items) + self.choose(["", ".twin"]),
            lambda: self.values.lookup(scope),
        ]
        new = [lambda: self.new(scope)] * 3 + [lambda: self.keyed(scope), lambda: self.owned(scope)]
        return self.world.pick(*known, *new * scope.may_construct)

    def many(self, scope: Scope, depth: int = 2) -> str:
        """One item or a list of them."""
        if self.world.has_unknowns and self.world.chance(0.08):
            return self.choose([UNKNOWN, "$unknown"])
        return self.one(scope) if self.world.chance(0.35) else self.list(scope, depth)

    def list(self, scope: Scope, depth: int = 2) -> str:
        def literal() -> str:
            size = self.choose([1, 2, 2, 3])
            return f"[{', '.join(self.many(scope, depth - 1) for _ in range(size))}]"

        def conditional() -> str:
            otherwise = self.choose(["[]", self.list(scope, depth - 1)])
            return f"({self.values.condition(scope)} ? {self.list(scope, depth - 1)} : {otherwise})"

        flat = [
            lambda: f"[{self.one(scope)}, {self.one(scope)}]",
            lambda: self.values.source(scope, scope.level),
            lambda: self.through_plugin(scope),
        ]
        deep = [literal, conditional, *[lambda: self.comprehension(scope, depth - 1)] * 2]
        return self.world.pick(*flat, *deep * (depth > 0))

    def through_plugin(self, scope: Scope) -> str | None:
        if not (path := self.values.whole(scope)):
            return None
        attribute = self.values.attribute(scope)
        return self.choose(
            [
                f'std::key_sort({path}, "name")',
                f'std::key_sort({path}, "{attribute}")',
                f'std::key_sort({path}, "twin.{attribute}")',
                f'std::select({path}, "twin")',
                f"std::filter({path}, {self.values.lookup(scope)})",
            ]
        )

    def comprehension(self, scope: Scope, depth: int) -> str:
        clauses, guards, inner = "", [], scope
        for _ in range(self.choose([1, 1, 1, 2])):
            variable = self.world.fresh("c")
            is_over_items = self.world.chance(0.6)
            iterable = self.list(inner, depth) if is_over_items else self.values.numbers(inner)
            clauses += f" for {variable} in {iterable}"
            # An unknown still meets the guards, and has no attributes.
            if self.world.has_unknowns:
                guards.append(f"not std::is_unknown({variable})")
            if is_over_items:
                inner = inner.plus(items=variable).marked(f"{variable}.name")
            else:
                inner = inner.plus(numbers=variable).marked(variable)
        guarded = inner if guards and self.world.chance(0.5) else scope if guards else inner
        guards = guards if guarded is inner else []
        guards += [self.values.condition(guarded) for _ in range(self.choose([0, 0, 1, 1, 2, 3]))]
        element = variable if is_over_items and self.world.chance(0.5) else self.many(inner, 0)
        return f"[{element}{clauses}{''.join(f' if {guard}' for guard in guards)}]"

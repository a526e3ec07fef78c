"""Random programs in which many statements race to fill the same few relations."""

import re
from dataclasses import replace
from random import Random

from clock import clock
from ordered.layout import lay_out
from ordered.statements import Statements
from ordered.world import LOG, UNKNOWN, Scope, World


class Program:
    def __init__(self, random: Random) -> None:
        self.world = World(random)
        self.statements = Statements(self.world)
        self.members = self.statements.members
        self.values = self.members.values
        self.random = random
        self.choose = random.choice

    def files(self) -> dict[str, str]:
        names = ["hub", *(f"b{i}" for i in range(self.random.randint(1, 2)))]
        scope = Scope(boxes=tuple(f"${name}" for name in names))
        base = [*self.world.definitions(), *self.delays()]
        base += [text for name in names for text in self.box(name, scope)]
        base += [self.members.keyed(scope, key) for key in self.world.keys]
        base += self.implement_items(scope) + self.implement_boxes(scope)
        if self.world.chance(0.4):
            base.append(f"found = $Box[name={self.values.text(repr(self.choose(names)))}]")
            scope = replace(scope, boxes=(*scope.boxes, "$found"))
        if self.world.chance(0.4):
            base.append(f"hub.next = {self.choose(scope.boxes)}")
            scope = replace(scope, boxes=(*scope.boxes, "$hub.next"))
        blocks = [
            self.statements.block(scope, self.random.randint(1, 3), depth=2)
            for _ in range(self.random.randint(2, 5))
        ]
        blocks.append(self.clocks(scope))
        policy = self.world.policy() if self.world.chance(0.3) else []
        return lay_out(self.world, base, blocks, policy)

    def clocks(self, scope: Scope) -> list[str]:
        """One from the start, and some from a freeze. Each of those changes the freeze order."""
        last = replace(scope, level=LOG)
        paths = [self.values.whole(last) for _ in range(self.choose([0, 1, 3, 6]))]
        starts = [f"std::count({path})" for path in paths if path]
        return [clock("tick", 15), *(clock(self.world.fresh("t"), 4, start) for start in starts)]

    def delays(self) -> list[str]:
        """Variables that get their values after a few steps."""
        return [
            "blank = " + self.choose(['""', 'std::lower("")']),
            "slow = " + self.choose(["1", "int(int(1))", "slower", "slower + std::length(blank)"]),
            f"unknown = {UNKNOWN}",
            "slower = " + self.choose(["2", "int(2)", "hub.n"]),
        ]

    def box(self, name: str, scope: Scope) -> list[str]:
        """A box, and whatever else it takes to fill its bounded relations."""
        arguments, others = {}, []
        first, second = (f"$Item(name={self.members.name(scope)})" for _ in range(2))
        writes = [("os", self.choose(["std::linux", "std::unix", "$distro"]))]
        if self.world.chance(0.5):
            writes.append(("pair", f"[{first}, {second}]"))
        else:
            writes += [("pair", first), ("pair", second)]
        if self.world.chance(0.6):
            item = self.members.one(scope)
            writes.append(("first", self.choose([item, "null", f"$slow > 1 ? {item} : null"])))
        if name != "hub" and self.world.chance(0.3):
            writes.append(("next", self.choose([*scope.boxes, "null"])))
        if self.world.chance(0.5):
            item = self.members.one(scope)
            forms = ["null", "[]", f'{self.choose(scope.boxes)}.conf["off"]', item]
            writes.append(("spare", self.choose([*forms, f"$slow > 1 ? null : [{item}]"])))
        if self.world.chance(0.3):
            writes.append(("parts", self.statements.parts(scope)))
        for relation in self.world.lists:
            inner = replace(scope, level=relation.level)
            writes += [(relation.name, self.members.new(inner)) for _ in range(relation.lower)]
            if self.world.chance(0.3):
                writes.append((relation.name, self.members.many(inner, 1)))
        for relation, value in self.world.shuffled(writes):
            if relation in arguments or self.world.chance(0.4):
                others.append(f"{name}.{relation} = {value}")
            else:
                arguments[relation] = value
        entity = "Box" if name == "hub" else self.choose(["Box", "Crate"])
        texts = [f"name={self.values.text(repr(name))}", *map("=".join, arguments.items())]
        return [f"{name} = {entity}({', '.join(self.world.shuffled(texts))})", *others]

    def implementation(self, entity: str, statements: list[str]) -> tuple[str, str]:
        name = self.world.fresh("impl")
        return name, f"implementation {name} for {entity}:\n{self.statements.body(statements)}end"

    def implement(
        self, entity: str, scope: Scope, always: list[str], parents: list[str], extras: float
    ) -> list[str]:
        """`parents` is ["parents"] or empty. `extras` is the chance of each optional block."""
        texts, names = [], [*parents]
        if always:
            name, text = self.implementation(entity, always)
            texts.append(text)
            names.append(name)
        for _ in range(2):
            if not self.world.chance(extras):
                continue
            has_condition = self.world.chance(0.5)
            inner = self.statements.raised(scope) if has_condition else scope
            block = self.statements.block(inner, self.choose([1, 1, 2]), depth=scope.is_in_box)
            name, text = self.implementation(entity, block)
            texts.append(text)
            if has_condition:
                # inmanta-core would look for the variable in the namespace of the constructor.
                condition = re.sub(
                    r"\$[\w.]+\.conf\[\S+\] is", "self is", self.values.condition(inner)
                )
                texts.append(f"implement {entity} using {name} when {condition}")
            elif self.world.chance(0.5):
                texts.append(f"implement {entity} using {name}")
            else:
                names.append(name)
        return [*texts, f"implement {entity} using {', '.join(self.world.shuffled(names))}"]

    def implement_items(self, outer: Scope) -> list[str]:
        scope = replace(outer.plus(items="self").marked("name"), level=LOG, may_construct=False)
        size = self.choose(["std::count(subs)", "std::count(self.subs)", "n", "self.late"])
        always = [
            "self.late = " + self.choose(["n", "self.n + 1", "int(int(self.n))", "4 - twin.n"]),
            f"self.size = {size}",
            "self.twin = " + self.choose(["self", "self", self.values.lookup(outer)]),
        ]
        texts = self.implement("Item", scope, always, [], 0.05)
        for entity in ["Part", "Slot", "Keyed", "Left", "Right", "Both"]:
            texts += self.implement(entity, scope, [], ["parents"], 0.12)
        return texts

    def implement_boxes(self, outer: Scope) -> list[str]:
        scope = replace(outer.plus(boxes="self").marked("name"), is_in_box=True)
        part = self.choose(['Part(box=self, name="p")', 'self.parts += Part(name="p")'])
        return [
            'distro = std::OS(name="own", family=' + self.choose(["std::linux)", "std::unix)"]),
            *self.implement("Box", scope, [part], [], 0.5),
            *self.implement("Crate", scope, [], ["parents"], 0.3),
        ]

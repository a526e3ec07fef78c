"""Random constructors, and other expressions that give instances."""

from dataclasses import replace

from expressions import Expressions, Scope
from schema import End, Entity


class Instances:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.schema = expressions.schema
        self.random = expressions.random

    def existing(self, entity: Entity, scope: Scope, suffix: str = "") -> list[str]:
        return scope.of(*(member.name + suffix for member in self.schema.family(entity)))

    def can_construct(self, entity: Entity, scope: Scope) -> bool:
        return entity.rank >= scope.least_rank

    def unique_name(self, scope: Scope) -> str:
        fields = "".join(f"-{{{{{path}}}}}" for path in scope.distinguishers)
        return f'"{self.schema.fresh("k")}{fields}"'

    def construct(
        self, entity: Entity, scope: Scope, depth: int = 1, **given: str | None
    ) -> str | None:
        """An argument that is given as None is left out. Gives None if it needs what it lacks."""
        if not self.can_construct(entity, scope):
            return None
        scope = replace(scope, reads_whole=False)
        arguments: dict[str, str | None] = {"name": self.unique_name(scope)}
        for attribute in entity.attributes.values():
            if not attribute.is_derived and (not attribute.default or self.random.random() < 0.4):
                arguments[attribute.name] = (
                    self.schema.constant(attribute)
                    if attribute.allowed
                    else self.expressions.of(attribute.kind, scope, 1)
                )
        for end in entity.ends:
            is_wanted = end.is_forward and depth > 0 and self.random.random() < 0.4
            if end.name in given or not (end.lower or is_wanted):
                continue
            if value := self.value_of(end, scope, depth - 1):
                arguments[end.name] = value
            elif end.lower:
                return None
        return entity.name + self.spell({k: v for k, v in (arguments | given).items() if v})

    def spell(self, arguments: dict[str, str]) -> str:
        names = self.random.sample(list(arguments), len(arguments))
        items = [f"{name}={arguments[name]}" for name in names]
        if not names[0].startswith("r") and self.random.random() < 0.15:
            items[0] = f'**{{"{names[0]}": {arguments[names[0]]}}}'
        if self.random.random() < 0.3:
            return "(\n" + "".join(f"    {item},\n" for item in items) + ")"
        return f"({', '.join(items)})"

    def member(self, end: End, scope: Scope, depth: int, is_new: bool = False) -> str | None:
        """An instance that `end` can take without overfilling the other end."""
        is_shared = end.inverse is None or end.inverse.upper is None
        known = self.existing(end.target, scope) if is_shared and not is_new else []
        if known and (depth < 0 or self.random.random() < 0.6):
            return self.random.choice(known)
        if depth < -2:
            return None
        entity = self.random.choice(self.schema.family(end.target))
        implied = {end.inverse.name: None} if end.inverse and not is_shared else {}
        return self.construct(entity, scope, depth, **implied)

    def value_of(self, end: End, scope: Scope, depth: int) -> str | None:
        random = self.random
        if end.upper == 1:
            member = self.member(end, scope, depth)
            if member and not end.lower and random.random() < 0.3:
                return f"{self.expressions.of('bool', scope, 1)} ? {member} : null"
            return member
        if end.upper or end.lower:
            members = [self.member(end, scope, depth, is_new=True) for _ in range(2)]
            return None if None in members else f"[{members[0]}, {members[1]}]"
        return self.members(end, scope, depth)

    def members(self, end: End, scope: Scope, depth: int) -> str | None:
        """Any number of instances, in a form that can be taken one by one."""
        random = self.random
        variable = self.schema.fresh("c")
        is_shared = end.inverse is None or end.inverse.upper is None
        sources = self.existing(end.target, scope, "*") if is_shared else []
        choice = random.random()
        if sources and choice < 0.4:
            inner = scope.inner()
            inner.add_instance(variable, end.target)
            source, guard = random.choice(sources), self.expressions.of("bool", inner, 1)
            # In a list that feeds itself, each unknown guard would add a member to test again.
            clause = "" if self.expressions.has_unknowns else f" if {guard}"
            return random.choice([source, f"[{variable} for {variable} in {source}{clause}]"])
        if choice < 0.55:
            inner = scope.inner(variable)
            inner.add(variable, "int")
            member = self.member(end, inner, depth)
            return member and f"[{member} for {variable} in std::sequence({random.randrange(3)})]"
        member = self.member(end, scope, depth)
        condition = self.expressions.of("bool", scope, 1)
        forms = [member, f"[{member}]", f"[[{member}], []]", f"{condition} ? {member} : []"]
        return member and random.choice(forms)

"""Random programs that use the whole language.

A value reads only what was generated before it, and then each block is shuffled. So a program has
no cycle, and its statements come in no useful order.
"""

import textwrap
from dataclasses import replace
from random import Random

from case import PROJECT
from clock import clock
from expressions import Expressions, Scope
from instances import Instances
from schema import SCALARS, Entity, Schema

KINDS = [*SCALARS, "string", "int[]", "string[]", "float[]", "int?", "dict"]


class Program:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.library = random.choice([None] * 8 + ["lib::sub", "short"])
        self.schema = Schema(random, self.library)
        self.expressions = Expressions(self.schema)
        self.instances = Instances(self.expressions)

    def files(self) -> dict[str, str]:
        files = {}
        scope = Scope()
        statements = [*self.schema.definitions, 'note = "annotation"']
        if self.library:
            alias = " as short" * (self.library == "short")
            statements.append("import lib::sub" + alias)
            files["libs/lib/model/_init.cf"] = f"base = {self.expressions.of('int', Scope())}\n"
            shared = ["import lib", "shared = lib::base + 1", *self.schema.library]
            files["libs/lib/model/sub.cf"] = self.join(shared)
            scope.add(f"{self.library}::shared", "int")
        statements += [self.variable(scope) for _ in range(self.random.randrange(3))]
        for entity in self.schema.entities:
            statements += self.implement(entity, scope)
        for _ in range(self.random.randint(1, 4)):
            statements += self.named_instance(scope)
        statements += self.block(scope, self.random.randint(2, 8), depth=2)
        statements += [*self.readers(scope), clock("tick", 12)]
        if self.random.random() < 0.1:
            files["project.yml"] = PROJECT + self.policy()
        return files | {"main.cf": self.join(statements)}

    def policy(self) -> str:
        bases = [entity for entity in self.schema.entities if not entity.parent]
        ends = [f"__config__::{entity.name}.{end.name}" for entity in bases for end in entity.ends]
        rules = [" before ".join(self.random.sample(ends, 2))] if len(ends) > 1 else []
        return f"relation_precedence_policy: {rules}\n"

    def join(self, statements: list[str]) -> str:
        self.random.shuffle(statements)
        return "".join(statement + "\n" for statement in statements)

    def body(self, statements: list[str]) -> str:
        return textwrap.indent(self.join(statements), "    ")

    def implement(self, entity: Entity, outer: Scope) -> list[str]:
        scope = replace(outer.inner("self.name"), least_rank=entity.rank + 1)
        derived = [a for a in entity.attributes.values() if a.is_derived]
        given = {name: a for name, a in entity.attributes.items() if not a.is_derived}
        scope.add_instance("self", replace(entity, attributes=given))
        scope.add_members("", replace(entity, attributes=given))
        main, extra = self.schema.fresh("impl"), self.schema.fresh("impl")
        statements = self.block(scope.inner(), self.random.randrange(3), depth=1)
        reader = replace(scope.inner(), reads_whole=self.random.random() < 0.1)
        for attribute in [] if entity.parent else derived:
            value = self.expressions.of(attribute.kind, reader)
            statements.append(f"self.{attribute.name} = {value}")
        inherited = "parents, " if entity.parent else ""
        definitions = [
            f"implementation {main} for {entity.name}:\n{self.body(statements)}end",
            f"implement {entity.name} using {inherited}{main}",
        ]
        if self.random.random() < 0.5:
            body = self.body(self.block(scope.inner(), 2, depth=1))
            condition = self.expressions.of("bool", reader)
            definitions.append(f"implementation {extra} for {entity.name}:\n{body}end")
            definitions.append(f"implement {entity.name} using {extra}, {main} when {condition}")
        return definitions

    def block(self, scope: Scope, size: int, depth: int) -> list[str]:
        makers = [self.variable, self.instance, self.link, self.link, self.show, self.require]
        if depth > 0:
            makers += [lambda s: self.loop(s, depth - 1), lambda s: self.branch(s, depth - 1)] * 2
        return [text for _ in range(size) if (text := self.random.choice(makers)(scope))]

    def nested(self, scope: Scope, depth: int) -> str:
        statements = []
        names = [path for path in scope.values if path.startswith("v") and path.isalnum()]
        if names and self.random.random() < 0.3:
            scope.hide(shadowed := self.random.choice(names))
            statements.append(self.variable(scope, shadowed))
        return self.body(statements + self.block(scope, self.random.randint(1, 3), depth))

    def variable(self, scope: Scope, name: str | None = None) -> str:
        name, kind = name or self.schema.fresh("v"), self.random.choice(KINDS)
        text = f"{name} = {self.expressions.of(kind, scope, 3)}"
        scope.add(name, kind)
        return text

    def show(self, scope: Scope) -> str:
        return f"std::print({self.expressions.of(self.random.choice(KINDS), scope)})"

    def instance(self, scope: Scope) -> str | None:
        entity = self.random.choice(self.schema.entities)
        if not (constructor := self.instances.construct(entity, scope)):
            return None
        name = self.schema.fresh("x")
        scope.add_instance(name, entity)
        return f"{name} = {constructor}"

    def named_instance(self, scope: Scope) -> list[str]:
        """An instance, and a lookup that finds it."""
        entity = self.random.choice(self.schema.entities)
        name, key = self.schema.fresh("x"), self.instances.unique_name(scope)
        if not (constructor := self.instances.construct(entity, scope, name=key)):
            return []
        statements = [f"{name} = {constructor}"]
        scope.add_instance(name, entity)
        if entity.index:
            query = {part: key if part == "name" else f"{name}.{part}" for part in entity.index}
            spelled = self.instances.spell(query)[1:-1]
            lookups = [f"{found.name}[{spelled}]" for found in (entity, entity.parent) if found]
            if entity.owner and entity.owner.inverse and len(entity.index) == 2:
                lookups += [f"{name}.{entity.owner.name}.{entity.owner.inverse.name}[name={key}]"]
            alias = self.schema.fresh("x")
            statements.append(f"{alias} = {self.random.choice(lookups)}")
            scope.add_instance(alias, entity)
        return statements

    def link(self, scope: Scope) -> str | None:
        targets = [
            (path, end)
            for entity in self.schema.entities
            for path in scope.of(entity.name)
            for end in entity.ends
            # With a lower bound, inmanta-core calls a list that feeds itself incomplete.
            if end.is_forward and end.upper is None and end.lower == 0
        ]
        if not targets:
            return None
        path, end = self.random.choice(targets)
        members = self.instances.members(end, scope, 0)
        return members and f"{path}.{end.name} {self.random.choice(['=', '+='])} {members}"

    def require(self, scope: Scope) -> str | None:
        if not (paths := self.expressions.relations(scope, "")):
            return None
        others = paths + self.expressions.relations(scope, "*")
        relation = self.random.choice(["requires", "provides"])
        return f"{self.random.choice(paths)}.{relation} += {self.random.choice(others)}"

    def loop(self, scope: Scope, depth: int) -> str:
        random = self.random
        relations = self.expressions.relations(scope, "*")
        if relations and random.random() < 0.6:
            variable, iterable = self.schema.fresh("m"), random.choice(relations)
            inner = scope.inner(variable + ".name")
            inner.add_instance(variable, self.expressions.entities[scope.values[iterable][:-1]])
            # A new instance could join the relation that is being read, without end.
            inner.least_rank = len(self.schema.entities)
        elif random.random() < 0.5:
            variable, kind = self.schema.fresh("i"), random.choice(SCALARS)
            iterable = self.expressions.of(kind + "[]", scope)
            # Items may repeat, so they cannot name new instances.
            inner = replace(scope.inner(), least_rank=len(self.schema.entities))
            inner.add(variable, kind)
        else:
            variable = self.schema.fresh("i")
            iterable = random.choice(["[1, 2]", "std::sequence(2)", "[[5], 3]"])
            inner = scope.inner(variable)
            inner.add(variable, "int")
        return f"for {variable} in {iterable}:\n{self.nested(inner, depth)}end"

    def branch(self, scope: Scope, depth: int) -> str:
        reader = replace(scope, reads_whole=self.random.random() < 0.15)
        text = ""
        for keyword in ["if", *["elif"] * self.random.choice([0, 0, 1, 2])]:
            condition = self.expressions.of("bool", reader)
            text += f"{keyword} {condition}:\n{self.nested(scope.inner(), depth)}"
        if self.random.random() < 0.5:
            text += f"else:\n{self.nested(scope.inner(), depth)}"
        return text + "end"

    def readers(self, scope: Scope) -> list[str]:
        """Statements that need relations complete, and write none."""
        scope = replace(scope.inner(), reads_whole=True)
        statements = []
        for path in self.expressions.relations(scope, "?")[:2]:
            statements.append(f"if {path} is defined:\n    std::print({path}.name)\nend")
        relations = self.expressions.relations(scope, "*")
        for path in self.random.sample(relations, min(2, len(relations))):
            forms = [path, f"std::count({path})", f"{path} is defined"]
            ordered = [f'std::select({path}, "name")', f"[m.name for m in {path}]"]
            form = self.random.choice(forms + ordered)
            statements.append(f"{self.schema.fresh('w')} = {form}")
        return [*statements, self.variable(scope), self.show(scope), self.show(scope)]

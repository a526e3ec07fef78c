"""Entities and typedefs: inmanta-core's classes, with floe behind what needs a compiler."""

import copy
from functools import cached_property
from typing import Any

from inmanta.ast import Namespace, RuntimeException, entity
from inmanta.ast.attribute import Attribute
from inmanta.ast.statements import ExpressionStatement, Literal
from inmanta.ast.type import ConstraintType, Type
from inmanta.execute.util import AnyType
from inmanta.references import Reference

from floe_inmanta import descriptions
from floe_inmanta.core.instance import Instance
from floe_inmanta.core.locations import Statement
from floe_inmanta.core.source import Source


def _parse(source: str, namespace: Namespace, file: str, line: int) -> Any:
    """inmanta-core's own tree of one definition, for code that takes its expression apart."""
    from inmanta.parser import plyInmantaParser

    return plyInmantaParser.base_parse(namespace, file, "\n" * (line - 1) + source)[0]


class _Default(Literal):
    """Each use gets a list or a dict of its own."""

    __slots__ = ()

    def as_constant(self) -> object:
        return copy.deepcopy(self.value)

    def execute_direct(self, _requires: object) -> object:
        return self.as_constant()


class Entity(entity.Entity):
    """Its parts are made when they are first read."""

    def __init__(self, model: Source, number: int) -> None:
        full_name, place, comment, self._parents = model.catalogue.describe_entity(number)
        namespace, name = model.home_of(full_name)
        super().__init__(
            name, namespace, comment if place else "The entity all other entities inherit from."
        )
        del (
            self.parent_entities,
            self.child_entities,
            self._attributes,
            self._index_def,
            self._indexes,
        )
        del self.implementations, self.implements, self.implements_inherits
        self.location = model.places.range(place)
        self.normalized = True
        self.model = model
        self.session = model.session
        self.number: int = number
        self._full_name: str = full_name

    @cached_property
    def parent_entities(self) -> list["Entity"]:
        return [self.model.entity(number) for number in self._parents]

    @cached_property
    def child_entities(self) -> list["Entity"]:
        return [self.model.entity(number) for number in self.model.catalogue.subtypes(self.number)]

    @cached_property
    def ancestry(self) -> set[int]:
        """The numbers of this entity and of all that it extends."""
        return {self.number}.union(*(parent.ancestry for parent in self.parent_entities))

    @cached_property
    def _declared(self) -> list[descriptions.Attribute | int]:
        return self.model.catalogue.attributes(self.number)

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        made = (self._make_attribute(declared) for declared in self._declared)
        return {attribute.name: attribute for attribute in made}

    def _make_attribute(self, declared: descriptions.Attribute | int) -> Attribute:
        if isinstance(declared, int):
            return self.model.relation(declared)
        base, is_list, is_nullable = declared.type
        location = self.model.places.range(declared.place)
        return Attribute(
            self, self.model.base_type(base), declared.name, location, is_list, is_nullable
        )

    def add_attribute(self, attribute: Attribute) -> None:
        """Each attribute calls this as it is made."""
        if "_attributes" in vars(self):
            self._attributes.setdefault(attribute.name, attribute)

    def _get_own_defaults(self) -> dict[str, ExpressionStatement | None]:
        return {
            declared.name: self._make_default(declared)
            for declared in self._declared
            if not isinstance(declared, int)
        }

    def _make_default(self, declared: descriptions.Attribute) -> ExpressionStatement | None:
        if declared.default is None:
            return None
        default = _Default(declared.default)
        default.location = self.model.places.range(declared.place)
        default.namespace = self.namespace
        return default

    @cached_property
    def _index_places(self) -> dict[tuple[str, ...], descriptions.Place]:
        return {tuple(names): place for names, place in self.model.catalogue.indexes(self.number)}

    @cached_property
    def _index_def(self) -> list[list[str]]:
        return [list(names) for names in self._index_places]

    @cached_property
    def _indexes(self) -> list[Statement]:
        places = map(self.model.places.range, self._index_places.values())
        return [Statement("index", self.namespace, place) for place in places]

    @cached_property
    def implementations(self) -> list[entity.Implementation]:
        return list(
            map(self.model.implementation, self.model.catalogue.implementations(self.number))
        )

    @cached_property
    def implements(self) -> list["Implement"]:
        return [
            Implement(self, described) for described in self.model.catalogue.implements(self.number)
        ]

    @cached_property
    def implements_inherits(self) -> bool:
        return any(implement.uses_parents for implement in self.implements)

    @cached_property
    def _parent_names(self) -> list[str]:
        return super().get_all_parent_names()

    def get_all_parent_names(self) -> list[str]:
        return self._parent_names.copy()

    def get_full_name(self) -> str:
        return self._full_name

    __str__ = get_full_name

    def validate(self, value: object) -> bool:
        if type(value) is Instance and self.number in value.type.ancestry:
            return True
        return bool(super().validate(value))

    def get_all_instances(self) -> list[Instance]:
        return self.session.instances(self.number)

    def lookup_index(
        self, params: list[tuple[str, object]], stmt: object, target: object = None
    ) -> Instance | None:
        """Searches the instances made so far. It cannot wait for one."""
        super().lookup_index(params, stmt)  # Refuses attributes that are no index.
        for instance in self.get_all_instances():
            if all(instance.get_attribute(name).value == value for name, value in params):
                return instance
        return None

    def get_instance(self, attributes: dict[str, object], *_context: object) -> Instance:
        """Makes the instance for a dataclass that a plugin returns."""
        instance: Instance = self.session.construct(self.number, attributes)
        return instance

    def from_python(self, value: object, *context: object, **keywords: object) -> Instance:
        instance: Instance = super().from_python(value, *context, **keywords)
        if isinstance(value, Reference):
            self.session.mark_as_reference(instance)
        return instance

    def get_sub_constructor(self) -> list[object]:
        return []  # floe selects the implementations.


class Implement(entity.Implement):
    def __init__(self, owner: Entity, described: descriptions.Implement) -> None:
        super().__init__()
        del self.constraint
        self.location = owner.model.places.range(described.place)
        self.comment = described.comment
        self.implementations = list(map(owner.model.implementation, described.implementations))
        self.uses_parents = described.uses_parents
        self._source = described.source
        self._namespace = owner.namespace

    @cached_property
    def constraint(self) -> ExpressionStatement:
        return _parse(self._source, self._namespace, self.location.file, self.location.lnr).select


class Typedef(ConstraintType):
    def __init__(self, model: Source, number: int) -> None:
        self._described = model.catalogue.describe_typedef(number)
        super().__init__(*model.home_of(self._described.name))
        del self.basetype, self.expression
        self.location = model.places.range(self._described.place)
        self.comment = self._described.comment
        self.model = model
        self.number = number

    @cached_property
    def basetype(self) -> Type:
        return self.model.base_type(self._described.base)

    @cached_property
    def expression(self) -> ExpressionStatement:
        location = self.location
        expression = _parse(
            self._described.source, self.namespace, location.file, location.lnr
        ).expression
        expression.normalize()
        return expression

    def normalize(self) -> None:
        pass

    def validate(self, value: object) -> bool:
        if isinstance(value, AnyType):
            return True
        self.basetype.validate(value)
        if not self.model.session.satisfies(self.number, value):
            raise RuntimeException(self, f"{value!r} does not match the constraint of `{self}`")
        return True

"""One compile's namespaces and types, which is what `inmanta.compiler.do_compile` returns."""

from collections.abc import Sequence

from inmanta.ast import Location, MockImport, Namespace, RuntimeException
from inmanta.ast.attribute import Attribute, RelationAttribute
from inmanta.ast.entity import Implement, Implementation
from inmanta.ast.type import TYPES, NamedType, Type
from inmanta.execute.util import NoneValue, Unknown
from inmanta.references import Reference

from floe_inmanta import descriptions
from floe_inmanta._native import Compilation, Session
from floe_inmanta.instance import Instance
from floe_inmanta.locations import SourceRange, Statement, type_name
from floe_inmanta.model_types import Entity, Typedef
from floe_inmanta.scopes import GlobalScope
from floe_inmanta.variables import Variable, constant


class Model:
    # The extension reads these four, `kept`, `make_instance` and `conforms`.
    null = NoneValue()
    instance_class = Instance
    reference_class = Reference
    unknown_class = Unknown

    def __init__(self) -> None:
        self.session = Session(self)
        self.session.model = self  # Whatever can still read from the model keeps it alive.
        self.kept: list[object] = []  # The objects that stand for values of this attempt.
        self.compilation: Compilation | None = None  # Holds the values, unless the command does.
        self.root = Namespace("__root__")
        self.namespaces: dict[str, Namespace] = {}
        self.types: dict[str, Type] = {}
        self._units: Sequence[descriptions.Unit] = ()
        self._entities: list[Entity] = []

    def make_instance(self, entity_id: int) -> Instance:
        return Instance(self._entities[entity_id])

    def conforms(self, value: object, expected: descriptions.Type) -> bool:
        """Whether an attribute of this type accepts a reference or another Python object."""
        name, is_list, is_nullable = expected
        base = self._base_type(name)
        if base.is_entity():
            return False
        wrapped = Attribute._wrap_type(
            base, multi=is_list, nullable=is_nullable, with_references=True
        )
        try:
            wrapped.validate(value)
        except RuntimeException:
            return False
        return True

    def add_namespaces(self, units: Sequence[descriptions.Unit]) -> None:
        self._units = units
        for name in sorted(unit.name for unit in units):  # Parents come first.
            namespace = self.namespaces[name] = self.root.get_ns_or_create(name)
            namespace.location = Location(name, 1)
            namespace.scope = GlobalScope(self.session, namespace)
        self.root.set_primitives(TYPES)
        for unit in units:
            visible = self.namespaces[unit.name].visible_namespaces
            for target, alias in unit.imports:
                visible[alias] = MockImport(self.namespaces[target])

    def define(self, full_name: str, definition: NamedType) -> None:
        namespace, name = self._split(full_name)
        namespace.define_type(name, definition)
        self.types[full_name] = definition

    def add_types(self, schema: descriptions.Schema) -> None:
        """Raises inmanta-core's errors for a dataclass that does not match its entity."""
        self._add_typedefs(schema.typedefs)
        self._add_entities(schema.entities)
        for unit in self._units:
            self._add_implementations(unit)
            self._add_annotations(unit)
        for unit in self._units:
            self._add_implements(unit)
        self._pair_dataclasses()

    def _split(self, full_name: str) -> tuple[Namespace, str]:
        namespace, _, name = full_name.rpartition("::")
        return self.namespaces[namespace], name

    def _base_type(self, name: str) -> Type:
        return TYPES.get(name) or self.types[name]

    def _add_typedefs(
        self, typedefs: list[tuple[str, descriptions.Place, descriptions.Type]]
    ) -> None:
        for typedef_id, (full_name, place, _) in enumerate(typedefs):
            namespace, name = self._split(full_name)
            typedef = Typedef(name, namespace, self.session, typedef_id)
            typedef.location = SourceRange(place)
            self.define(full_name, typedef)
        for full_name, _, (base, _, _) in typedefs:
            self.types[full_name].basetype = self._base_type(base)

    def _add_entities(self, entities: list[descriptions.Entity]) -> None:
        for entity_id, described in enumerate(entities):
            namespace, name = self._split(described.name)
            entity = Entity(name, namespace, self.session, entity_id)
            entity.location = SourceRange(described.place)
            entity.normalized = True
            self._entities.append(entity)
            self.define(described.name, entity)
        pairs = list(zip(self._entities, entities, strict=True))
        for entity, described in pairs:
            for parent in described.parents:
                entity.parent_entities.append(self._entities[parent])
                self._entities[parent].child_entities.append(entity)
            for attribute in described.attributes:
                self._add_attribute(entity, attribute)
        for entity, described in pairs:
            for attribute in described.attributes:
                if attribute.inverse is not None:
                    owner, name = attribute.inverse
                    entity.attributes[attribute.name].end = self._entities[owner].attributes[name]
        indexes = [(entity, *index) for entity, described in pairs for index in described.indexes]
        # Plugins see an entity's indexes in the order in which a file declares them.
        for entity, names, place in sorted(indexes, key=lambda index: SourceRange(index[2]).span):
            entity.add_index(names, Statement("index", entity.namespace, place))

    def _add_attribute(self, entity: Entity, attribute: descriptions.Attribute) -> None:
        base_name, is_list, is_nullable = attribute.type
        base, location = self._base_type(base_name), SourceRange(attribute.place)
        if attribute.arity is None:
            Attribute(entity, base, attribute.name, location, is_list, is_nullable)
        else:
            RelationAttribute(entity, base, attribute.name, location).set_multiplicity(
                attribute.arity
            )

    def _add_implementations(self, unit: descriptions.Unit) -> None:
        namespace = self.namespaces[unit.name]
        for name, entity, place in unit.implementations:
            implementation = Implementation(name, None, namespace, entity)
            implementation.location = SourceRange(place)
            implementation.set_type(namespace.get_type(type_name(entity, namespace)))
            self.define(f"{unit.name}::{name}", implementation)

    def _add_implements(self, unit: descriptions.Unit) -> None:
        namespace = self.namespaces[unit.name]
        for described in unit.implements:
            entity = namespace.get_type(type_name(described.entity, namespace))
            entity.implements_inherits |= described.uses_parents
            implement = Implement()
            implement.location = SourceRange(described.place)
            implement.implementations = [
                namespace.get_type(type_name(name, namespace)) for name in described.implementations
            ]
            entity.add_implement(implement)

    def _add_annotations(self, unit: descriptions.Unit) -> None:
        namespace = self.namespaces[unit.name]
        for entity, name, text, is_variable in unit.annotations:
            relation = namespace.get_type(type_name(entity, namespace)).attributes[name]
            annotation = _Annotation(namespace, text) if is_variable else constant(text)
            relation.source_annotations.append(annotation)
            if relation.end is not None:
                relation.end.target_annotations.append(annotation)

    def _pair_dataclasses(self) -> None:
        if not isinstance(base := self.types.get("std::Dataclass"), Entity):
            return
        dataclasses = [
            e for e in self._entities if e is not base and base.ancestry() <= e.ancestry()
        ]
        for entity in dataclasses:
            entity.pair_dataclass_stage1()
        for entity in dataclasses:
            if entity.get_paired_dataclass() is not None:
                entity.pair_dataclass()


class _Annotation(Variable):
    """A variable that annotates a relation. It outlives attempts, so it keeps no value."""

    __slots__ = ()

    def __init__(self, namespace: Namespace, name: str) -> None:
        super().__init__(lambda: namespace.lookup(name).fetch())

    def get_value(self) -> object:
        try:
            return super().get_value()
        finally:
            self._known = None

"""One compile's namespaces and types, which is what `inmanta.compiler.do_compile` returns."""

from collections.abc import Mapping

from inmanta import compiler
from inmanta.ast import RuntimeException
from inmanta.ast.attribute import Attribute, RelationAttribute
from inmanta.ast.entity import Implementation
from inmanta.ast.type import TYPES, Type
from inmanta.execute.runtime import QueueScheduler
from inmanta.execute.util import NoneValue, Unknown
from inmanta.plugins import Plugin

from floe_inmanta import _native, descriptions
from floe_inmanta.core import foreign
from floe_inmanta.core.instance import Instance
from floe_inmanta.core.lazy_dict import LazyDict
from floe_inmanta.core.locations import Places
from floe_inmanta.core.model_types import Entity, Typedef
from floe_inmanta.core.namespaces import Namespace
from floe_inmanta.core.variables import Annotation, constant

_native.set_value_classes(NoneValue(), Unknown, Instance)


class Model:
    """It makes each object when that is first asked for.

    The extension uses `kept`, `entity`, `conforms`, `classify` and `apply`.
    """

    classify = staticmethod(foreign.classify)
    apply = staticmethod(foreign.apply)

    def __init__(self, refs: Mapping[object, object] | None) -> None:
        self.session = _native.Session(self)
        self.session.model = self  # Whatever can still read from the model keeps it alive.
        self.catalogue = _native.Catalogue(self.session)
        self.owner: object = None  # Holds the values, unless the command does.
        self.kept: list[object] = []  # The objects that stand for values of this attempt.
        self.places = Places()
        self._refs = refs
        self.forget_views()

    def forget_views(self) -> None:
        """They hold the modules' classes, so they go when the modules are imported again."""
        self.plugins: dict[str, Plugin] = {}
        self.root = Namespace(self, "", None)
        self.types = LazyDict(self.find_type, lambda: [*self.catalogue.type_names(), *self.plugins])
        self.queue = QueueScheduler(_Compiler(self, self._refs), None, None, self.types)
        self._namespaces: dict[str, Namespace] = {}
        self._entities: dict[int, Entity] = {}
        self._typedefs: dict[int, Typedef] = {}
        self._implementations: dict[int, Implementation] = {}
        self._relations: dict[int, RelationAttribute] = {}

    def namespace(self, name: str) -> Namespace | None:
        if name not in self._namespaces and self.catalogue.has_namespace(name):
            parent = self.namespace(name.rpartition("::")[0]) or self.root
            self._namespaces.setdefault(name, Namespace(self, name, parent))
        return self._namespaces.get(name)

    def home_of(self, full_name: str) -> tuple[Namespace | None, str]:
        namespace, _, name = full_name.rpartition("::")
        return self.namespace(namespace), name

    def find_type(self, full_name: str) -> Type | None:
        if (found := self.catalogue.find_type(full_name)) is None:
            return self.plugins.get(full_name)
        kind, number = found
        return getattr(self, kind)(number)

    def base_type(self, name: str) -> Type:
        return TYPES.get(name) or self.types[name]

    def entity(self, number: int) -> Entity:
        return self._entities.get(number) or self._entities.setdefault(number, Entity(self, number))

    def typedef(self, number: int) -> Typedef:
        return self._typedefs.get(number) or self._typedefs.setdefault(
            number, Typedef(self, number)
        )

    def implementation(self, number: int) -> Implementation:
        if number not in self._implementations:
            described = self.catalogue.describe_implementation(number)
            namespace, name = self.home_of(described.name)
            made = Implementation(
                name, None, namespace, described.entity_as_written, described.comment
            )
            made.location = self.places.range(described.place)
            made.entity = self.entity(described.entity)
            self._implementations.setdefault(number, made)
        return self._implementations[number]

    def relation(self, number: int) -> RelationAttribute:
        if number not in self._relations:
            self._add_relation(number, self.catalogue.describe_relation(number))
        return self._relations[number]

    def _add_relation(self, number: int, described: descriptions.Relation) -> None:
        owner, target = self.entity(described.owner), self.entity(described.target)
        relation = RelationAttribute(
            owner, target, described.name, self.places.range(described.place)
        )
        relation.set_multiplicity((described.low, described.high))
        relation.comment = described.comment
        annotations = [
            constant(text) if space is None else Annotation(self.namespace(space), text)
            for space, text in described.annotations
        ]
        if described.is_left or described.inverse == number:
            relation.source_annotations = annotations
        if not described.is_left:
            relation.target_annotations = annotations
        if (
            self._relations.setdefault(number, relation) is relation
            and described.inverse is not None
        ):
            relation.end = self.relation(described.inverse)

    def conforms(self, value: object, expected: descriptions.Type) -> bool:
        """Whether an attribute of this type accepts a reference or another Python object."""
        name, is_list, is_nullable = expected
        base = self.base_type(name)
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


class _Compiler(compiler.Compiler):
    """What `Context.get_compiler()` gives."""

    def __init__(self, model: Model, refs: Mapping[object, object] | None) -> None:
        super().__init__(refs=refs)
        self.plugins = model.plugins
        self._root = model.root

    def is_loaded(self) -> bool:
        return True

    def get_ns(self) -> Namespace:
        return self._root

    ns = property(get_ns)

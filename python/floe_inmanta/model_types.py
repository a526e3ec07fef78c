"""Entities and typedefs: inmanta-core's classes, with floe behind what needs a compiler."""

from collections.abc import Mapping

from inmanta.ast import Namespace, RuntimeException, entity
from inmanta.ast.statements import ExpressionStatement, Literal
from inmanta.ast.type import ConstraintType
from inmanta.execute.util import AnyType

from floe_inmanta._native import Session
from floe_inmanta.instance import Instance


class Entity(entity.Entity):
    def __init__(self, name: str, namespace: Namespace, session: Session, entity_id: int) -> None:
        super().__init__(name, namespace)
        self.session = session
        self._id = entity_id
        self._ancestry: set[int] | None = None

    def ancestry(self) -> set[int]:
        """The ids of this entity and of all that it extends."""
        if self._ancestry is None:
            self._ancestry = {self._id}.union(*(p.ancestry() for p in self.parent_entities))
        return self._ancestry

    def validate(self, value: object) -> bool:
        if type(value) is Instance and self._id in value.type.ancestry():
            return True
        return bool(super().validate(value))

    def get_all_instances(self) -> list[Instance]:
        return self.session.instances(self._id)

    def lookup_index(self, params: list[tuple[str, object]], stmt: object) -> Instance | None:
        """Searches the instances made so far. It cannot wait for one."""
        super().lookup_index(params, stmt)  # Refuses attributes that are no index.
        for instance in self.get_all_instances():
            if all(instance.get_attribute(name).value == value for name, value in params):
                return instance
        return None

    def get_instance(self, attributes: dict[str, object], *_context: object) -> Instance:
        """Makes the instance for a dataclass that a plugin returns."""
        instance: Instance = self.session.construct(self._id, attributes)
        return instance

    def get_sub_constructor(self) -> list[object]:
        return []  # floe selects the implementations.

    def get_default_values(self) -> Mapping[str, ExpressionStatement]:
        return {name: Literal(value) for name, value in self.session.defaults(self._id).items()}


class Typedef(ConstraintType):
    def __init__(self, name: str, namespace: Namespace, session: Session, typedef_id: int) -> None:
        super().__init__(namespace, name)
        self._session = session
        self._id = typedef_id

    def normalize(self) -> None:
        pass

    def validate(self, value: object) -> bool:
        if isinstance(value, AnyType):
            return True
        self.basetype.validate(value)
        if (reason := self._session.mismatch(self._id, value)) is not None:
            raise RuntimeException(self, reason)
        return True

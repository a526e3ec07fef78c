"""Variables that read from floe, in the shape of inmanta-core's."""

from collections.abc import Callable
from typing import Any

from inmanta.ast import (
    MultiUnsetException,
    Namespace,
    OptionalValueException,
    RuntimeException,
    UnsetException,
)
from inmanta.ast.attribute import Attribute, RelationAttribute
from inmanta.execute import runtime

from floe_inmanta._native import Pending, Session


class Variable(runtime.ResultVariable[Any]):
    """Asks floe for its value until there is one."""

    __slots__ = ("_known", "_read", "_session", "pending")

    def __init__(
        self, read: Callable[[], object], known: object = None, session: Session | None = None
    ) -> None:
        self._read = read
        self._session = session
        self._known = known

    def fetch(self) -> object:
        return self._read()

    def get_value(self) -> Any:
        value = self._known
        if value is None:
            value = self.fetch()
            if type(value) is Pending and self._session and self._session.pause_for(value):
                value = self.fetch()
            if type(value) is Pending:
                self.pending = value
                raise UnsetException("the value is not set yet", self)
            if value is None:
                raise self.missing()
            self._known = value
        return value

    def missing(self) -> Exception:
        return UnsetException("the variable has no value", self)

    def set_value(self, *_arguments: object, **_keywords: object) -> None:
        raise RuntimeException(None, "under floe, a plugin cannot assign to the model")

    def is_ready(self) -> bool:
        if self._known is None and type(value := self.fetch()) is Pending:
            self.pending = value
            return False
        return True

    can_get = is_ready
    hasValue = property(is_ready)

    @property
    def type(self) -> object:
        return None

    @property
    def value(self) -> object:
        value = self.fetch() if self._known is None else self._known
        return None if type(value) is Pending else value


class Slot(Variable):
    """An attribute or relation of one instance."""

    __slots__ = ("attribute", "myself")
    _session: Session

    def __init__(self, session: Session, instance: runtime.Instance, attribute: Attribute) -> None:
        self._known = None
        self._session = session
        self.myself = instance
        self.attribute = attribute

    def fetch(self) -> object:
        return self._session.read(self.myself, self.attribute.name)

    def missing(self) -> Exception:
        return OptionalValueException(self.myself, self.attribute)

    def is_multi(self) -> bool:
        return getattr(self.attribute, "high", 1) != 1

    @property
    def type(self) -> object:
        return self.attribute.type_internal

    def __getattr__(self, name: str) -> object:
        """Supplies `location`, unless that was set."""
        if name != "location":
            raise AttributeError(name)
        model = self.myself.type.model
        place = model.catalogue.written_at(self.myself, self.attribute.name)
        return place and model.places.range(place)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """inmanta-core has a class for each shape, and their layouts rule out inheriting them."""
        if not isinstance(self.attribute, RelationAttribute):
            return runtime.ResultVariable
        if self.is_multi():
            return runtime.ListVariable
        return runtime.AttributeVariable if self.attribute.low else runtime.OptionVariable

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Slot)
            and other.myself is self.myself
            and other.attribute is self.attribute
        )

    def __hash__(self) -> int:
        return hash((id(self.myself), self.attribute.name))


def missing_values(error: UnsetException | MultiUnsetException) -> list[Pending]:
    """Those that the error is about, and that are still not there."""
    is_single = isinstance(error, UnsetException)
    variables = [error.get_result_variable()] if is_single else error.result_variables
    return [v.pending for v in variables if hasattr(v, "pending") and not v.is_ready()]


def constant(value: object) -> Variable:
    return Variable(lambda: value, value)


class Annotation(Variable):
    """A variable that annotates a relation. It outlives attempts, so it keeps no value."""

    __slots__ = ()

    def __init__(self, namespace: Namespace, name: str) -> None:
        super().__init__(lambda: namespace.lookup(name).fetch())

    def get_value(self) -> object:
        try:
            return super().get_value()
        finally:
            self._known = None

"""Name lookup for plugins, templates and tests."""

from functools import partial

from inmanta.ast import Namespace, NotFoundException
from inmanta.execute import runtime

from floe_inmanta._native import Pending, Session
from floe_inmanta.core.source import Source
from floe_inmanta.core.variables import Variable


def _variable(session: Session, name: str, read: partial[object]) -> Variable:
    value = read()
    if value is None:
        raise NotFoundException(None, name, f"there is no variable `{name}`")
    return Variable(read, None if type(value) is Pending else value, session)


class CallScope(runtime.Resolver):
    """The names that are visible to the call during which it is made, also after that call."""

    __slots__ = ("_scope", "_session")

    def __init__(self, session: Session, namespace: Namespace) -> None:
        super().__init__(namespace)
        self._session = session
        self._scope = session.scope()

    def lookup(self, name: str, root: Namespace | None = None) -> Variable:
        variable: Variable
        session = self._session
        if root is not None or "::" in name:
            variable = (root or self.namespace).lookup(name)
        elif (owner := session.owner_of(self._scope, name)) is not None:
            variable = owner.get_attribute(name)
        else:
            variable = _variable(session, name, partial(session.lookup, self._scope, name))
        return variable


class GlobalScope(runtime.ExecutionContext):
    """The top-level variables of one namespace."""

    def __init__(self, model: Source, namespace: Namespace, names: list[str]) -> None:
        self._model = model
        self._names = names
        self.namespace = namespace
        self.resolver = runtime.Resolver(namespace)

    def direct_lookup(self, name: str) -> Variable:
        model, space = self._model, self.namespace.get_full_name()
        variable = _variable(model.session, name, partial(model.session.read_global, space, name))
        variable.location = model.places.range(model.catalogue.assigned_at(space, name))
        return variable

    def lookup(self, name: str, root: Namespace | None = None) -> Variable:
        variable: Variable = (root or self.namespace).lookup(name)
        return variable

    @property
    def slots(self) -> dict[str, Variable]:
        return {name: self.direct_lookup(name) for name in self._names}

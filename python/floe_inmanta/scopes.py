"""Name lookup for plugins, templates and tests."""

from functools import partial

from inmanta.ast import Namespace, NotFoundException
from inmanta.execute import runtime

from floe_inmanta._native import Pending, Session
from floe_inmanta.variables import Variable


def _variable(session: Session, name: str, read: partial[object]) -> Variable:
    value = read()
    if value is None:
        raise NotFoundException(None, name, f"there is no variable `{name}`")
    return Variable(read, None if type(value) is Pending else value, session)


class CallScope(runtime.Resolver):
    """The names that are visible where the running plugin was called."""

    __slots__ = ("_session",)

    def __init__(self, session: Session, namespace: Namespace) -> None:
        super().__init__(namespace)
        self._session = session

    def lookup(self, name: str, root: Namespace | None = None) -> Variable:
        if root is not None:
            variable: Variable = root.lookup(name)
            return variable
        return _variable(self._session, name, partial(self._session.lookup, name))


class GlobalScope(runtime.ExecutionContext):
    """The top-level variables of one namespace."""

    def __init__(self, session: Session, namespace: Namespace) -> None:
        self._session = session
        self.namespace = namespace

    def direct_lookup(self, name: str) -> Variable:
        read = partial(self._session.read_global, self.namespace.get_full_name(), name)
        return _variable(self._session, name, read)

    def lookup(self, name: str, root: Namespace | None = None) -> Variable:
        variable: Variable = (root or self.namespace).lookup(name)
        return variable

    @property
    def slots(self) -> dict[str, Variable]:
        names = self._session.global_names(self.namespace.get_full_name())
        return {name: self.direct_lookup(name) for name in names}

"""floe's instances, as inmanta-core's proxies and exporter expect them."""

from typing import TYPE_CHECKING

from inmanta.ast import Location, NotFoundException
from inmanta.execute import runtime

from floe_inmanta.locations import SourceRange
from floe_inmanta.variables import Slot, Variable, constant

if TYPE_CHECKING:
    from floe_inmanta.model_types import Entity


class Instance(runtime.Instance):
    """Made when Python first meets the instance. The session knows which one it stands for."""

    def __init__(self, entity: "Entity") -> None:
        self.type = entity
        self.dataclass_self = None
        self._variables: dict[str, Variable] = {}

    def get_attribute(self, name: str) -> Variable:
        variable = self._variables.get(name)
        if variable is None:
            if (attribute := self.type.get_attribute(name)) is not None:
                variable = Slot(self.type.session, self, attribute)
            elif name == "self":
                variable = constant(self)
            else:
                raise NotFoundException(None, name, f"`{self.type}` has no attribute `{name}`")
            self._variables[name] = variable
        return variable

    def set_attribute(self, name: str, *arguments: object, **keywords: object) -> None:
        self.get_attribute(name).set_value(*arguments, **keywords)

    @property
    def slots(self) -> dict[str, Variable]:
        return {
            name: self.get_attribute(name) for name in (*self.type.get_all_attributes(), "self")
        }

    @property
    def sid(self) -> int:
        return id(self)

    def get_location(self) -> Location:
        return SourceRange(self.type.session.origin(self))

    def get_locations(self) -> list[Location]:
        origin = self.get_location()
        return [Location(origin.file, origin.lnr)]

    location = property(get_location)
    locations = property(get_locations)

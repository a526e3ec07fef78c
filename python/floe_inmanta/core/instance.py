"""floe's instances, as inmanta-core's proxies and exporter expect them."""

from inmanta.ast import Location, NotFoundException, UnsetException
from inmanta.execute import runtime

from floe_inmanta._native import Pending
from floe_inmanta.core.locations import SourceLine
from floe_inmanta.core.source import InstanceType
from floe_inmanta.core.variables import Slot, Variable, constant


class Instance(runtime.Instance):
    """The extension makes one, and fills its slots, when Python first meets the instance."""

    __slots__ = ("_capsule", "_id")
    type: InstanceType
    instance_node = dataflow_graph = None

    def get_attribute(self, name: str) -> Variable:
        if name == "self":
            return constant(self)
        if (attribute := self.type.get_attribute(name)) is None:
            raise NotFoundException(None, name, f"`{self.type}` has no attribute `{name}`")
        return Slot(self.type.session, self, attribute)

    def unset(self, name: str, pending: Pending) -> UnsetException:
        """For the extension, where a plugin has read the attribute too early."""
        slot = Slot(self.type.session, self, self.type.get_attribute(name))
        slot.pending = pending
        return UnsetException("the value is not set yet", slot)

    def set_attribute(self, name: str, *arguments: object, **keywords: object) -> None:
        self.get_attribute(name).set_value(*arguments, **keywords)

    @property
    def slots(self) -> dict[str, Variable]:
        names = *self.type.get_all_attribute_names(), "self"
        return {name: self.get_attribute(name) for name in names}

    @property
    def resolver(self) -> runtime.Resolver:
        return runtime.Resolver(self.type.namespace)

    @property
    def sid(self) -> int:
        return id(self)

    def get_location(self) -> Location:
        return SourceLine(self.type.model.places.range(self.type.session.origin(self)))

    def get_locations(self) -> list[Location]:
        return [self.get_location()]

    location = property(get_location)
    locations = property(get_locations)

    def __copy__(self) -> "Instance":
        """An instance exists once in a model, and Python cannot change it."""
        return self

    def __deepcopy__(self, _memo: object) -> "Instance":
        return self

    def __str__(self) -> str:
        """The exporter asks for it once for each resource."""
        return self.type.session.text_of(self, runtime.Instance.__str__)

"""An entity with its resource class, some instances, and how they depend on each other."""

from parts import fields

_BASES = ("Resource", "PurgeableResource", "ManagedResource")
_OVERRIDES = (
    """
    def __init__(self, identity):
        super().__init__(identity)
        self.unknowns.discard("name")
        made$n.append(identity.attribute_value)
    """,
    """
    def populate(self, fields, force_fields=False):
        super().populate({**fields, "send_event": True}, force_fields)
    """,
    """
    @classmethod
    def map_field(cls, exporter, entity_name, field_name, *arguments, **keywords):
        value = super().map_field(exporter, entity_name, field_name, *arguments, **keywords)
        return value.upper() if isinstance(value, str) else value
    """,
    """
    @classmethod
    def object_to_id(cls, thing, entity_name, attribute_name, agent_attribute):
        return Id(entity_name, "elsewhere", "key", f"{thing.name}/{len(thing.host.ports)}")
    """,
    """
    def serialize(self):
        return {**super().serialize(), "extra": [len(self.requires), sorted(self.unknowns)]}
    """,
    """
    def __setattr__(self, name, value):
        super().__setattr__(name, value + "!" if name == "name" and value else value)
    """,
    """
    @staticmethod
    def get_name(exporter, thing):
        if thing.host.rank == 1:
            raise IgnoreResourceException()
        return f"{thing.name}.{exporter is None}"
    """,
    """
    @staticmethod
    def get_send_event(exporter, thing):
        return thing.host.rank % 2 == 0
    """,
)
_NAMES = (
    *['f"t{host.rank}"'] * 5,
    'f"/a b,c=[{host.rank}"',
    'host.rank == 0 ? lab::unknown() : f"t{host.rank}"',
)
# Statements for the scope of one `thing`. All of them point from a higher rank to a lower one.
_DEPENDENCIES = (
    "if host.rank > 0:\n    before = host.rank - 1\n    thing.requires += $lookup\nend",
    "if host.rank > 0:\n    before = 0\n    other = $lookup\n    other.provides += thing\nend",
    "for before in std::sequence(host.rank):\n    thing.requires += $lookup\nend",
    'thing.requires += lab::Record(name=f"needed$n {host.name}", content={})',
    "thing.requires += lab::Box()",
    'std::ResourceSet(name=f"set$n {host.name}", resources=thing)',
    'std::ResourceSet(name="empty$n")',
)
_FAULTS = (
    """
    ring$n = lab::Record(name="fault$n", content={})
    ring$n.requires += lab::Record(name="fault$n b", content={}, requires=ring$n)
    """,
    """
    ring$n = lab::Record(name="fault$n", content={})
    ring$n.requires += ring$n
    """,
    """
    lab::Record(name="fault$n", content={})
    lab::Record(name="fault$n", content={"again": true})
    """,
    """
    twice$n = lab::Record(name="fault$n", content={})
    std::ResourceSet(name="one$n", resources=twice$n)
    std::ResourceSet(name="two$n", resources=twice$n)
    """,
)


def resource_class(part):
    base = part.pick(*_BASES)
    own = [fields.field(part) for _ in range(part.rng.randint(1, 5))]
    part.model(
        """
        entity Thing$n extends std::$base:
            string name
            string agent = "agent"
            int rank
            $attributes
        end
        entity Special$n extends Thing$n:
        end
        Thing$n.host [1] -- Host
        index Thing$n(rank)
        implement Thing$n using std::none
        implement Special$n using std::none
        """,
        base=base,
        attributes="\n".join(field.declaration for field in own),
    )
    _define_classes(part, base, own)
    _make_instances(part, base, own)
    if part.chance(0.05):
        part.main(part.pick(*_FAULTS))


def _define_classes(part, base, own):
    split = part.rng.randint(0, len(own))
    part.python(
        """
        made$n = []
        class Base$n($base):
            fields = $inherited
            $getters

        @resource("lab::Thing$n", agent="$agent", id_attribute="name")
        class Thing$n(Base$n):
            fields = $added
            map = {$mapped}
            $overrides

        @dependency_manager
        def tell_of_made$n(types, resources):
            print(sorted(made$n))
        """,
        base=base,
        inherited=("name", *(field.name for field in own[:split])),
        added=part.pick(list, tuple)(field.name for field in own[split:]),
        getters="\n".join(field.getter for field in own),
        mapped=", ".join(field.mapping for field in own if field.mapping),
        agent=part.pick("agent", "host.name", "host.site.name"),
        overrides="\n".join(map(part.fill, part.some(_OVERRIDES, 0, part.pick(0, 1, 2)))),
    )
    if part.chance(0.2):
        part.python("""
            @resource("lab::Special$n", agent="agent", id_attribute="name")
            class Special$n(Thing$n):
                fields = ("rank",)
        """)


def _make_instances(part, base, own):
    arguments = [f"{field.name}={field.value}" for field in own]
    flags = {"PurgeableResource": "purged", "ManagedResource": "managed"}.get(base, "send_event")
    if part.chance(0.4):
        arguments.append(f"{flags}=host.rank % 2 == 0")
    lookup = f"lab::Thing{part.number}[rank=before]"
    part.main(
        """
        for host in hosts:
            $bindings
            thing = lab::$entity$n(host=host, rank=host.rank, name=$name, $arguments)
            $dependencies
        end
        """,
        bindings=part.block(),
        entity=part.pick("Thing", "Thing", "Special"),
        name=part.pick(*_NAMES),
        arguments=", ".join(arguments),
        dependencies="\n".join(
            part.fill(text, lookup=lookup) for text in part.some(_DEPENDENCIES, 0, 3)
        ),
    )

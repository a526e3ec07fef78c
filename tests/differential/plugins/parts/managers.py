"""Dependency managers and export plugins, which see and change the resources of all parts."""

# What a manager prints of each resource, `item`.
_SIGHTS = (
    "sorted(map(str, item.requires))",
    "sorted(map(str, item.resource_requires))",
    "(sorted(item.unknowns), item.is_undefined)",
    "(item.id.entity_type, item.id.agent_name, item.id.attribute_value, item.id.version)",
    "[(reference.type, str(reference.id)) for reference in item.references]",
    "[mutator.model_dump(mode='json') for mutator in item.mutators]",
    "(type(item).__name__, sorted(item.fields), item.is_type('lab::Record'))",
    "{name: type(value).__name__ for name, value in sorted(item.items())}",
    "(item.model.name, len(item.model.requires), len(item.model.provides))",
    "resources[Id.parse_id(str(item.id))] is item",
    "sorted(item.__getstate__())",
    "item.clone().id == item.id",
    "sorted(item.serialize())",
)
# `anchor` is a resource of this part that nothing else depends on, so these close no ring.
_CHANGES = (
    "anchor.requires.add(item)",
    "anchor.requires.add(item.id)",
    "anchor.requires.add(str(item.id))",
    "anchor.requires = [*anchor.requires, item, item.id]",
    "anchor.resource_requires.add(item)",
    "item.requires.clear()",
    "item.send_event = not item.send_event",
    "item['receive_events'] = Unknown(None)",
    "anchor.content[str(item.id)] = len(item.requires)",
    "raise UnknownException(Unknown(None))",
)
_FAULTS = (
    "anchor.requires.add(('fault$n',))",
    "anchor.requires.add('lab::Record[fault$n,name=absent]')",
    "raise ValueError('fault$n')",
)
_TYPES = (
    "sorted(proxy.name for proxy in types['lab::Host'])",
    "sorted(show(proxy.ports) for proxy in types['lab::Host'])",
    "types['lab::Absent']",
    "sorted((key, state.value) for key, state in exporter._resource_state.items())",
    "sorted(map(str, exporter._resources))",
    "sorted(exporter._file_store)",
)


def dependency_manager(part):
    part.main('lab::Record(name="anchor$n", content={})')
    part.python(
        """
        @dependency_manager
        def manage$n(types, resources):
            anchor = resources[Id("lab::Record", "anchor$n", "name", "anchor$n")]
            others = [item for item in resources.values() if "anchor" not in str(item.id)]
            print(len(types["lab::Host"].get_all_instances()), len(resources))
            for item in sorted(others, key=str):
                print(item, attempt(lambda: $sight))
                $change
            $fault
        """,
        sight=", ".join(part.some(_SIGHTS, 1, 2)).join("[]"),
        change=part.pick(*_CHANGES),
        fault=part.fill(part.pick(*_FAULTS)) if part.chance(0.05) else "",
    )
    part.for_hosts(part.report("host.rank"))


def export_plugin(part):
    """The file of `-j` has no resource sets, so this reads them where pytest-inmanta does."""
    part.settings["config"] = {"export": f"tell{part.number}"}
    part.python(
        """
        @export("tell$n", "lab::Host", "lab::Absent")
        def tell$n(exporter, types):
            print(sorted(exporter._resource_sets.items()), attempt(lambda: $sight))
        """,
        sight=part.pick(*_TYPES),
    )

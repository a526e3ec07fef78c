"""Plugins that keep something from one call, for a later call, a finalizer or the exporter."""

from parts import values

_KEPT = (
    ("host", "kept.name"),
    ("host", "kept.ports"),
    ("host", "kept.uplink"),
    ("host.ports", "kept"),
    ("host.settings", "kept['tags']"),
    ("iter(host.flags)", "next(kept, 'spent')"),
    ("copy.copy(host)", "kept.rules"),
    ("host._get_instance().get_attribute('ports')", "kept.get_value()"),
    ("host._get_instance().get_attribute('motto')", "kept.is_ready()"),
    ("(lambda: host.site.hosts)", "kept()"),
    ("value", "kept"),
)
_LOOKUPS = ("host", "local", "site", "shared_list", "name", "ports", "self", "absent")


def kept_value(part):
    keep, read = part.pick(*_KEPT)
    value = part.pick(values.a_list, values.a_dict)(part)
    name = _keeper(part, "host: 'lab::Host', value: 'any'", keep)
    _read_later(part, [f"place = lab::{name}(host, {value})"], read)


def kept_context(part):
    keep, resolver = part.pick(("context", "kept.get_resolver()"), ("context.resolver", "kept"))
    name = _keeper(part, "context: Context", keep)
    statements = [f"local = {part.pick('host.rank', 'host.motto')}", f"place = lab::{name}()"]
    _read_later(part, statements, f"{resolver}.lookup('{part.pick(*_LOOKUPS)}').get_value()")


def allocator(part):
    """Its numbers show the order of the calls, and each try that ended at an unset value."""
    part.python("numbers$n = itertools.count()")
    steps = [
        "number = next(numbers$n)",
        *part.some(("len(host.ports)", "len(host.rules)", "host.motto"), 0, 2),
        *part.some(("print('allocates for', host.name)",), 0, 1),
    ]
    part.rng.shuffle(steps)
    name = part.plugin("host: 'lab::Host'", "\n".join([*steps, "return number"]), result="int")
    part.for_hosts(part.report(f"lab::{name}(host)"))


def _keeper(part, parameters, keep):
    part.python("store$n = []")
    body = "store$n.append($keep)\nreturn len(store$n) - 1"
    return part.plugin(parameters, body, result="int", keep=keep)


def _read_later(part, statements, read):
    part.python("def read$n(kept):\n    return attempt(lambda: $read)", read=read)
    name = part.plugin(
        "place: int", "return read$n(store$n[$place])", place=part.pick("place", "0", "place - 1")
    )
    part.for_hosts(*statements, part.report(f"lab::{name}(place)"))
    part.python(
        """
        @$hook
        def read_all$n(*arguments):
            print([read$n(kept) for kept in store$n])
        """,
        hook=part.pick("finalizer", "dependency_manager"),
    )

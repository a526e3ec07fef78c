"""Programs that inmanta-core rejects. The word `fault$n` must be in each compiler's message."""

_FAILURES = (
    "raise PluginException('fault$n')",
    "raise ValueError('fault$n')",
    "return {}['fault$n']",
    "return ['fault$n']",
    "return str(host.fault$n)",
)


def failing_call(part):
    name = part.plugin(
        "host: 'lab::Host'",
        "$read\n$failure",
        read=part.pick("pass", "[len(other.ports) for other in host.site.hosts]"),
        failure=part.fill(part.pick(*_FAILURES)),
    )
    path = part.template(part.pick("{{ host | lab.$name }}", "{{ fault$n }}"), name=name)
    part.for_hosts(part.report(part.pick(f"lab::{name}(host)", f'std::template("{path}")')))


def wrong_freeze(part):
    """inmanta-core may freeze `second.ports` first. Then only floe's two runs are compared."""
    name = part.plugin("host: 'lab::Host'", "return len(host.ports)", result="int")
    part.main(
        """
        second$n = lab::Host(name="second$n", rank=0, site=site)
        first$n = lab::Host(name="first$n", rank=0, site=site)
        std::print(lab::$name(second$n))
        if lab::$name(first$n) >= 0:
            lab::Port(host=lab::same(second$n), name="after")
        end
        """,
        name=name,
    )

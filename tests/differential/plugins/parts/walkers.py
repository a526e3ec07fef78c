"""Plugins that miss many values while they hold something, and calls that would notice it.

floe may try such a call less often than inmanta-core does, so a walker does not count its tries.
"""

# What the module defines, what the walker holds, and what tells a bystander that it is held.
_GUARDS = (
    ("lock$n = threading.Lock()", "lock$n", "lock$n.locked()"),
    (
        "lock$n = threading.Lock()",
        "lock$n",
        "(lock$n.acquire(), lock$n.release())",
    ),
    (
        """
        depth$n = []
        @contextlib.contextmanager
        def inside$n():
            depth$n.append(1)
            try:
                yield
            finally:
                depth$n.pop()
        """,
        "inside$n()",
        "len(depth$n)",
    ),
    (
        """
        zone$n = contextvars.ContextVar("zone", default="outside")
        @contextlib.contextmanager
        def inside$n():
            token = zone$n.set("inside")
            try:
                yield
            finally:
                zone$n.reset(token)
        """,
        "inside$n()",
        "zone$n.get()",
    ),
    ("", "contextlib.nullcontext(random.seed($n))", "random.randrange(1000)"),
    ("", "contextlib.nullcontext(random.seed($n))", "random.seed(size)"),
    ("", "decimal.localcontext(prec=3)", "str(decimal.Decimal(1) / 7)"),
    ("", "mock.patch.dict(os.environ, ZONE='inside')", "os.environ.get('ZONE')"),
    ("", "mock.patch('json.dumps', repr)", "json.dumps(None)"),
    ("", "contextlib.redirect_stdout(io.StringIO())", "print('beside', size)"),
    ("", "contextlib.chdir('libs')", "os.path.exists('main.cf')"),
    (
        """
        original$n = DynamicProxy.__getattr__
        def shouting$n(proxy, name):
            value = original$n(proxy, name)
            return value.upper() if isinstance(value, str) else value
        """,
        "mock.patch.object(DynamicProxy, '__getattr__', shouting$n)",
        "host.name",
    ),
)
_READS = (
    "[port.name for port in host.ports]",
    "len(host.ports)",
    "len(host.rules)",
    "host.motto",
    "(len(host.ports), len(host.rules))",
    "attempt(lambda: host.uplink)",
)
# The ways to go over the hosts, and to deal with a value that is not there yet.
_WALKS = (
    "seen = [read(host) for host in hosts]",
    "seen = list(map(read, reversed(list(hosts))))",
    "seen = [read(host) for host in sorted(hosts, key=lambda host: -len(host.ports))]",
    """
    try:
        seen = [read(host) for host in hosts]
    except UnsetException as error:
        raise error from None
    """,
    """
    seen, missing = [], []
    for host in hosts:
        try:
            seen.append(read(host))
        except UnsetException as error:
            missing.append(error.get_result_variable())
    if missing:
        raise MultiUnsetException("not yet", missing)
    """,
    """
    seen = []
    for host in hosts:
        try:
            seen.append(read(host))
        except UnsetException:
            seen.append("unset")
    """,
    """
    seen = [read(host) for host in hosts]
    try:
        seen.append(len(hosts[0].requires))
    except Exception:
        seen.append("unset")
    """,
    """
    template = jinja2.Template("{% for host in hosts %}{{ read(host) }};{% endfor %}")
    seen = template.render(hosts=hosts, read=read)
    """,
)
_NATIVE_BYSTANDERS = ("size", 'std::get_env("ZONE", "outside")', 'std::source("lab/note.txt")')


def walker(part):
    definitions, guard, notice = map(part.fill, part.pick(*_GUARDS))
    part.python(definitions)
    read = part.pick(*_READS)
    if "random" in guard:
        read = f"({read}, random.randrange(1000))"
    name = part.plugin(
        "site: 'lab::Site', given: 'lab::Host[]'",
        """
        def read(host):
            return $read
        with $guard:
            hosts = $hosts
            $walk
        return show(seen)
        """,
        read=read,
        guard=guard,
        hosts=part.pick("site.hosts", "given"),
        walk=part.fill(part.pick(*_WALKS)),
    )
    # A pair of walkers takes turns at missing.
    for _ in range(part.pick(1, 1, 2)):
        part.main("std::print(lab::$name(site, hosts))", name=name)
    part.for_hosts(
        f"size = std::count(host.{part.pick('ports', 'ports', 'rules')})",
        part.report(_bystander(part, notice)),
    )


def _bystander(part, notice):
    if part.chance(0.3):
        part.files[f"libs/lab/files/note{part.number}.txt"] = "note"
        source = part.pick(*_NATIVE_BYSTANDERS).replace("note", f"note{part.number}")
        return f"(size < 0 ? null : {source})"
    name = part.plugin("host: 'lab::Host', size: int", f"return show({notice})")
    if part.chance(0.3):
        path = part.template("{{ host | lab.$name(size) }}", name=name)
        return f'std::template("{path}")'
    return f"lab::{name}(host, size)"

"""Plugins that return an object of their own, whose methods read the model when it is used."""

_READS = (
    "len(self.host.ports)",
    "[rule.name for rule in self.host.rules]",
    "self.host.motto",
    "self.host.name",
    "sum(len(host.ports) for host in self.host.site.hosts)",
)
_METHODS = (
    "def __str__(self):\n    return f'str {$read}'",
    "def __format__(self, spec):\n    return format(f'format {$read}', spec)",
    "def __eq__(self, other):\n    return len(str($read)) % 2 == 0",
    "def __bool__(self):\n    return bool($read)",
)
# The base class, what its constructor takes, and the uses that only such an object allows.
_BASES = (
    ("object", "", ()),
    ("object", "", ()),
    (
        "str",
        ", 'text'",
        ('own + "!"', 'f"<{own:>30}>"', "std::upper(own)", "lab::look(lab::Rule(name=own))"),
    ),
    ("int", ", 7", ("own + 1", "own < 9", "std::sequence(own)")),
)
_USES = (
    'f"<{own}>"',
    'f"<{own!r}>"',
    '"<{{own}}>"',
    "string(own)",
    "own == 1",
    "own != other",
    "other == own",
    '"x" in [own]',
    "own in [1, other]",
    "[own] == [other]",
    "lab::look(own)",
    'lab::look({"own": own})',
    "lab::same(own) == own",
    'std::template("$template")',
)


def own_object(part):
    base, argument, uses = part.pick(*_BASES)
    methods = ["def __repr__(self):\n    return f'repr {$read}'", *part.some(_METHODS, 1, 3)]
    part.python(
        """
        class Own$n($base):
            __hash__ = $base.__hash__
            $methods
        """,
        base=base,
        methods="\n".join(part.fill(method, read=part.pick(*_READS)) for method in methods),
    )
    name = part.plugin(
        "host: 'lab::Host'",
        "own = $base.__new__(Own$n$argument)\nown.host = host\nreturn own",
        result="'any'",
        base=base,
        argument=argument,
    )
    template = part.template(part.pick("{{ own }}", "{{ own == other }}", "{{ own.host.motto }}"))
    statements = [f"own = lab::{name}(host)", f"other = lab::{name}(host)"]
    for use in part.some(_USES + uses, 1, 3):
        statements.append(part.report(part.bind(part.fill(use, template=template))))
    if part.chance(0.2):
        statements.append("std::print(own)")
    part.for_hosts(*statements)

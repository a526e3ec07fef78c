"""Templates that read the model, rendered by `std`, by `files` or by a module's own Jinja."""

_ON_HOST = (
    "{{ $h.name }}",
    "{{ $h.motto | upper }}",
    "{{ $h.note }}",
    "{{ $h['rank'] + 0.5 }}",
    "{{ $h.flags }}",
    "{{ $h.flags | join(',') }}",
    "{{ $h.flags[-1] }}",
    "{{ $h.settings }}",
    "{{ $h.settings.get('mtu', 0) }}",
    "{{ $h.settings | list }}",
    "{{ $h.settings is mapping }} {{ $h.ports is sequence }} {{ $h.ports is iterable }}",
    "{% for key, value in $h.settings.items() %}{{ key }}={{ value }} {% endfor %}",
    "{{ $h.absent is defined }} {{ $h.absent | default('none') }}",
    "{% if $h.rules %}ruled{% else %}free{% endif %}",
    "{{ $h.ports | length }}",
    "{{ $h.ports | map(attribute='name') | join(' ') }}",
    "{{ $h.ports | sort(attribute='name') | map(attribute='speed') | list }}",
    "{{ $h.ports | selectattr('speed', 'gt', 5) | list | length }}",
    "{{ $h.ports | sum(attribute='speed') }}",
    "{{ $h.ports | groupby('speed') | map('first') | list }}",
    "{{ $h.rules | map(attribute='name') | unique | batch(2) | list }}",
    "{{ $h.rules | map(attribute='name') | list | tojson }}",
    "{% for port in $h.ports %}{{ loop.revindex }}{{ port.name }}{{ loop.last }}{% endfor %}",
    "{% for rule in $h.rules if rule.name != 'in' %}{{ rule.name }}{% else %}none{% endfor %}",
    "{% for port in $h.ports %}{{ port.host == $h }}{{ port in $h.ports }}{% endfor %}",
    "{{ $h.name | std.upper }} {{ $h.ports | std.count }}",
    "{{ $h.ports | lab.look }}",
    "{{ ($h | lab.same).name }}",
    "{{ 'constant' | lab.look }}",
)
# `std::template` allows these only on what it finds in the scope.
_ON_OPTIONALS = (
    "{{ $h.settings.limits.soft if $h.settings.limits is defined }}",
    "{{ $h.uplink is defined }}",
    "{% if $h.uplink is defined %}{{ $h.uplink.name }}{% endif %}",
)
_STRUCTURES = (
    "$body",
    "{% macro show(host) %}$body{% endmacro %}{{ show(host) }}",
    "{% macro wrap() %}[{{ caller() }}]{% endmacro %}{% call wrap() %}$body{% endcall %}",
    "{% set text %}$body{% endset %}{{ text | length }} {{ text }}",
    "{% filter upper %}$body{% endfilter %}",
    "{% with host = host.site.hosts[0] %}$body{% endwith %}",
    "{% set ns = namespace(n=0) %}{% for _ in 'ab' %}{% set ns.n = ns.n + 1 %}$body{% endfor %}",
)
# Only `std::template` can find another template.
_INCLUSIONS = (
    ("$body", "{% include '$other' %}"),
    (
        "{% macro show() %}$body{% endmacro %}",
        "{% from '$other' import show with context %}{{ show() }}",
    ),
    ("<{% block b %}{% endblock %}>", "{% extends '$other' %}{% block b %}$body{% endblock %}"),
)
_FILTERS = (
    "{'h0': 'first', 'word': 'known'}.get",
    "str.upper",
    "'-'.join",
    "len",
    "list",
    "functools.partial(operator.add, '>')",
    "operator.itemgetter(0)",
    "functools.cache(lambda text: text * 2)",
    "mock.Mock(return_value='mocked', spec=[])",
    "lambda text, numbers=itertools.count(): next(numbers)",
    "lambda text: f'{text} {next(numbers$n)}'",
    "jinja2.pass_context(lambda context, text: context['host'].rank)",
    "jinja2.pass_environment(lambda environment, text: environment.trim_blocks)",
    "jinja2.pass_eval_context(lambda context, text: context.autoescape)",
)
_SETTINGS = (
    "trim_blocks=True",
    "autoescape=True",
    "optimized=False",
    "keep_trailing_newline=True",
    "undefined=jinja2.ChainableUndefined",
    "finalize=lambda value: '-' if value is None else value",
    "extensions=['jinja2.ext.do']",
)


def template(part):
    route = part.pick("scope", "scope", "scope", "arguments", "files")
    reads = _ON_HOST if route == "arguments" else _ON_HOST + _ON_OPTIONALS
    is_walk = part.chance(0.5)
    body = _reads(part, reads, "each" if is_walk else "host")
    if is_walk:
        body = "{% for each in site.hosts %}" + body + ";{% endfor %}"
    if route != "files" and part.chance(0.25):
        other, text = part.pick(*_INCLUSIONS)
        path = part.template(text, body=body, other=part.template(other, body=body))
    else:
        path = part.template(part.pick(*_STRUCTURES), body=body)
    if route == "files":
        call = part.jinja(path, "host=host, site=site")
    else:
        call = f'std::template("{path}"{", host=host, site=site" if route == "arguments" else ""})'
    part.for_hosts(part.report(call))
    if is_walk:
        path = part.template(_reads(part, _ON_HOST + _ON_OPTIONALS, "host"))
        part.for_hosts(part.report(f'std::template("{path}")'))


def _reads(part, reads, host):
    return " ".join(part.fill(read, h=host) for read in part.some(reads, 1, 3))


def own_environment(part):
    """Several environments compile one text, each with its own filter and settings."""
    part.python("numbers$n = itertools.count()")
    uses = ("{{ host.name | odd }}", "{{ 'word' | odd }}", "{{ ['a', 'b'] | map('odd') | list }}")
    reads = ("{{ host.note }}<", "{{ host.ports | length }}", "{{ host.absent }}", "{{ 1 is odd }}")
    text = " ".join([*part.some(uses, 1, 2), *part.some(reads, 0, 2)])
    for _ in range(part.pick(1, 2, 3)):
        name = part.plugin(
            "host: 'lab::Host'",
            """
            environment = jinja2.Environment($settings)
            environment.$table["odd"] = $function
            return attempt(lambda: environment.from_string($text).render(host=host))
            """,
            settings=", ".join(part.some(_SETTINGS, 0, 2)),
            table=part.pick(*["filters"] * 6, "tests"),
            function=part.fill(part.pick(*_FILTERS)),
            text=repr(text),
        )
        part.for_hosts(part.report(f"lab::{name}(host)"))

"""A generated project, as a list of parts that each add text to some of its files."""

import collections
import configparser
import re
import textwrap
from typing import NamedTuple

_PLACEHOLDER = re.compile(r"\$(?:([a-z_]+)|\{([a-z_]+)\})")


def fill(text, /, **values):
    """Replaces `$name` and `${name}`. A value of several lines keeps its placeholder's indent."""

    def fill_line(line):
        indent = line[: len(line) - len(line.lstrip())]
        return _PLACEHOLDER.sub(
            lambda found: str(values[found[1] or found[2]]).replace("\n", f"\n{indent}"), line
        )

    return "\n".join(map(fill_line, textwrap.dedent(text).strip("\n").split("\n")))


class Part:
    """It needs no part but the first, so any other can be left out. `$n` is its number."""

    def __init__(self, kind, number, rng):
        self.kind = kind
        self.number = number
        self.rng = rng
        self.files = collections.defaultdict(str)
        self.modules = set()  # Installed Python modules, which are imported before the fork.
        self.settings = {}  # For the project's `.inmanta`, by section.
        self.needs_cold_start = False
        self._names = 0
        self._bindings = []

    def pick(self, *options):
        return self.rng.choice(options)

    def some(self, options, least, most):
        return self.rng.sample(list(options), self.rng.randint(least, most))

    def chance(self, probability):
        return self.rng.random() < probability

    def name(self, stem):
        """Gives a name that the program does not have yet."""
        self._names += 1
        return f"{stem}{self.number}_{self._names}"

    def fill(self, text, /, **values):
        return fill(text, n=self.number, **values)

    def add(self, path, text, /, **values):
        self.files[path] += self.fill(text, **values) + "\n"

    def main(self, text, /, **values):
        self.add("main.cf", text, **values)

    def model(self, text, /, **values):
        self.add("libs/lab/model/_init.cf", text, **values)

    def python(self, text, /, **values):
        self.add("libs/lab/plugins/__init__.py", text, **values)
        self.files["libs/lab/plugins/__init__.py"] += "\n"

    def plugin(self, parameters, body, result="str", options="", **values):
        """Defines a plugin, and gives its name in the module `lab`."""
        name = self.name("plugin")
        head = f"@plugin{options}\ndef {name}({parameters}) -> {result}:"
        self.python(f"{head}\n    $body", body=self.fill(body, **values))
        return name

    def template(self, text, /, **values):
        """Writes a template, and gives the path by which `std::template` finds it."""
        name = f"{self.name('template')}.j2"
        self.add(f"templates/{name}", text, **values)
        return f"/{name}"

    def jinja(self, path, arguments):
        """Gives a call that renders the template with the module `files`."""
        self.modules.add("inmanta_plugins.files")
        alias = self.name("files")
        self.main(f"import files as {alias}")
        return f'{alias}::jinja("template://{path}", {arguments})'

    def bind(self, expression):
        """Gives a variable with this value, which the next `block` assigns."""
        name = self.name("bound")
        self._bindings.append(f"{name} = {expression}")
        return name

    def block(self, *statements):
        bindings, self._bindings = self._bindings, []
        return "\n".join([*bindings, *statements])

    def for_hosts(self, *statements):
        """Runs the statements in a scope that has `host`, for one host or for each."""
        scope = self.pick(
            "for host in hosts:\n    $body\nend",
            "for host in site.hosts:\n    $body\nend",
            'for host in [lab::Host[name="h1"]]:\n    $body\nend',
            """
            implementation $name for lab::Host:
                host = self
                $body
            end
            implement lab::Host using $name
            """,
        )
        self.main(scope, body=self.block(*statements), name=self.name("refine"))

    def report(self, expression):
        """Gives a statement that prints the value or exports it, for a scope that has `host`."""
        label = self.name("result")
        if self.chance(0.7):
            return f'std::print(["{label}", host.name, {expression}])'
        return f'lab::Record(name=f"{label} {{host.name}}", content={{"value": {expression}}})'


class Program(NamedTuple):
    parts: list[Part]

    @property
    def modules(self):
        return tuple(sorted(set().union(*(part.modules for part in self.parts))))

    @property
    def needs_cold_start(self):
        return any(part.needs_cold_start for part in self.parts)

    def without(self, part):
        return Program([other for other in self.parts if other is not part])

    def write(self, folder):
        for path in {path for part in self.parts for path in part.files}:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            text = "".join(part.files.get(path, "") for part in self.parts)
            # floe reads other text as it is written, and inmanta-core does not.
            (folder / path).write_text(text, encoding="ascii")
        settings = configparser.ConfigParser()
        for part in self.parts:
            settings.read_dict(part.settings)
        with (folder / ".inmanta").open("w") as file:
            settings.write(file)

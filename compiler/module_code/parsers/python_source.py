"""Describes a file of a module's Python from its syntax tree, as `python_file.h` holds it.

Each `check` waits for the imports, so there are only the cheapest.
"""

from __future__ import annotations

import ast
import codecs
import re
import sys
from collections.abc import Callable, Iterator

# None is any type. The others start with "model", "import", "list", "dict", "one_of", "reference".
Annotation = list[object] | None
Name = tuple[str, int, int]  # With its line and column.
Function = ast.FunctionDef | ast.AsyncFunctionDef

MODULES = "inmanta_plugins."
PLUGIN = "inmanta.plugins.plugin"
REGISTRARS = {PLUGIN, "inmanta.plugins.PluginMeta"}
CONTEXT = "inmanta.plugins.Context"
REFERENCE = "inmanta.references.Reference"
PRIMITIVES = {
    "builtins.str": "string",
    "builtins.int": "int",
    "builtins.float": "float",
    "builtins.bool": "bool",
    "numbers.Number": "number",
}
LISTS = {"builtins.list", "typing.List", "typing.Sequence", "collections.abc.Sequence"}
DICTS = {"builtins.dict", "typing.Dict", "typing.Mapping", "collections.abc.Mapping"}
# What matters here of all that `from MODULE import *` gives.
STARRED = {
    "inmanta.plugins": ("plugin", "deprecated", "Context", "ModelType", "Plugin", "PluginMeta"),
    "inmanta.resources": ("resource", "Resource", "PurgeableResource", "ManagedResource"),
    "typing": ("Annotated", "Dict", "List", "Mapping", "Optional", "Sequence", "Union"),
}
# With one of these, a resource class decides for itself where a field comes from.
EXPORT_HOOKS = {"map_field", "create_from_model", "object_to_id", "__init_subclass__"}


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def argument_of(call: ast.Call, position: int, keyword: str) -> ast.expr | None:
    named = (each.value for each in call.keywords if each.arg == keyword)
    return call.args[position] if position < len(call.args) else next(named, None)


def callee_of(decorator: ast.expr) -> ast.expr:
    return decorator.func if isinstance(decorator, ast.Call) else decorator


def assignment_of(node: ast.AST) -> tuple[str, ast.expr] | None:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            return name, value
    return None


def names_module(node: ast.AST) -> bool:
    match node:
        case ast.Name("__name__") | ast.Call(ast.Name("globals")):
            return True
    return False


def nodes_of_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """In text order, without what is in a function or a class."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda):
            yield from nodes_of_scope(node)


class Lines:
    """Finds the places that the syntax tree does not keep."""

    def __init__(self, content: bytes) -> None:
        self._lines = content.removeprefix(codecs.BOM_UTF8).splitlines()

    def matches(self, node: ast.expr | ast.stmt, pattern: str) -> Iterator[tuple[int, int, str]]:
        """The line and column of each match's last group, and the whole match."""
        compiled = re.compile(pattern.encode())
        for number in range(node.lineno, (node.end_lineno or node.lineno) + 1):
            line = self._lines[number - 1]
            start = node.col_offset if number == node.lineno else 0
            end = node.end_col_offset if number == node.end_lineno else None
            for match in compiled.finditer(line, start, end or len(line)):
                yield number, match.start(compiled.groups), match[0].decode()

    def locate(self, node: ast.expr | ast.stmt, text: str) -> Name:
        """Its first place in the node, or else the start of the node."""
        wanted = text.encode(errors="replace")
        start = node.col_offset + (len("def ") if isinstance(node, Function | ast.ClassDef) else 0)
        column = self._lines[node.lineno - 1].find(wanted, start)
        return text, node.lineno, column if column >= 0 else node.col_offset


class Globals:
    """What the names at the top level of a file mean."""

    def __init__(self, top_level: list[ast.AST], imports: list[ast.AST], name: str) -> None:
        self._module = name.removesuffix(".__init__")
        self._package = name.split(".")[:-1]
        # A dotted name, a value or a definition. None if it depends on what runs.
        self.meanings: dict[str, str | ast.AST | None] = {}
        # What an old inmanta-core lacks is often replaced in a handler, which never runs here.
        handlers = (node for node in top_level if isinstance(node, ast.ExceptHandler))
        fallbacks = {node for handler in handlers for node in nodes_of_scope(handler)}
        targets: set[ast.AST] = set()
        for node in top_level:
            for bound, meaning in () if node in targets else self._bindings(node):
                is_rival = self.meanings.setdefault(bound, meaning) != meaning
                if is_rival and node not in fallbacks:
                    self.meanings[bound] = None
            if isinstance(node, ast.stmt):
                targets = set(self._plain_targets(node))
        for node in imports:  # Also those in functions.
            for bound, meaning in self._bindings(node):
                self.meanings.setdefault(bound, meaning)

    @staticmethod
    def _plain_targets(node: ast.stmt) -> list[ast.expr]:
        if isinstance(node, ast.AnnAssign):
            return [node.target]
        if isinstance(node, ast.Assign) and assignment_of(node):
            return node.targets
        return [vars(node)["name"]] if type(node).__name__ == "TypeAlias" else []

    def _bindings(self, node: ast.AST) -> Iterator[tuple[str, str | ast.AST | None]]:
        if isinstance(node, ast.Import):
            for alias in node.names:
                root = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (root, root)
        elif isinstance(node, ast.ImportFrom):
            parts = self._package[: len(self._package) + 1 - node.level] if node.level else []
            source = ".".join([*parts, node.module] if node.module else parts)
            for alias in node.names:
                for name in STARRED.get(source, ()) if alias.name == "*" else [alias.name]:
                    yield alias.asname or name, f"{source}.{name}"
        elif isinstance(node, Function | ast.ClassDef):
            yield node.name, node
        elif type(node).__name__ == "TypeAlias":  # Python 3.11 has no such class.
            yield vars(node)["name"].id, node
        elif assignment := assignment_of(node):
            yield assignment
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, None

    def dotted(self, node: ast.AST, depth: int = 0) -> str:
        """Such as `typing.Optional`. It starts with a dot, or is empty, if it is not known."""
        if isinstance(node, ast.Attribute):
            return f"{self.dotted(node.value, depth)}.{node.attr}"
        if not isinstance(node, ast.Name) or depth > len(self.meanings):
            return ""
        meaning = self.meanings.get(node.id, f"builtins.{node.id}")
        if isinstance(meaning, ast.Name | ast.Attribute):
            return self.dotted(meaning, depth + 1)
        if isinstance(meaning, ast.AST):
            return f"{self._module}.{node.id}"
        return meaning or f".{node.id}"

    def is_dataclass(self, node: ast.ClassDef) -> bool:
        return any(self.dotted(callee_of(d)).endswith(".dataclass") for d in node.decorator_list)

    def outermost_annotation(self, node: ast.expr | None) -> Annotation:
        """A string is a type of the model only if it is the whole annotation."""
        if node is None:
            return None
        if self.meanings.get("annotations") == "__future__.annotations":
            return ["model", ast.unparse(node)]
        meaning = self.meanings.get(node.id) if isinstance(node, ast.Name) else node
        text = text_of(meaning) if isinstance(meaning, ast.AST) else None
        return ["model", text] if text else self._annotation(node)

    def annotation_named(self, name: str) -> Annotation:
        meaning = self.meanings[name]
        if isinstance(meaning, str):
            return self._annotation_of_dotted(meaning)
        if isinstance(meaning, ast.ClassDef):
            if self.is_dataclass(meaning):
                path = f"{self._module.removeprefix(MODULES)}.{name}"
                return ["model", path.replace(".", "::")]
            bases = (base for base in meaning.bases if isinstance(base, ast.Subscript))
            base = next((each for each in bases if self.dotted(each.value) == REFERENCE), None)
            return self._annotation(base)
        if type(meaning).__name__ == "TypeAlias":
            return self._annotation(vars(meaning)["value"])
        return self._annotation(meaning)

    def _annotation(self, node: ast.AST | None) -> Annotation:
        match node:
            case ast.Constant(None):
                return ["model", "null"]
            case ast.Name() | ast.Attribute():
                return self._annotation_of_dotted(self.dotted(node))
            case ast.BinOp(left, ast.BitOr(), right):
                return ["one_of", self._annotation(left), self._annotation(right)]
            case ast.Subscript(generic, ast.Tuple(arguments)) if arguments:
                return self._generic_annotation(self.dotted(generic), arguments)
            case ast.Subscript(generic, argument):
                return self._generic_annotation(self.dotted(generic), [argument])
        return None

    @staticmethod
    def _annotation_of_dotted(name: str) -> Annotation:
        if name in PRIMITIVES:
            return ["model", PRIMITIVES[name]]
        if name in LISTS or name in DICTS:
            return ["list" if name in LISTS else "dict", None]
        if name == REFERENCE:
            return ["reference", None]
        if name.startswith(MODULES):
            return ["import", name]
        root = name.partition(".")[0]
        is_standard = root in sys.stdlib_module_names and root != "builtins"  # Or it has a star.
        return ["import", CONTEXT] if name.endswith(".Context") and not is_standard else None

    def _generic_annotation(self, generic: str, arguments: list[ast.expr]) -> Annotation:
        if generic == "typing.Annotated":
            return self._annotated(arguments[0], arguments[1:])
        parts = [self._annotation(argument) for argument in arguments]
        if generic in LISTS or generic == REFERENCE:
            return ["list" if generic in LISTS else "reference", parts[0]]
        if generic in DICTS:
            return ["dict", parts[1] if len(parts) == 2 else None]
        if generic == "typing.Optional":
            return ["one_of", parts[0], ["model", "null"]]
        return ["one_of", *parts] if generic == "typing.Union" else None

    def _annotated(self, base: ast.expr, metadata: list[ast.expr]) -> Annotation:
        for item in reversed(metadata):
            match item:
                case ast.Constant():
                    continue
                case ast.Subscript(marker, name) | ast.Call(marker, [name]):
                    if self.dotted(marker) == "inmanta.plugins.ModelType" and text_of(name):
                        return ["model", text_of(name)]
            return None  # It may be a ModelType by another name.
        return self._annotation(base)


class PythonFile:
    def __init__(self, tree: ast.Module, content: bytes, name: str) -> None:
        self._nodes = list(ast.walk(tree))
        self._unconditional = set(tree.body)
        self._top_level = list(nodes_of_scope(tree))
        imports = [node for node in self._nodes if type(node) in (ast.Import, ast.ImportFrom)]
        self._globals = Globals(self._top_level, imports, name)
        self._package = ".".join(name.split(".")[:2]) + "."  # That of its module.
        self._lines = Lines(content)
        self._plugins: dict[str, object] = {}
        self._conditional: list[str] = []  # The plugins under an `if` or a `try`.
        self._decorators: set[ast.AST] = set()  # Those of the plugins that have a plain name.

    def describe(self) -> dict[str, object]:
        top_level = set(self._top_level)
        for node in self._nodes:
            if isinstance(node, Function):
                self._add_plugins(node, node in top_level)
        may_make_plugins = self._registers_otherwise() or self._lets_others_register()
        if may_make_plugins:  # One of those may stand in for a definition that does not run.
            self._plugins |= dict.fromkeys(self._conditional)
        meanings = self._globals.meanings
        types = {name: self._globals.annotation_named(name) for name in meanings}
        classes = (node for node in meanings.values() if isinstance(node, ast.ClassDef))
        return {
            "plugins": self._plugins,
            "may_make_plugins": may_make_plugins,
            "types": {name: annotation for name, annotation in types.items() if annotation},
            "classes": {node.name: self._describe_class(node) for node in classes},
        }

    def _add_plugins(self, function: Function, is_top_level: bool) -> None:
        for decorator in function.decorator_list:
            if self._globals.dotted(callee_of(decorator)) != PLUGIN:
                continue
            given = (
                argument_of(decorator, 0, "function") if isinstance(decorator, ast.Call) else None
            )
            name = text_of(given) if given else function.name
            if name is None:
                continue
            self._decorators.add(callee_of(decorator))
            # What is under `@plugin` may give it another function, or another name.
            is_innermost = decorator is function.decorator_list[-1]
            is_plain = is_top_level and is_innermost and name not in self._plugins
            self._plugins[name] = self._signature(function) if is_plain else None
            self._conditional += [] if function in self._unconditional else [name]

    def _signature(self, function: Function) -> dict[str, object]:
        def parameter(node: ast.arg, default: ast.expr | None = None) -> list[object]:
            annotation = self._globals.outermost_annotation(node.annotation)
            return [node.arg, annotation, default and ast.unparse(default)]

        arguments = function.args
        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        return {
            "positional": list(map(parameter, positional, defaults)),
            "keyword_only": list(map(parameter, arguments.kwonlyargs, arguments.kw_defaults)),
            "more_positional": arguments.vararg and parameter(arguments.vararg),
            "more_keywords": arguments.kwarg and parameter(arguments.kwarg),
            "result": self._globals.outermost_annotation(function.returns),
            "docstring": ast.get_docstring(function, clean=False) or "",
            "name": self._lines.locate(function, function.name),
        }

    def _registers_otherwise(self) -> bool:
        """Whether it uses `plugin` as anything but the decorator of a plugin with a plain name."""
        bases = (base for node in self._nodes if type(node) is ast.ClassDef for base in node.bases)
        if "inmanta.plugins.Plugin" in map(self._globals.dotted, bases):
            return True
        words = {name.rpartition(".")[2] for name in REGISTRARS}
        words |= {name for name, meant in self._globals.meanings.items() if meant in REGISTRARS}
        return any(
            (node.id if isinstance(node, ast.Name) else node.attr) in words
            and node not in self._decorators
            and self._globals.dotted(node) in REGISTRARS
            for node in self._nodes
            if type(node) is ast.Name or type(node) is ast.Attribute
        )

    def _lets_others_register(self) -> bool:
        """Whether importing it runs code from elsewhere that may make plugins for it."""
        for node in self._top_level:
            takers: list[ast.expr] = []
            if isinstance(node, Function):
                takers = [callee_of(decorator) for decorator in node.decorator_list]
            elif isinstance(node, ast.Call):
                callee = self._globals.dotted(node.func)
                is_foreign = callee.startswith(MODULES) and not callee.startswith(self._package)
                if is_foreign or callee == "builtins.exec":
                    return True
                takers = [node.func] if self._is_given(node, self._is_function) else []
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                # A call whose result is kept only wants the module's name, as for a logger.
                takers = [node.value.func] if self._is_given(node.value, names_module) else []
            if not all(map(self._is_known_library, takers)):
                return True
        return False

    @staticmethod
    def _is_given(call: ast.Call, is_sought: Callable[[ast.AST], bool]) -> bool:
        arguments: list[ast.AST] = [*call.args, *call.keywords]
        parts = {part for argument in arguments for part in ast.walk(argument)}
        called = {part.func for part in parts if isinstance(part, ast.Call)}
        return any(map(is_sought, parts - called))

    def _is_function(self, node: ast.AST) -> bool:
        meaning = self._globals.meanings.get(node.id) if isinstance(node, ast.Name) else None
        return isinstance(meaning, Function)

    def _is_known_library(self, node: ast.expr) -> bool:
        root, _, rest = self._globals.dotted(node).partition(".")
        if root == "builtins":  # Or it has come with a star.
            return hasattr(sys.modules[root], rest)
        return root == "inmanta" or root in sys.stdlib_module_names

    def _describe_class(self, node: ast.ClassDef) -> dict[str, object]:
        fields: list[Name] = []
        computed: list[str] = []
        calls = (each for each in node.decorator_list if isinstance(each, ast.Call))
        resources = [
            c for c in calls if self._globals.dotted(c.func) == "inmanta.resources.resource"
        ]
        is_opaque = bool(node.keywords) or len(resources) != len(node.decorator_list)
        for member in nodes_of_scope(node):
            name, value = assignment_of(member) or ("", None)
            name = member.name if isinstance(member, Function) else name
            if name.startswith("get_"):
                computed.append(name.removeprefix("get_"))
            elif name == "fields" and isinstance(value, ast.Tuple | ast.List):
                fields = [self._literal(item) for item in value.elts if text_of(item)]
            elif name == "map" and isinstance(value, ast.Dict) and all(map(text_of, value.keys)):
                computed += filter(None, map(text_of, value.keys))
            elif name == "map" or name in EXPORT_HOOKS:
                is_opaque = True
        keywords = list(enumerate(("name", "id_attribute", "agent")))
        return {
            "bases": [
                self._globals.dotted(base.value if isinstance(base, ast.Subscript) else base)
                for base in node.bases
            ],
            "fields": fields,
            "computed_fields": computed,
            "may_compute_any": is_opaque,
            "resources": [
                [self._literal(argument_of(call, *keyword)) for keyword in keywords]
                for call in resources
            ],
        }

    def _literal(self, node: ast.expr | None) -> Name:
        text = text_of(node)
        return self._lines.locate(node, text) if node and text else ("", 0, 0)


def read_python(content: bytes, name: str, oldest_judge: str) -> dict[str, object] | None:
    """`name` ends in `.__init__` for a package. An old Python may not know the file's syntax."""
    try:
        tree = ast.parse(content)
        # The grammar allows some errors, such as a `return` outside a function.
        compile(tree, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if sys.version_info < (3, int(oldest_judge)) or not isinstance(error, SyntaxError):
            return None
        before = (error.text or "")[: max((error.offset or 1) - 1, 0)]
        place = error.lineno or 1, len(before.encode(errors="replace"))
        return {"syntax_error": (error.msg, *place)}
    return PythonFile(tree, content, name).describe()


def find_mentions(content: bytes, name: str) -> list[tuple[str, Name]]:
    """Each has its kind, and the full name for its text. The file has been parsed before."""
    tree, lines = ast.parse(content), Lines(content)
    mentions: list[tuple[str, Name]] = []
    nodes = list(ast.walk(tree))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    word_lists = {n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr == "split"}
    probes = {
        part
        for node in nodes
        if isinstance(node, ast.Call)
        and len(node.args) > 1
        and ast.unparse(node.func).endswith(("getattr", "hasattr"))
        for part in ast.walk(node.args[1])
    }
    # As in `"{port.name}".format(...)`, or in a template that the code holds.
    field = re.compile(rf"\{{[^{{}}]*\.{re.escape(name)}\b")
    for node in nodes:
        if isinstance(node, ast.MatchClass) and name in node.kwd_attrs:
            mentions.append(("attribute", (name, node.lineno, node.col_offset)))
        elif isinstance(node, ast.Attribute) and node.attr == name:
            column = (node.end_col_offset or 0) - len(name)
            mentions.append(("attribute", (name, node.end_lineno or 0, column)))
        elif isinstance(node, ast.keyword) and node.arg == name:
            mentions.append(("declared", (name, node.lineno, node.col_offset)))
        elif isinstance(node, ast.FunctionDef) and node.name == f"get_{name}":
            _, line, column = lines.locate(node, node.name)
            mentions.append(("declared", (name, line, column + len("get_"))))
        elif isinstance(node, ast.ClassDef) and "dataclass" in str(
            list(map(ast.unparse, node.decorator_list))
        ):
            fields = [member.target for member in node.body if isinstance(member, ast.AnnAssign)]
            places: list[ast.expr | ast.stmt] = [f for f in fields if ast.unparse(f) == name]
            places += [node] if node.name == name else []
            mentions += [("declared", lines.locate(place, name)) for place in places]
        elif isinstance(node, ast.Constant) and node not in docstrings:
            text = text_of(node) or ""
            pattern = rf"\b(?:\w+::)*({re.escape(name)})\b(?!::)"
            for line, column, whole in lines.matches(node, pattern) if name in text else ():
                if whole != name:
                    mentions.append(("qualified", (whole, line, column)))
                elif node in probes and text == name:
                    mentions.append(("probe", (name, line, column)))
                elif node in word_lists or re.fullmatch(r"[\w.\[\]?]+", text) or field.search(text):
                    mentions.append(("string", (name, line, column)))
    return sorted(mentions, key=lambda mention: mention[1][1:])

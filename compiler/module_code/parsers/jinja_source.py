"""Describes what a template does with names, as `template_file.h` holds it. Nothing is rendered."""

from __future__ import annotations

import bisect
import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jinja2 import environment, exceptions, lexer, nodes, parser

ENVIRONMENT = environment.Environment()  # With the syntax of the one in `std::template`.

# These do not fail on what is undefined, so a template may ask with them whether it is.
PROBING_TESTS = {"defined", "undefined", "string", "number", "mapping", "sequence", "boolean"}
KEEP_ITEMS = {"list", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique"}
KEEP_ITEMS |= {"std.key_sort"}
PICK_ITEM = {"first", "last", "max", "min", "random"}
ATTRIBUTE_FIRST = {"groupby", "rejectattr", "selectattr", "std.key_sort", "sum"}


class Imported(NamedTuple):
    file: str  # Empty for this template.
    macro: str = ""  # Empty for the whole file.
    with_context: bool = False


# By name: the step that gave the value, or None if it is not followed.
Scope = dict[str, int | Imported | None]


def parse(source: str) -> Any:
    """Each node's `lineno` is an offset in the source, since Jinja keeps no columns."""

    def tokens() -> Iterator[tuple[int, str, str]]:
        end = 0
        for _, kind, text in ENVIRONMENT.lex(source):
            start = source.find(text, end)  # The lexer leaves out only white space.
            end = start + len(text)
            yield start, kind, text

    reader = parser.Parser(ENVIRONMENT, "")
    reader.stream = lexer.TokenStream(ENVIRONMENT.lexer.wrap(tokens()), None, None)
    return reader.parse()


def text_of(node: Any) -> str:
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else ""


def imported_names(node: Any) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with its macro."""
    if isinstance(node, nodes.Import):
        yield node.target, ""
    for name in getattr(node, "names", ()):
        yield (name, name) if isinstance(name, str) else name[::-1]


class Template:
    def __init__(self, source: str) -> None:
        self.source = source
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", source))]
        self._tree = parse(source)
        self.macros: dict[str, object] = {}
        # A macro or a block may run after any assignment.
        names = self._tree.find_all(nodes.Name)
        self.bound_anywhere: Scope = {name.name: None for name in names if name.ctx != "load"}
        for node in self._tree.find_all((nodes.Import, nodes.FromImport)):
            self.bound_anywhere |= {name: None for name, _ in imported_names(node)}
        for node in self._tree.find_all(nodes.Macro):
            self.bound_anywhere[node.name] = Imported("", node.name)

    def describe(self) -> dict[str, object]:
        body = Body(self)
        body.run(self._tree.body, {"self": None})
        return {
            "steps": body.finish(),
            "macros": self.macros,
            "parents": [text_of(node.template) for node in self._tree.find_all(nodes.Extends)],
            "bound_names": list(self.bound_anywhere),
        }

    def locate(self, text: str, offset: int) -> tuple[str, int, int]:
        offset = max(self.source.find(text, offset), offset)
        line = bisect.bisect_right(self._line_starts, offset)
        return text, line, len(self.source[self._line_starts[line - 1] : offset].encode())


class Body:
    """The steps of a template or of one macro."""

    def __init__(self, template: Template) -> None:
        self._template = template
        self._steps: list[dict[str, Any]] = []
        self._paths: list[int] = []  # By step. Steps that read the same have the same number.
        self._path_numbers: dict[tuple[str, str, int | None], int] = {}
        self._probed: list[int] = []  # The steps that were tested for being defined.
        self._guards: list[int] = []

    def finish(self) -> list[dict[str, Any]]:
        """What the body probes anywhere may be undefined."""
        probed = {self._paths[step] for step in self._probed}
        for step in self._steps:
            if step["kind"] == "use" and self._paths[step["operand"]] in probed:
                step["operand"] = None
        return self._steps

    def _add(
        self, kind: str, name: str = "", offset: int = 0, operand: int | None = None, **more: object
    ) -> int:
        path = kind, name, None if operand is None else self._paths[operand]
        self._paths.append(self._path_numbers.setdefault(path, len(self._path_numbers)))
        place = self._template.locate(name, offset)
        guards = self._guards.copy()
        self._steps.append(
            {"kind": kind, "name": place, "operand": operand, "guards": guards, **more}
        )
        return len(self._steps) - 1

    def _require(self, step: int | None) -> int | None:
        if step is not None:
            self._add("use", operand=step)
        return step

    def _probe(self, step: int | None) -> None:
        self._probed += [] if step is None else [step]

    @contextlib.contextmanager
    def _under(self, condition: Any, scope: Scope) -> Iterator[None]:
        known, outer = len(self._probed), self._guards
        if condition is not None:
            self._use(condition, scope)
        self._guards = outer + self._probed[known:]
        yield
        self._guards = outer

    def run(self, statements: Iterable[Any], scope: Scope) -> None:
        for node in statements:
            self._run(node, scope)

    def _run(self, node: Any, scope: Scope) -> None:
        match node:
            case nodes.If():
                self._run_if(node, scope)
            case nodes.For():
                items = self._use(node.iter, scope)
                inner: Scope = scope | {"loop": None}
                item = None if node.recursive else self._add("item", operand=items)
                self._bind(node.target, item, inner)
                with self._under(node.test, inner):
                    self.run(node.body, inner)
                self.run(node.else_, dict(scope))
            case nodes.Assign():
                self._bind(node.target, self._evaluate(node.node, scope), scope)
            case nodes.AssignBlock():
                self.run([*node.body, *filter(None, [node.filter])], dict(scope))
                self._bind(node.target, None, scope)
            case nodes.With():
                inner = dict(scope)
                for target, value in zip(node.targets, node.values, strict=True):
                    self._bind(target, self._evaluate(value, scope), inner)
                self.run(node.body, inner)
            case nodes.Macro():
                self._define(node, scope)
            case nodes.CallBlock():
                self._use(node.call, scope)
                self.run(node.body, scope | {argument.name: None for argument in node.args})
            case nodes.Block():
                self.run(node.body, self._scope_of_later_code(scope) | {"super": None})
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self._load(node, scope)
            case nodes.Expr():
                self._use(node, scope)
            case _:
                self.run(node.iter_child_nodes(), dict(scope))

    def _run_if(self, node: Any, scope: Scope) -> None:
        branches = []
        with contextlib.ExitStack() as conditions:
            for branch in [node, *node.elif_]:
                conditions.enter_context(self._under(branch.test, scope))
                branches.append(dict(scope))
                self.run(branch.body, branches[-1])
            branches.append(dict(scope))
            self.run(node.else_, branches[-1])
        for inner in branches:
            scope |= {name: None for name, _ in inner.items() - scope.items()}

    @staticmethod
    def _bind(target: Any, value: int | None, scope: Scope) -> None:
        if isinstance(target, nodes.Name):
            scope[target.name] = value
        scope |= {name.name: None for name in target.find_all(nodes.Name)}

    def _scope_of_later_code(self, scope: Scope) -> Scope:
        kept = {name: v if isinstance(v, Imported) else None for name, v in scope.items()}
        return self._template.bound_anywhere | kept

    def _define(self, macro: Any, scope: Scope) -> None:
        scope[macro.name] = Imported("", macro.name)
        body = Body(self._template)
        inner = self._scope_of_later_code(scope) | dict.fromkeys(("caller", "kwargs", "varargs"))
        inner |= {each.name: body._add("parameter", each.name, each.lineno) for each in macro.args}
        body.run([*macro.defaults, *macro.body], inner)
        parameters = [each.name for each in macro.args]
        self._template.macros[macro.name] = {"parameters": parameters, "steps": body.finish()}

    def _load(self, node: Any, scope: Scope) -> None:
        self._use(node.template, scope)
        file = "" if getattr(node, "ignore_missing", False) else text_of(node.template)
        kind = "import"
        if isinstance(node, nodes.Extends):
            kind, scope = "extend", self._scope_of_later_code(scope)
        elif isinstance(node, nodes.Include) and node.with_context:
            kind = "include"
        bindings = [(name, v if isinstance(v, int) else None) for name, v in scope.items()]
        self._add(kind, file, node.template.lineno, bindings=bindings)
        for name, macro in imported_names(node):
            scope[name] = Imported(file, macro, node.with_context) if file else None

    def _use(self, node: Any, scope: Scope) -> int | None:
        return self._require(self._evaluate(node, scope))

    def _use_all(self, children: Iterable[Any], scope: Scope) -> None:
        for child in children:
            self._use(child, scope)

    def _evaluate(self, node: Any, scope: Scope) -> int | None:
        match node:
            case nodes.Name() if node.name in scope:
                value = scope[node.name]
                return value if isinstance(value, int) else None
            case nodes.Name():
                kind = "global" if node.name in ENVIRONMENT.globals else "variable"
                return self._add(kind, node.name, node.lineno)
            case nodes.Getattr():
                return self._add("attribute", node.attr, node.lineno, self._use(node.node, scope))
            case nodes.Getitem():
                return self._subscript(self._use(node.node, scope), node.arg, scope)
            case nodes.Filter():
                return self._filter(node, scope)
            case nodes.Call():
                self._call(node, scope)
            case nodes.Test() if node.name in PROBING_TESTS:
                self._probe(self._evaluate(node.node, scope))
            case nodes.And() | nodes.Or():
                with self._under(node.left, scope):
                    self._use(node.right, scope)
            case nodes.CondExpr():
                with self._under(node.test, scope):
                    self._use_all(node.iter_child_nodes(exclude=("test",)), scope)
            case _:
                self._use_all(node.iter_child_nodes(), scope)
        return None

    def _subscript(self, whole: int | None, key: Any, scope: Scope) -> int | None:
        if text_of(key):
            return self._add("attribute", text_of(key), key.lineno, whole)
        self._use(key, scope)
        if isinstance(key, nodes.Const):
            return self._add("item", operand=whole)
        return whole if isinstance(key, nodes.Slice) else None

    def _filter(self, node: Any, scope: Scope) -> int | None:
        operand = None if node.node is None else self._evaluate(node.node, scope)
        if node.name in ("default", "d"):
            self._probe(operand)
            for argument in node.args:  # It too may be undefined, as long as it is not needed.
                self._evaluate(argument, scope)
            return None
        self._require(operand)
        self._use_all(node.iter_child_nodes(exclude=("node",)), scope)
        if node.name not in ENVIRONMENT.filters:
            result = self._add("filter", node.name, node.lineno)
            if node.name not in KEEP_ITEMS:
                return result
        self._read_attribute_of_items(node, operand)
        if node.name in PICK_ITEM:
            return self._add("item", operand=operand)
        return operand if node.name in KEEP_ITEMS else None

    def _read_attribute_of_items(self, node: Any, items: int | None) -> None:
        """As in `ports | sort(attribute="peer.name,speed")`."""
        keywords = {keyword.key: keyword.value for keyword in node.kwargs}
        path: Any = node.args[0] if node.args and node.name in ATTRIBUTE_FIRST else None
        path = keywords.get("attribute", path)
        is_probe = "default" in keywords or any(text_of(a) in PROBING_TESTS for a in node.args[1:])
        for chain in re.finditer(r"[^,]+", text_of(path)):
            value = self._add("item", operand=items)
            for word in re.finditer(r"[^.]+", chain[0]):
                offset = path.lineno + chain.start() + word.start()
                value = self._add("attribute", word[0], offset, self._require(value))
            (self._probe if is_probe else self._require)(value)

    def _call(self, node: Any, scope: Scope) -> None:
        callee, member = node.node, ""
        if isinstance(callee, nodes.Getattr):  # A method is no attribute of the model.
            callee, member = callee.node, callee.attr
        target = scope.get(callee.name) if isinstance(callee, nodes.Name) else None
        if not isinstance(target, Imported):
            self._use_all([callee, *node.iter_child_nodes(exclude=("node",))], scope)
            return
        bindings = [("", self._evaluate(argument, scope)) for argument in node.args]
        bindings += [(each.key, self._evaluate(each.value, scope)) for each in node.kwargs]
        self._use_all(filter(None, [node.dyn_args, node.dyn_kwargs]), scope)
        name = target.macro or member
        origin = {"file": target.file, "with_context": target.with_context}
        self._add("macro", name, callee.lineno, None, bindings=bindings, **origin)


def read_template(content: bytes) -> dict[str, object]:
    source = re.sub(r"\r\n?", "\n", content.decode("utf-8-sig"))
    try:
        return Template(source).describe()
    except exceptions.TemplateSyntaxError:
        try:
            ENVIRONMENT.parse(source)  # This tells the line.
        except exceptions.TemplateSyntaxError as error:
            return {"syntax_error": (error.message, error.lineno, 0)}
        raise

"""Tells from a module's Python source whether it asks inmanta-core's project for folders only.

Most do no more with it than `Project.get().project_path` and `Project.get().modules[name]._path`.
Such code gets only text, so it cannot tell floe's project from inmanta-core's.
"""

import ast


def asks_only_for_folders(tree: ast.Module) -> bool:
    return _Uses(tree).are_of_folders()


class _Uses:
    def __init__(self, tree: ast.Module) -> None:
        self._parents = {
            child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)
        }

    def are_of_folders(self) -> bool:
        for node in self._parents:
            match node:
                case ast.Name(id="Project") | ast.Attribute(attr="Project"):
                    if not self._is_asked_for_folders(node):
                        return False
                case ast.alias(name="Project", asname=str()) | ast.Constant(value="Project"):
                    return False
                case ast.Name(id="eval" | "exec" | "globals" | "locals"):
                    return False
        return True

    def _is_asked_for_folders(self, kind: ast.AST) -> bool:
        project = self._result_of(kind, "get")
        match project and self._parents[project]:
            case ast.Attribute(attr="project_path", ctx=ast.Load()):
                return True
            case ast.Attribute(attr="modules", ctx=ast.Load()) as modules:
                match self._parents[modules]:
                    case ast.Assign(targets=[ast.Name() as variable]):
                        reads = self._reads_of(variable)
                        return reads is not None and all(map(self._gives_no_module, reads))
                return self._gives_no_module(modules)
        return False

    def _gives_no_module(self, modules: ast.AST) -> bool:
        match self._parents[modules]:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[table]):
                return table is modules
            case ast.Subscript(value=table) as module:
                return table is modules and self._is_asked_for_path(module)
        if items := self._result_of(modules, "items"):
            match self._parents[items]:
                case ast.For(target=ast.Tuple(elts=[_, ast.Name() as variable])):
                    reads = self._reads_of(variable)
                    return reads is not None and all(map(self._is_asked_for_path, reads))
        keys = self._result_of(modules, "keys")
        return keys is not None and self._gives_no_module(keys)

    def _is_asked_for_path(self, module: ast.AST) -> bool:
        match self._parents[module]:
            case ast.Attribute(attr="_path" | "path", ctx=ast.Load()):
                return True
        return False

    def _result_of(self, subject: ast.AST, method: str) -> ast.Call | None:
        """The call, if this is the subject of that method with no arguments."""
        match self._parents.get(self._parents[subject]):
            case ast.Call(func=ast.Attribute(value=value, attr=name), args=[], keywords=[]) as call:
                return call if value is subject and name == method else None
        return None

    def _reads_of(self, variable: ast.Name) -> list[ast.Name] | None:
        """None unless it is local to a function."""
        scope: ast.AST = variable
        while not isinstance(scope, ast.FunctionDef | ast.ClassDef | ast.Module):
            scope = self._parents[scope]
        nodes = list(ast.walk(scope))
        shared = [n.names for n in nodes if isinstance(n, ast.Global | ast.Nonlocal)]
        if not isinstance(scope, ast.FunctionDef) or any(variable.id in names for names in shared):
            return None
        uses = (node for node in nodes if isinstance(node, ast.Name) and node.id == variable.id)
        return [use for use in uses if isinstance(use.ctx, ast.Load)]

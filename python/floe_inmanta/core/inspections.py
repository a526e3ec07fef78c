"""Tells from a module's Python source whether it may look at what has been imported.

Python has no hook for these. A wrong yes only costs time.
"""

import ast
import re

_ANYWHERE = {"ModuleType", "__globals__", "__subclasses__", "get_objects", "loggerDict"}
_OF_SYS = {"meta_path", "modules", "path"}
_LISTERS = {"dir", "getmembers", "getmembers_static", "vars"}

_WORDS = (
    *(*_ANYWHERE, "__dict__", "getmembers", "warnings.filters"),
    *("from sys ", "sys as ", *(f"sys.{name}" for name in _OF_SYS)),
)
_CALLS = (re.compile(rb"dir\((?<!\wdir\()"), re.compile(rb"vars\((?<!\wvars\()"))


def needs_a_parse(source: bytes) -> bool:
    """Most files have none of the words."""
    has_word = any(word.encode() in source for word in _WORDS)
    return has_word or any(call.search(source) for call in _CALLS)


def may_inspect_imports(tree: ast.Module) -> bool:
    harmless: set[ast.AST] = set()
    for node in ast.walk(tree):  # It gives each node before those inside it.
        match node:
            case (
                ast.Subscript(value=table, slice=key)
                | ast.Call(func=ast.Attribute(value=table, attr="get"), args=[key, *_])
            ) if _is_own_module_name(key):
                harmless.add(table)
            case ast.Attribute(value=ast.Name(id="sys"), attr=name) if name in _OF_SYS:
                if node not in harmless:
                    return True
            case ast.Attribute(value=ast.Name(id="warnings"), attr="filters"):
                return True
            case ast.Attribute(attr=name) | ast.Name(id=name) if name in _ANYWHERE:
                return True
            case ast.Attribute(value=subject, attr="__dict__") if not _is_own(subject):
                return True
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[subject, *_]):
                if name in _LISTERS and not _is_own(subject):
                    return True
            case ast.alias(name="sys", asname=str()):
                return True
            case ast.ImportFrom(module="sys", names=names):
                if any(alias.name in {*_OF_SYS, "*"} for alias in names):
                    return True
    return False


def _is_own(subject: ast.expr) -> bool:
    return isinstance(subject, ast.Name) and subject.id in ("cls", "self")


def _is_own_module_name(key: ast.expr) -> bool:
    """A module that some code at hand comes from has been imported in any case."""
    match key:
        case ast.Name(id="__name__") | ast.Attribute(attr="__module__"):
            return True
    return False

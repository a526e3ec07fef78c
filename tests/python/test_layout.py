"""The package's modules depend on one another in one direction only."""

import ast
import graphlib

from conftest import HERE

SOURCE = HERE.parents[1] / "python"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_modules_import_each_other():
    graph = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts): set(imports_of(path))
        for path in SOURCE.glob("floe_inmanta/**/*.py")
    }
    assert "floe_inmanta.core.instance" in graph["floe_inmanta.core.model_types"]
    graphlib.TopologicalSorter(graph).prepare()

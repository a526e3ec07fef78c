#!/usr/bin/env python3
"""Renames each entity, attribute and relation of the examples without Python, and compiles."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from client import about
from harness import FLOE, REPOSITORY, ServerTest

ENTITY, RELATION, ATTRIBUTE = 5, 7, 8
# It sorts before any other character of a name, so the order of the dump stays.
SUFFIX = "00renamed"


def compiled(project: Path) -> tuple[object, str]:
    """The dump and the output, as they would be without the rename."""
    command = [FLOE, "compile", str(project), "--dump", "-"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=50, check=False)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.replace(SUFFIX, "")), result.stderr.replace(SUFFIX, "")


class ExamplesTest(ServerTest):
    def test_the_model_stays_the_same(self) -> None:
        examples = sorted(path.parent for path in REPOSITORY.glob("examples/*/project.yml"))
        examples = [each for each in examples if not any(each.rglob("*.py"))]
        self.assertEqual(len(examples), 3)
        for example in examples:
            project = shutil.copytree(example, self.folder / example.name)
            copy = shutil.copytree(example, self.folder / "renamed" / example.name)
            main = project / "main.cf"
            client = self.start(project)
            symbols = client.request("textDocument/documentSymbol", about(main))
            symbols += [child for symbol in symbols for child in symbol["children"]]
            names = [each for each in symbols if each["kind"] in (ENTITY, RELATION, ATTRIBUTE)]
            self.assertGreater(len(names), 5)
            expected = compiled(copy)
            for symbol in names:
                with self.subTest(f"{example.name}: {symbol['name']}"):
                    new = symbol["name"].rpartition(".")[2] + SUFFIX
                    at = about(main, position=symbol["selectionRange"]["start"], newName=new)
                    edit = client.request("textDocument/rename", at)
                    texts = {path: path.read_text() for path in (main, project / "project.yml")}
                    for path, text in client.edited(texts, edit).items():
                        (copy / path.name).write_text(text)
                    self.assertIn(new, (copy / "main.cf").read_text())
                    self.assertEqual(compiled(copy), expected)


if __name__ == "__main__":
    unittest.main()

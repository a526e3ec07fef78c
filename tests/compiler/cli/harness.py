"""Runs the floe command in a scratch folder. FLOE names the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

FLOE = str(Path(os.environ["FLOE"]).resolve())

STD_INSTANCES = 7  # The operating systems that `std` defines.

HOSTS = """\
entity Host:
    string name
    int size
end
entity File:
    string path
end
Host.files [0:] -- File.host [1]
index Host(name)
implement Host using measure
implement File using std::none
implementation measure for Host:
    self.size = std::count(self.files)
end
web = Host(name="web")
for n in std::sequence(3):
    File(host=web, path=f"/{n}")
end
"""

# `first.items` is frozen first, and gains a member once `second.items` is.
NEEDS_RESTART = """\
entity First:
end
entity Second:
end
entity Item:
end
First.items [0:] -- Item.first [0:1]
Second.items [0:] -- Item
implement First using std::none
implement Item using std::none
implement Second using spill when std::count(items) == 0
implementation spill for Second:
    Item(first=first)
end
first = First()
second = Second()
std::print(std::count(first.items))
"""

# Runs for many seconds in little memory.
SLOW = """\
numbers = std::sequence(500)
for n in std::sequence(200000):
    std::assert(std::unique(numbers))
end
"""
NO_STEP_LIMIT = ("--max-steps", str(10**15))


class FloeTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.env = {k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")}
        self.write("project.yml", "name: test\n")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def read_json(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def floe(self, *arguments, status=0, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        result = subprocess.run(
            [FLOE, *arguments], env=self.env, encoding="utf-8", timeout=50, **defaults | options
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stderr)
        return result

    def compile(self, model, *arguments, **options):
        self.write("main.cf", model)
        return self.floe("compile", *arguments, **options)

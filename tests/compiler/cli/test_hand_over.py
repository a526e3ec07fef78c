#!/usr/bin/env python3
"""Handing over to Python, with a script in place of the interpreter."""

import unittest

from harness import FloeTest

NEEDS_PYTHON = 'std::print("early")\nimport tools\nx = tools::answer()\n'
SITE_PACKAGES = "my env/lib/python3.13/site-packages"
DIAMOND = """\
entity Base:
    int x = 1
end
entity Left extends Base:
end
entity Right extends Base:
    int x = 2
end
entity Both extends Left, Right:
end
implement Both using std::none
both = Both()
std::print(both.x)
"""


class HandOver(FloeTest):
    def setUp(self):
        super().setUp()
        self.write("project.yml", "name: test\nmodulepath: libs\n")
        self.write("libs/tools/module.yml", "name: tools\nversion: 1.0.0\nlicense: MIT\n")
        self.write("libs/tools/model/_init.cf", "")
        plugin = '@plugin\ndef answer() -> "int":\n    return 42\n'
        self.write("libs/tools/plugins/__init__.py", plugin)

    def activate(self, wheel):
        self.env["VIRTUAL_ENV"] = str(self.folder / "my env")
        self.write("my env/pyvenv.cfg", "version = 3.13.0\n")
        self.write("my env/bin/python", '#!/bin/sh\nprintf "<%s>" "$@"\nexit 7\n').chmod(0o755)
        package = "floe_inmanta" if wheel else "other"
        self.write(f"{SITE_PACKAGES}/{package}/__init__.py", "")

    def test_the_interpreter_gets_the_same_arguments_and_nothing_is_written_first(self):
        self.activate(wheel=True)
        result = self.compile(NEEDS_PYTHON, "-e", "a b", "--trace", "out", status=7)
        self.assertEqual(result.stdout, "<-P><-m><floe_inmanta><compile><-e><a b><--trace><out>")
        self.assertEqual(result.stderr, "")
        self.assertEqual(self.names(), ["libs", "main.cf", "my env", "project.yml"])

    def test_python_commands_pass_everything_on(self):
        self.activate(wheel=True)
        for line in [
            "-vvv export -j compile -f x --partial",
            "-c my.cfg --log-file export --timed-logs export",
            "export --help",
            "export --version",
        ]:
            expected = "".join(f"<{word}>" for word in ["-P", "-m", "floe_inmanta", *line.split()])
            self.assertEqual(self.floe(*line.split(), status=7).stdout, expected)

    def test_a_plain_model_starts_no_interpreter(self):
        self.activate(wheel=True)
        self.assertEqual(self.compile("std::print(1)").stdout, "1\n")

    def test_a_diamond_inherits_as_in_the_installed_inmanta_core(self):
        self.activate(wheel=True)
        self.assertEqual(self.compile(DIAMOND).stdout, "1\n")
        for release, expected in [("19.0.0", "1\n"), ("20.1.0", "2\n")]:
            record = self.folder / SITE_PACKAGES / f"inmanta_core-{release}.dist-info"
            record.mkdir()
            self.assertEqual(self.compile(DIAMOND).stdout, expected)
            record.rmdir()

    def test_without_the_wheel(self):
        self.activate(wheel=False)
        shown = self.compile(NEEDS_PYTHON, status=1).stderr
        self.assertIn(f"'{self.folder}/my env/bin/python' -m pip install .", shown)
        self.assertIn("tools", shown)

    def test_without_an_environment(self):
        self.assertIn("`pip install .`", self.floe("export", status=1).stderr)


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""Limits on memory and stack. Sanitizers cannot run under these."""

import resource
import unittest

from harness import HOSTS, FloeTest


def limit(kind, mebibytes, hard=None):
    return lambda: resource.setrlimit(kind, (mebibytes << 20, hard or mebibytes << 20))


class Resources(FloeTest):
    def test_a_compile_finishes_or_says_that_memory_ran_out(self):
        self.write("main.cf", HOSTS.replace("sequence(3)", "sequence(10 ** 7)"))
        for kind, mebibytes in [(resource.RLIMIT_AS, 64), (resource.RLIMIT_DATA, 16)]:
            dump = self.write("out", "old")
            flags = ["--dump", "out", "--trace", "trace"]
            result = self.floe("compile", *flags, status=1, preexec_fn=limit(kind, mebibytes))
            self.assertIn("memory ran out", result.stderr)
            self.assertEqual(dump.read_text(), "old")
            self.assertEqual(self.names(), ["main.cf", "out", "project.yml"])
            self.write("small.cf", HOSTS)
            self.floe("compile", "small.cf", preexec_fn=limit(kind, mebibytes))
            (self.folder / "small.cf").unlink()

    def test_the_stack_grows_with_max_nesting(self):
        depth = 19990
        small_stack = limit(resource.RLIMIT_STACK, 1, resource.getrlimit(resource.RLIMIT_STACK)[1])
        for opening, core, closing in [
            ("(", "1", ")"),
            ('{"a": ', "1", "}"),
            ("int(", "1", ")"),
            ("std::at([", "1", "], 0)"),
        ]:
            levels = depth // sum(map(closing.count, ")]}"))
            with self.subTest(opening):
                model = "x = " + opening * levels + core + closing * levels
                self.compile(model, "--max-nesting", "20000", "--dump", "-", preexec_fn=small_stack)

    def test_a_small_stack_lowers_the_default_nesting(self):
        tight = limit(resource.RLIMIT_STACK, 1)
        self.compile(HOSTS, preexec_fn=tight)
        deep = "x = " + "int(" * 900 + "1" + ")" * 900
        self.assertIn("--max-nesting", self.compile(deep, status=1, preexec_fn=tight).stderr)

    def test_a_hard_stack_limit_is_reported(self):
        tight = limit(resource.RLIMIT_STACK, 8)
        result = self.compile("", "--max-nesting", "20000", status=1, preexec_fn=tight)
        self.assertIn("ulimit -s", result.stderr)


if __name__ == "__main__":
    unittest.main()

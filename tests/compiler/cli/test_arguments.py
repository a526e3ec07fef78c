#!/usr/bin/env python3
"""Flags, exit statuses and messages."""

import re
import unittest

from harness import HOSTS, NEEDS_RESTART, FloeTest

WARNS = "entity A:\n    number n\nend\n"


class Calls(FloeTest):
    def test_version(self):
        self.assertEqual(self.floe("--version").stdout, "floe 0.3.0\n")

    def test_help_names_every_command(self):
        for command in ["compile", "check", "diff", "why", "check-order", "export", "crosscheck"]:
            self.assertIn(f"\n  {command} ", self.floe("--help").stdout)
        self.assertIn("--dump FILE", self.floe("compile", "--help").stdout)

    def test_help_lists_only_flags_that_have_an_effect(self):
        self.assertEqual(
            re.findall(r"--[\w-]+", self.floe("--help").stdout.split("Commands")[0]),
            ["--help", "--version"],
        )
        for command in ["compile", "why", "check-order"]:
            self.assertNotIn("--no-cache", self.floe(command, "--help").stdout)

    def test_a_misspelt_command_or_flag_gets_a_suggestion(self):
        for line, meant in [
            ("chek", "check"),
            ("-v complie .", "compile"),
            ("compile --dumb=out", "--dump"),
            ("check --fromat json", "--format"),
        ]:
            with self.subTest(line):
                self.assertIn(f"did you mean `{meant}`?", self.floe(*line.split(), status=2).stderr)
        for line in ["frobnicate", "diff-sid", "check --dumb"]:
            self.assertNotIn("did you mean", self.floe(*line.split(), status=2).stderr)

    def test_an_error_names_a_flag_that_the_help_leaves_out(self):
        for flag, value in [("--log-file", "log"), ("--warnings", "loud")]:
            self.assertIn(f"error: {flag}: ", self.floe(flag, value, "compile", status=2).stderr)

    def test_wrong_calls_exit_with_2(self):
        self.write("main.cf", "")
        for line in [
            "",
            "frobnicate",
            "compile --nonsense",
            "compile --dump",
            "compile one two",
            "compile --warnings loud",
            "compile --shuffle -1",
            "compile --shuffle 18446744073709551616",
            "compile --max-restarts 1.5",
            "compile --max-memory 0",
            "compile --max-nesting 20001",
            "compile --dump - --trace -",
            "compile --dump out --stats-json ./out",
            "compile --dump --stats",
            "compile --dump main.cf",
            "compile --trace ./project.yml",
            "compile main.cf -f other.cf",
            "--log-file log compile",
            "--timed-logs check",
            "check-order --seeds 0",
        ]:
            with self.subTest(line):
                result = self.floe(*line.split(), status=2)
                self.assertEqual(result.stdout, "")
                self.assertIn("--help", result.stderr)

    def test_flags_of_inmanta_go_before_or_after_the_command(self):
        self.write("main.cf", "broken(")
        self.write("other.cf", "std::print(std::environment())")
        flags = ["-f", "other.cf", "-e", "prod", "-v", "-X", "--warnings", "error"]
        self.assertEqual(self.floe(*flags, "compile", "--no-cache").stdout, "prod\n")
        self.assertEqual(self.floe("compile", *flags, "--server_port", "1").stdout, "prod\n")

    def test_verbosity_adds_up(self):
        self.assertEqual(self.compile(HOSTS, "-v").stderr, "")
        for line in ["-vv compile", "-v compile -v", "compile -vvv"]:
            self.assertIn("11 instances, 1 freeze and 0 restarts", self.floe(*line.split()).stderr)

    def test_a_path_is_a_folder_or_a_file(self):
        self.write("sub/project.yml", "name: sub\n")
        self.write("sub/main.cf", 'std::print("folder")')
        self.write("alone/model.cf", 'std::print("file")')
        self.assertEqual(self.floe("compile", "sub").stdout, "folder\n")
        self.assertEqual(self.floe("compile", "alone/model.cf").stdout, "file\n")
        self.assertIn("missing", self.floe("compile", "missing", status=1).stderr)

    def test_paths_are_relative_to_where_bazel_run_was_typed(self):
        self.write("main.cf", 'std::print("typed")')
        runfiles = self.write("floe.runfiles/floe/empty", "").parent
        self.write("child/project.yml", "name: child\n")
        self.write("child/main.cf", 'std::print("child")')
        self.env["BUILD_WORKING_DIRECTORY"] = str(self.folder)
        self.assertEqual(self.floe("compile", cwd=runfiles).stdout, "typed\n")
        self.assertEqual(self.floe("compile", cwd=self.folder / "child").stdout, "child\n")


class Messages(FloeTest):
    def test_an_error_has_a_place_and_an_excerpt(self):
        result = self.compile("x = 1\ny = nothing\n", status=1)
        self.assertIn("main.cf:2:5", result.stderr)
        self.assertIn("y = nothing", result.stderr)
        self.assertNotIn("\x1b", result.stderr)

    def test_only_extended_errors_shows_more_than_20(self):
        model = "".join(f"x{n} = missing{n}\n" for n in range(23))
        capped = self.compile(model, status=1).stderr
        self.assertEqual(capped.count("error: "), 20)
        self.assertIn("3 more errors not shown", capped)
        self.assertEqual(self.compile(model, "-X", status=1).stderr.count("error: "), 23)

    def test_warnings(self):
        self.assertIn("warning: ", self.compile(WARNS).stderr)
        self.assertEqual(self.compile(WARNS, "--warnings", "ignore").stderr, "")
        result = self.compile(WARNS, "--warnings", "error", "--dump", "-", status=1)
        self.assertIn("error: ", result.stderr)
        self.assertEqual(result.stdout, "")

    def test_what_inmanta_core_only_logs_is_never_an_error(self):
        result = self.compile('std::get_env("FLOE_TEST_UNSET")', "--warnings", "error")
        self.assertIn("warning: ", result.stderr)


class Limits(FloeTest):
    def test_each_flag_moves_its_limit(self):
        chain = """
entity Link:
    int left
end
implement Link using grow when left > 0
implement Link using std::none
implementation grow for Link:
    Link(left=self.left - 1)
end
Link(left=50)
"""
        backtracks = f"""
typedef word as string matching /(a|aa)+$|a+b/
entity Text:
    word text
end
implement Text using std::none
Text(text="{"a" * 20}b")
"""
        for flag, low, model in [
            ("--max-memory", 1, "x = std::sequence(1000000)"),
            ("--max-steps", 10, "for n in std::sequence(100):\n x = n\nend"),
            ("--max-depth", 10, chain),
            ("--max-nesting", 3, "x = [[[[[1]]]]]"),
            ("--max-integer-bits", 64, "x = 2 ** 200"),
            ("--max-regex-steps", 10, backtracks),
        ]:
            with self.subTest(flag):
                self.compile(model)
                self.assertIn(flag, self.compile(model, flag, str(low), status=1).stderr)

    def test_max_restarts(self):
        self.assertEqual(self.compile(NEEDS_RESTART).stdout, "1\n")
        result = self.compile(NEEDS_RESTART, "--max-restarts", "0", status=1)
        self.assertIn("main.cf:13", result.stderr)
        self.assertEqual(result.stdout, "")


class Policy(FloeTest):
    def test_the_suggestion_avoids_the_restart(self):
        printed, suggestion = self.compile(NEEDS_RESTART, "--suggest-policy").stdout.split("\n", 1)
        self.assertEqual(printed, "1")
        self.assertIn("__config__::Second.items before __config__::First.items", suggestion)
        self.write("project.yml", "name: test\n" + suggestion)
        result = self.floe("compile", "--max-restarts", "0", "--suggest-policy")
        self.assertIn("needs no further rule", result.stdout)


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""The files that `floe compile` writes."""

import json
import os
import resource
import unittest
from pathlib import Path

from harness import HOSTS, NEEDS_RESTART, STD_INSTANCES, FloeTest


class Dump(FloeTest):
    def test_instances(self):
        dump = json.loads(self.compile(HOSTS, "--dump", "-").stdout)
        self.assertEqual(dump["format"], 1)
        by_id = {instance.pop("id"): instance for instance in dump["instances"]}
        web = dump["variables"]["web"]["$ref"]
        files = by_id[web]["relations"]["files"]
        self.assertEqual(
            by_id[web],
            {
                "type": "__config__::Host",
                "attributes": {"name": "web", "size": 3},
                "relations": {"files": files},
            },
        )
        self.assertCountEqual([by_id[n]["attributes"]["path"] for n in files], ["/0", "/1", "/2"])
        self.assertEqual([by_id[n]["relations"] for n in files], [{"host": [web]}] * 3)

    def test_values(self):
        for text, expected in [
            ("null", None),
            ("true", True),
            ("-7", -7),
            ("0 - 10 ** 30", -(10**30)),
            ("2.0", 2.0),
            ("0.1 + 0.2", 0.1 + 0.2),
            ("10.0 ** 22", 1e22),
            ('float("-inf")', {"$float": "-inf"}),
            ('float("nan")', {"$float": "nan"}),
            ('""', ""),
            (r'"a\x00\n\"\\"', 'a\0\n"\\'),
            ('r"é한😀"', "é한😀"),
            ('{"$ref": [1, {}], "a$": []}', {"$$ref": [1, {}], "a$": []}),
            ('std::get_env("FLOE_TEST_UNSET")', {"$unknown": True}),
        ]:
            with self.subTest(text):
                dump = json.loads(self.compile(f"x = {text}", "--dump", "-").stdout)
                self.assertEqual(repr(dump["variables"]["x"]), repr(expected))

    def test_a_long_dump_is_whole_and_the_same_every_time(self):
        model = HOSTS.replace("sequence(3)", "sequence(5000)").replace('f"/', 'f"한/')
        first = self.compile(model, "--dump", "-").stdout
        self.assertEqual(len(json.loads(first)["instances"]), STD_INSTANCES + 5001)
        self.assertEqual(self.compile(model, "--dump", "-").stdout, first)

    def test_prints_give_way_to_json_on_standard_output(self):
        self.assertEqual(self.compile('std::print("hi")', "--dump", "/dev/null").stdout, "hi\n")
        for flag in ["--dump", "--stats-json", "--trace"]:
            for path in ["-", "/dev/stdout"]:
                result = self.floe("compile", flag, path)
                self.assertIsInstance(json.loads(result.stdout), dict)
                self.assertEqual(result.stderr, "hi\n")


class Replacing(FloeTest):
    def assert_untouched(self):
        self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual(self.names(), ["main.cf", "out", "project.yml"])

    def test_a_failed_compile_keeps_the_old_dump(self):
        self.write("out", "old")
        self.compile("x = y", "--dump", "out", status=1)
        self.assert_untouched()

    def test_a_failed_write_keeps_the_old_dump(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.write("out", "old")
        result = self.compile(HOSTS, "--dump", "out", status=1, preexec_fn=limit_files)
        self.assertIn("cannot write `out`: File too large", result.stderr)
        self.assert_untouched()

    def test_links_and_permissions_stay(self):
        self.write("real/old", "old").chmod(0o600)
        for name in ["old", "new"]:
            (self.folder / name).symlink_to(f"real/{name}")
            self.compile(HOSTS, "--dump", name)
            self.assertTrue((self.folder / name).is_symlink())
            self.assertEqual(self.read_json(f"real/{name}")["format"], 1)
        self.assertEqual((self.folder / "real/old").stat().st_mode & 0o777, 0o600)

    def test_a_named_pipe_is_written_directly(self):
        os.mkfifo(self.folder / "pipe")
        with os.fdopen(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            self.compile(HOSTS, "--dump", "pipe")
            self.assertEqual(json.load(pipe)["format"], 1)

    def test_a_redirected_descriptor_is_not_replaced(self):
        log = self.write("log", "before\n")
        with log.open("a") as file:
            self.compile("", "--dump", "/dev/stdout", stdout=file)
        self.assertTrue(log.read_text().startswith('before\n{"format":1'))

    def test_write_errors_are_reported(self):
        (self.folder / "loop").symlink_to("loop")
        for path, cause in [
            ("/dev/full", "No space left"),
            ("missing/out", "No such file"),
            (".", "Is a directory"),
            ("loop", "symbolic links"),
        ]:
            self.assertIn(cause, self.compile(HOSTS, "--dump", path, status=1).stderr)
        with Path("/dev/full").open("w") as full:
            result = self.compile("std::print(1)", status=1, stdout=full)
        self.assertIn("cannot write to standard output", result.stderr)


class Stats(FloeTest):
    def test_counters(self):
        shown = self.compile(HOSTS, "--stats", "--stats-json", "stats").stderr
        stats = self.read_json("stats")
        self.assertEqual(stats["instances"], STD_INSTANCES + 4)
        self.assertEqual((stats["freezes"], stats["restarts"]), (1, 0))
        for name in ["statements", "wait_cycles", "heap_operations", "comparisons"]:
            self.assertRegex(shown, rf"{name} +{stats[name]}\n")
        self.assertGreater(stats["peak_memory_bytes"], stats["model_bytes"])
        self.assertGreater(stats["total_seconds"], stats["evaluate_seconds"])

    def test_a_failed_compile_has_stats_too(self):
        model = NEEDS_RESTART + "std::assert(std::count(first.items) == 2)"
        self.compile(model, "--stats-json", "stats", status=1)
        self.assertEqual(self.read_json("stats")["restarts"], 1)


class CompileData(FloeTest):
    def test_success(self):
        self.compile("", "--export-compile-data")
        self.assertEqual(self.read_json("compile_data.json"), {"errors": []})

    def test_the_file_flag_alone_writes_nothing(self):
        self.compile("", "--export-compile-data-file", "data")
        self.assertEqual(self.names(), ["main.cf", "project.yml"])

    def errors(self, model):
        self.compile(model, "--export-compile-data", "--export-compile-data-file", "data", status=1)
        return self.read_json("data")["errors"]

    def test_an_error(self):
        [error] = self.errors("x = 1\ny = nothing\n")
        self.assertIn("nothing", error.pop("message"))
        span = {"start": {"line": 1, "character": 4}, "end": {"line": 1, "character": 11}}
        self.assertEqual(
            error,
            {
                "category": "runtime_error",
                "type": "inmanta.ast.NotFoundException",
                "location": {"uri": "./main.cf", "range": span},
            },
        )

    def test_categories(self):
        self.assertEqual(self.errors("x = (")[0]["category"], "parse_error")
        self.assertEqual(self.errors("std::assert(false)")[0]["category"], "runtime_error")


if __name__ == "__main__":
    unittest.main()

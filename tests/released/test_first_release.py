#!/usr/bin/env python3
"""The command lines of 0.1.0 still work, and what was stored with it still opens."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

FLOE = Path(os.environ["FLOE"]).resolve()
RELEASE = Path("tests/released/0.1.0").absolute()

BEFORE_OR_AFTER = "-f main.cf -e 1 -v --verbose -X --extended-errors --warnings ignore"
OF_BOTH_COMMANDS = """--max-restarts 9 --max-memory 99 --max-steps 99999 --max-depth 99
--max-nesting 99 --max-integer-bits 99 --max-regex-steps 9999 --server_address localhost
--server_port 1 --username u --password p --ssl --ssl-ca-cert c --no-cache --strict-deps-check
--no-strict-deps-check"""
OF_COMPILE = """--shuffle 1 --dump dump.json --stats --stats-json stats.json --profile
--trace trace.json --suggest-policy --export-compile-data --export-compile-data-file data.json"""
BEFORE_EXPORT = """-c a --config a --config-dir a --logging-config a --log-file a --log-file-level 1
--timed-logs --keep-logger-names"""
STATISTICS = """statements waiter_runs instances plugin_calls freezes wait_cycles heap_operations
comparisons late_writes restarts search_attempts model_bytes peak_memory_bytes parse_seconds
plan_seconds evaluate_seconds check_seconds dump_seconds total_seconds"""


class FirstRelease(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = shutil.copytree("examples/webshop", Path(scratch.name, "webshop"))

    def floe(self, line, status=0):
        environment = {k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")}
        result = subprocess.run(
            [FLOE, *line.split()],
            cwd=self.folder,
            env=environment,
            input="",
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())

    def test_its_flags_and_what_they_write(self):
        self.floe(f"{BEFORE_OR_AFTER} compile")
        self.floe(f"check-order {BEFORE_OR_AFTER} {OF_BOTH_COMMANDS} --seeds 2")
        self.floe(f"compile . {BEFORE_OR_AFTER} {OF_BOTH_COMMANDS} {OF_COMPILE}")
        dump = self.read_json("dump.json")
        self.assertEqual((dump["format"], type(dump["variables"])), (1, dict))
        self.assertEqual(list(dump["instances"][0]), ["id", "type", "attributes", "relations"])
        self.assertLessEqual(set(STATISTICS.split()), self.read_json("stats.json").keys())
        self.assertTrue(self.read_json("trace.json")["traceEvents"])
        self.assertEqual(self.read_json("data.json"), {"errors": []})
        for line in ("--version", "-h", "--help", "compile --help"):
            self.floe(line)

    def test_its_exit_statuses(self):
        self.floe("compile --unknown", status=2)
        self.floe("compile -f missing.cf", status=1)
        for line in (f"{BEFORE_EXPORT} export -j a", "crosscheck . -f main.cf -e 1 -X -v"):
            self.assertIn("needs Python", self.floe(line, status=1))

    def test_its_dump_opens_whole(self):
        stored = RELEASE / "stored"
        shown = self.floe(f"diff --variables {stored}/dump.json {stored}/main.cf", status=1)
        # 0.1.0 did not yet have inmanta-core's order of members, which shows in `std::OS.member`.
        self.assertIn(
            "0 instances added, 1 changed (1 in order alone), 0 removed, 8 unchanged.", shown
        )

    def test_its_password_file_opens_whole(self):
        shutil.copytree(RELEASE / "stored/data", self.folder / "data")
        stored = (self.folder / "data/std/passwordfile.txt").read_text()
        (self.folder / "a.cf").write_text('std::print(std::generate_password("database"))')
        self.assertEqual(f"database={self.floe('compile -f a.cf')}", stored)


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""Profiles, traces, colour, the progress line and Ctrl-C."""

import os
import pty
import signal
import subprocess
import unittest

from harness import FLOE, HOSTS, NEEDS_RESTART, NO_STEP_LIMIT, SLOW, FloeTest


class Profile(FloeTest):
    def test_instances_and_freezes_are_charged_to_their_causes(self):
        rows = [line.split() for line in self.compile(HOSTS, "--profile").stderr.splitlines()]
        counts = {row[4]: (int(row[2]), int(row[3])) for row in rows if len(row) == 5}
        self.assertEqual(counts["__config__"], (4, 0))
        self.assertEqual(counts["__config__::measure"], (0, 1))
        self.assertEqual(counts["main.cf:13"], (0, 1))
        self.assertEqual(counts["main.cf:17"], (3, 0))
        self.assertEqual(counts["std::count"], (0, 1))
        self.assertEqual(counts["std::sequence"], (0, 0))


class Trace(FloeTest):
    def events(self, category):
        return [e for e in self.read_json("trace")["traceEvents"] if e.get("cat") == category]

    def test_a_freeze_has_its_reason(self):
        self.compile(HOSTS, "--trace", "trace", "--profile")
        [freeze] = self.events("freeze")
        self.assertEqual(freeze["name"], "freeze __config__::Host.files")
        self.assertEqual(freeze["args"]["members"], 3)
        self.assertIn("main.cf:13:", freeze["args"]["location"])
        self.assertIn("needs it complete", freeze["args"]["reason"])
        self.assertIn("std::count", [event["name"] for event in self.events("plugin")])
        [attempt] = [event for event in self.events("phase") if event["name"] == "evaluate"]
        self.assertTrue(attempt["ts"] <= freeze["ts"] <= attempt["ts"] + attempt["dur"])

    def test_each_attempt_is_a_phase(self):
        self.compile(NEEDS_RESTART, "--trace", "trace")
        self.assertEqual([event["name"] for event in self.events("phase")].count("evaluate"), 2)

    def test_a_compile_that_hits_a_limit_leaves_a_whole_trace(self):
        self.compile(SLOW, "--trace", "trace", "--profile", "--max-steps", "1000", status=1)
        self.assertIn("evaluate", [event["name"] for event in self.events("phase")])


class Terminal(FloeTest):
    def start(self, model, *arguments):
        """Starts floe with a terminal for standard error."""
        self.write("main.cf", model)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = subprocess.Popen(
            [FLOE, "compile", *arguments],
            cwd=self.folder,
            env=self.env,
            stderr=theirs,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(theirs)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, ours

    def read(self, terminal, until=None):
        shown = b""
        try:
            while (until is None or until not in shown) and (more := os.read(terminal, 4096)):
                shown += more
        except OSError:  # The other end is closed.
            pass
        return shown

    def test_colour(self):
        self.assertIn(b"\x1b[", self.read(self.start("x = y")[1]))
        self.env["NO_COLOR"] = "1"
        shown = self.read(self.start("x = y")[1])
        self.assertIn(b"error: ", shown)
        self.assertNotIn(b"\x1b", shown)

    def test_a_quick_compile_shows_no_progress(self):
        self.assertEqual(self.read(self.start(HOSTS)[1]), b"")

    def test_ctrl_c_erases_the_progress_line_and_leaves_no_file(self):
        old = self.write("trace", "old")
        process, terminal = self.start(SLOW, *NO_STEP_LIMIT, "--trace", "trace", "--dump", "dump")
        self.assertIn(b"compiling for ", self.read(terminal, until=b"restarts"))
        process.send_signal(signal.SIGINT)
        self.assertTrue(self.read(terminal).endswith(b"\r\x1b[K"))
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(self.names(), ["main.cf", "project.yml", "trace"])
        self.assertEqual(old.read_text(), "old")


if __name__ == "__main__":
    unittest.main()

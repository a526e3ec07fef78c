#!/usr/bin/env python3
"""Plays the cases in cases/, which script.py describes. Each starts with a line `=== TITLE`.

FLOE_ENVIRONMENT may name a Python environment with Jinja, for the cases that need one.
"""

import os
import re
import shlex
import unittest
from contextlib import closing

from client import Client, Failure
from harness import FLOE, HERE, ServerTest
from script import Case

ENVIRONMENT = os.environ.get("FLOE_ENVIRONMENT")


class CasesTest(ServerTest):
    def test_cases(self) -> None:
        paths = sorted(HERE.glob("cases/*.txt"))
        self.assertTrue(paths)
        for path in paths:
            parts = re.split(r"^=== (.+)\n", path.read_text(encoding="utf-8"), flags=re.M)[1:]
            for title, source in zip(parts[::2], parts[1::2], strict=True):
                with self.subTest(f"{path.stem}: {title}"), closing(Client(FLOE, 50)) as client:
                    self.play(Case(source, self.new_folder(), client))

    def play(self, case: Case) -> None:
        if case.needs_jinja and not ENVIRONMENT:
            self.skipTest("FLOE_ENVIRONMENT is not set")
        settings = {"python": ENVIRONMENT} if case.needs_jinja else {}
        case.client.initialize(case.folders, case.encodings, initializationOptions=settings)
        for step in case.steps:
            try:
                getattr(case, f"step_{step[0]}")(*step[1:])
            except Failure as failure:
                raise self.failureException(
                    f"`{shlex.join(step)}`{case.cursor}: {failure}"
                ) from None
        case.client.shut_down()
        self.assertEqual(case.client.shown, [])


if __name__ == "__main__":
    unittest.main()

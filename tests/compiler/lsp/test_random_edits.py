#!/usr/bin/env python3
"""A short run of random_edits.py, on an example and on carrier's modules."""

import argparse
import sys
import unittest

import random_edits
from harness import FLOE, REPOSITORY, ServerTest

sys.path.append(str(REPOSITORY))
from benchmarks import carrier

OPTIONS = argparse.Namespace(seed=1, edits=60, compare_every=1, memory=False)


class RandomEditsTest(ServerTest):
    def test_an_example(self) -> None:
        random_edits.run(FLOE, REPOSITORY / "examples/campus", OPTIONS)

    def test_modules_with_python(self) -> None:
        random_edits.run(FLOE, carrier.generate(self.folder / "carrier", 1, 30), OPTIONS)


if __name__ == "__main__":
    unittest.main()

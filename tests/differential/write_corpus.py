"""Writes the main files of the probes and of some random programs, for a fuzzer to start from.

python3 tests/differential/write_corpus.py FOLDER
"""

import itertools
import sys
from pathlib import Path

from case import read_probes
from generator import generate

if __name__ == "__main__":
    probes = map(read_probes, Path(__file__).parent.glob("probes/*.txt"))
    for case in itertools.chain(*probes, map(generate, range(60))):
        if len(case.files) == 1:
            Path(sys.argv[1], case.name).write_text(case.files["main.cf"], encoding="utf-8")

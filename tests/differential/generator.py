"""Random programs. The same seed gives the same program.

    python3 tests/differential/generator.py SEED

Of ten seeds, seven give a program about order, and three one that uses the whole language. One of
each kind gets a fault.
"""

import sys
from random import Random

import ordered.program
import program
from case import Case
from faults import add_fault


def generate(seed: int) -> Case:
    random = Random(seed)
    kind = program if seed % 10 < 3 else ordered.program
    files = kind.Program(random).files()
    if seed % 10 in (2, 3):
        files["main.cf"] = add_fault(random, files["main.cf"])
    return Case(f"seed-{seed}", files)


if __name__ == "__main__":
    for name, content in generate(int(sys.argv[1])).files.items():
        print(f"# file: {name}\n{content}")

"""Exports generated plugins, templates and resource classes with inmanta-core and with floe.

    PYTHON tests/differential/plugins/compare.py [--programs COUNT] [--seed FIRST]

PYTHON has floe-inmanta, inmanta-core and the modules std and files. floe runs twice, with and
without its shortcuts. All three must print the same lines and export the same resources, or else
fail on the same planted fault. What cannot be compared neither passes nor fails, but too much of it
does fail.
"""

import argparse
import collections
import sys
import tempfile
import textwrap
from pathlib import Path

from compilers import Compilers
from generator import generate
from verdict import Result, judge

MOST_NOT_COMPARED = 0.05


def shrink(program, verdict, compilers):
    """Leaves out each part that the failure does not need."""
    for part in program.parts[1:]:
        smaller = program.without(part)
        if (found := judge(compilers.run(smaller))).kind == verdict.kind:
            program, verdict = smaller, found
    return program, verdict


def report(seed, program, verdict, keep):
    keep.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"seed-{seed}-", dir=keep))
    program.write(folder)
    kinds = ", ".join(part.kind for part in program.parts[1:])
    print(f"seed {seed}: {verdict.kind} ({kinds}), kept in {folder}")
    print(textwrap.indent(verdict.detail, "    "), flush=True)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--programs", type=int, default=1, help="how many to generate")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--seconds", type=int, default=30, help="after which an export has hung")
    parser.add_argument("--no-shrink", action="store_true", help="keep a failing program whole")
    parser.add_argument("--all", action="store_true", help="also show what cannot be compared")
    parser.add_argument(
        "--keep",
        type=Path,
        default=Path(tempfile.gettempdir(), "floe-differential"),
        help="a folder for the projects that fail",
    )
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    kinds, results = collections.Counter(), collections.Counter()
    with Compilers(arguments.seconds) as compilers:
        for seed in range(arguments.seed, arguments.seed + arguments.programs):
            program = generate(seed)
            verdict = judge(compilers.run(program))
            kinds[verdict.kind] += 1
            results[verdict.result] += 1
            if verdict.result is Result.FAILED and not arguments.no_shrink:
                program, verdict = shrink(program, verdict, compilers)
            if verdict.result is Result.FAILED or (arguments.all and verdict.detail):
                report(seed, program, verdict, arguments.keep)
    for kind, count in kinds.most_common():
        print(f"{count:6} {kind}")
    passed, not_compared, failed = (results[result] for result in Result)
    if not_compared > MOST_NOT_COMPARED * arguments.programs:
        print(f"more than {MOST_NOT_COMPARED:.0%} of the programs could not be compared")
        failed += 1
    print(f"{passed} passed, {failed} failed, {not_compared} not compared")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

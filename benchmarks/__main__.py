"""Measures the figures of docs/performance.md, and exits with 1 if one misses its target."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import publish
from benchmarks.catalogue import SECTIONS
from benchmarks.harness.bench import Bench
from benchmarks.harness.compilers import install
from benchmarks.harness.process import TURNS, CommandError


def parse_arguments() -> argparse.Namespace:
    summaries = [f"  {name:<19}{str(s.__doc__).splitlines()[0]}" for name, s in SECTIONS.items()]
    parser = argparse.ArgumentParser(
        prog="python3 -m benchmarks",
        description=__doc__,
        epilog="\n".join(["sections:", *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--binaries", type=Path, help="a bazel-bin folder (default: build one)")
    parser.add_argument(
        "--scripts",
        type=Path,
        help="the bin folder of an environment with the wheel (default: make one)",
    )
    parser.add_argument("--rows", default="", metavar="REGEX", help="of `production`: only these")
    parser.add_argument(
        "--turns", type=int, choices=range(1, TURNS + 1), default=TURNS, help="of `production`"
    )
    parser.add_argument("--save", action="store_true", help="update results.json and the docs")
    args = parser.parse_args()
    if unknown := [name for name in args.sections if name not in SECTIONS]:
        parser.error(f"there is no section named {unknown[0]}")
    if args.save and args.rows:
        parser.error("--save needs the whole table, so leave out --rows")
    return args


def main() -> int:
    args = parse_arguments()
    install("time")
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), args.binaries, args.scripts, args.rows, args.turns)
        for name in dict.fromkeys(args.sections or SECTIONS):
            print(f"## {name}\n", flush=True)
            try:
                figures = SECTIONS[name].measure(bench)
            except CommandError as error:
                print(f"error: {error}\n", file=sys.stderr)
                failed += 1
                continue
            table = SECTIONS[name].tabulate(figures)
            print(table.markdown(), table.missed(), sep="\n\n", flush=True)
            passed += table.met
            failed += len(table.misses)
            if args.save:
                publish.save(name, figures)
    if args.save:
        publish.publish()
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

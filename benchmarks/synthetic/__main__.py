"""Writes a large synthetic Inmanta project. Usage: python3 -m benchmarks.synthetic FOLDER"""

import argparse
import dataclasses
from pathlib import Path

from benchmarks.synthetic.generator import PRESETS, Shape, generate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benchmarks.synthetic", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    parser.add_argument("--preset", choices=PRESETS, default="small", help="other flags refine it")
    parser.add_argument("--size", type=int, help="number of tenants")
    parser.add_argument("--fan-out", type=int, help="components of each kind in a service")
    parser.add_argument("--wait-cycle-percent", type=int, help="components with a wait cycle")
    parser.add_argument("--services", type=int, help="number of service modules")
    parser.add_argument("--seed", type=int)
    args = parser.parse_args()

    given = {field.name: getattr(args, field.name) for field in dataclasses.fields(Shape)}
    knobs = {name: value for name, value in given.items() if value is not None}
    shape = dataclasses.replace(PRESETS[args.preset], **knobs)
    if min(shape.size, shape.fan_out, shape.services) < 1:
        parser.error("--size, --fan-out and --services must be at least 1")
    if not 0 <= shape.wait_cycle_percent <= 100:
        parser.error("--wait-cycle-percent must be from 0 to 100")
    if args.folder.exists() and (args.folder.is_file() or any(args.folder.iterdir())):
        parser.error(f"{args.folder} is not an empty folder")
    generate(shape, args.folder)


if __name__ == "__main__":
    main()

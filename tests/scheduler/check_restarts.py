"""Counts the restarts of `floe compile` on layered graphs, written as models.

Usage: python3 check_restarts.py FLOE RANDOM_GRAPHS COUNT LISTS REACH MAX_RESTARTS

A model fails if it does not compile, needs the search, or restarts more often than that.
"""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def restarts_of(floe: str, model: Path) -> int | None:
    """None unless learning alone found an order."""
    result = subprocess.run([floe, "compile", model, "--stats-json", "-"], capture_output=True)
    if result.returncode:
        return None
    stats = json.loads(result.stdout)
    return None if stats["search_attempts"] else int(stats["restarts"])


def main() -> int:
    floe, random_graphs, count, lists, reach, max_restarts = sys.argv[1:]
    models = collections.Counter[int]()
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "main.cf")
        for seed in range(int(count)):
            command = [random_graphs, "model", str(seed), lists, reach, "0"]
            model.write_bytes(subprocess.check_output(command))
            restarts = restarts_of(floe, model)
            if restarts is None:
                print(f"seed {seed}: learning found no order", flush=True)
                failed += 1
                continue
            models[restarts] += 1
            if restarts > int(max_restarts):
                print(f"seed {seed}: {restarts} restarts", flush=True)
                failed += 1
    print("; ".join(f"{restarts} restarts: {models[restarts]}" for restarts in sorted(models)))
    print(f"{int(count) - failed} passed, {failed} failed")
    return int(failed > 0 or not models)


if __name__ == "__main__":
    sys.exit(main())

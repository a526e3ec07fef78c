"""Runs a program that uses Google Benchmark."""

import json
from typing import Any

from benchmarks.harness.process import Command, run


def results_of(command: Command) -> dict[str, dict[str, Any]]:
    """By the name of each benchmark. Times are in nanoseconds."""
    report = json.loads(run([*command, "--benchmark_format=json"]).stdout)
    return {result["name"]: result for result in report["benchmarks"]}

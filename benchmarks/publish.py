"""Rewrites docs/performance.md, its plot, and the list of missed targets, from results.json.

Usage: python3 -m benchmarks.publish
"""

import json
import re
from pathlib import Path
from typing import Any

from benchmarks.catalogue import SECTIONS
from benchmarks.harness.compilers import CACHE, install
from benchmarks.harness.process import ROOT, run

RESULTS = Path(__file__).with_name("results.json")
PAGE = ROOT / "docs/performance.md"
PLOT = ROOT / "docs/performance.svg"
TARGETS = Path(__file__).with_name("README.md")
MISSES = re.compile(r"(?<=<!-- misses -->\n).*?(?=<!-- end -->)", re.DOTALL)
TABLE = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def save(section: str, figures: Any) -> None:
    results = json.loads(RESULTS.read_text()) | {section: figures}
    _replace(RESULTS, json.dumps(results, indent=1) + "\n")


def publish() -> None:
    results = json.loads(RESULTS.read_text())

    def table(match: re.Match[str]) -> str:
        opening, section, closing = match.groups()
        if section not in results:  # A new section has no figures until its first run.
            return match[0]
        return f"{opening}{SECTIONS[section].tabulate(results[section]).markdown()}\n{closing}"

    _replace(PAGE, TABLE.sub(table, PAGE.read_text()))
    missed = "".join(SECTIONS[name].tabulate(figures).missed() for name, figures in results.items())
    _replace(TARGETS, MISSES.sub(lambda _: missed or "None.\n", TARGETS.read_text()))
    install("plot")
    run([CACHE / "floe/plot/bin/python", "-P", Path(__file__).with_name("plot.py"), RESULTS, PLOT])


def _replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


if __name__ == "__main__":
    publish()

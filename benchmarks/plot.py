"""Draws CPU time against size from the saved figures. It needs matplotlib.

Usage: PYTHON plot.py RESULTS.json PICTURE
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

FLOE, INMANTA = "#0072b2", "#d55e00"
TICKS = {1e-3: "1 ms", 1e-2: "10 ms", 0.1: "100 ms", 1: "1 s", 10: "10 s", 100: "100 s"}


def draw(axes: Any, workload: str, results: dict[str, Any]) -> None:
    def line(points: list[tuple[int, float]], style: str, colour: str, name: str) -> None:
        axes.loglog(*zip(*points, strict=True), style, color=colour, label=name, markersize=5)

    ours = results["scaling"][workload]
    line([(point["instances"], point["cpu_seconds"]) for point in ours], "o-", FLOE, "floe")
    compared = [c for c in results["curves"] + results["ratios"] if c["workload"] == workload]
    if compared:
        points = [(c["instances"], c["inmanta"]["cpu_seconds"]) for c in compared]
        line(points, "s-", INMANTA, f"inmanta-core {compared[0]['inmanta']['version']}")
    else:
        axes.text(0.5, 0.85, "inmanta-core fails", transform=axes.transAxes, ha="center")
    axes.set_title(workload, fontsize="medium")
    axes.set_yticks(list(TICKS), list(TICKS.values()))
    axes.minorticks_off()
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)


def main(results_path: Path, picture: Path) -> None:
    results = json.loads(results_path.read_text())
    # Text stays text, and the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "floe"})
    figure = Figure(figsize=(9, 5.6), layout="constrained")
    panels = figure.subplots(2, 3, sharex=True, sharey=True).flat
    for axes, workload in zip(panels, results["scaling"], strict=True):
        draw(axes, workload, results)
    figure.supxlabel("instances", fontsize="medium")
    figure.supylabel("whole-process CPU time", fontsize="medium")
    handles, names = panels[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

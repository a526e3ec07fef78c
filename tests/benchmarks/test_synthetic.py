"""The generator's shape and knobs, and the growth of floe's work on what it writes.

It runs bazel-bin/floe, or the binary that $FLOE names.
"""

import dataclasses
import os
import re
from pathlib import Path

import pytest

from benchmarks.harness.compilers import Floe
from benchmarks.synthetic.generator import PRESETS, Shape, generate

FLOE = Floe(Path(os.environ.get("FLOE", "bazel-bin/floe")).resolve())


@pytest.fixture
def write(tmp_path_factory):
    def project(**knobs):
        root = tmp_path_factory.mktemp("project")
        generate(Shape(**knobs), root)
        return root

    return project


def models(root):
    return {path.relative_to(root): path.read_text() for path in root.rglob("*.cf")}


def test_the_seed_decides_the_files(write):
    assert models(write(seed=5)) == models(write(seed=5)) != models(write(seed=6))


def test_it_is_shaped_like_a_large_project(write):
    root = write()
    assert len(list(root.glob("libs/*"))) >= 36
    assert len(models(root)) >= 200
    assert len(re.findall("^entity ", "".join(models(root).values()), re.MULTILINE)) >= 400


def test_the_share_of_wait_cycles_is_a_knob(write):
    none, half, full = (FLOE.counters(write(wait_cycle_percent=p)) for p in (0, 50, 100))
    assert none["wait_cycles"] == 0
    assert half["wait_cycles"] == pytest.approx(full["wait_cycles"] / 2, rel=0.1)
    assert 0 < full["wait_cycles"] < full["freezes"]


def test_fan_out_multiplies_the_components(write):
    one, three = (FLOE.counters(write(fan_out=n, wait_cycle_percent=100)) for n in (1, 3))
    assert three["wait_cycles"] == 3 * one["wait_cycles"] > 0


@pytest.mark.parametrize("knobs", [{"size": 1}, {"services": 1}, {"seed": 2, "services": 50}])
def test_odd_shapes_compile(write, knobs):
    assert FLOE.counters(write(**knobs))["instances"] > 0


def test_a_scan_would_visit_2_9_million_candidates_in_systemtenant(write):
    cycles = FLOE.counters(write(**dataclasses.asdict(PRESETS["systemtenant"])))["wait_cycles"]
    assert cycles * (cycles + 1) / 2 == pytest.approx(2.9e6, rel=0.02)


def test_ten_times_the_size_is_about_ten_times_the_work(write):
    small, large = FLOE.counters(write(size=36)), FLOE.counters(write(size=360))
    for name in ("statements", "instances", "freezes", "wait_cycles", "heap_operations"):
        assert 9 * small[name] < large[name] <= 11 * small[name], name
    assert small["comparisons"] < large["comparisons"] <= 15 * small["comparisons"]

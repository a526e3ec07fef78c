"""Compiles the project's model at ten small sizes."""

import shutil
from pathlib import Path

import pytest
from inmanta.module import Project

ROOT = Path(__file__).parents[3]
SLICES = "git_ops/active/sites"


@pytest.mark.parametrize("size", range(1, 11))
def test_each_site_has_resources(project, size):
    if (ROOT / SLICES).exists():
        slices = Path(Project.get().project_path, SLICES)
        slices.mkdir(parents=True, exist_ok=True)
        for number in range(size):
            shutil.copy(ROOT / SLICES / f"site{number}@v1.json", slices)
    _, _, model = (ROOT / "main.cf").read_text().partition("\n")
    project.compile(f"size = {size}\n{model}")
    assert any(f"site{size - 1}" in str(name) for name in project.resources)

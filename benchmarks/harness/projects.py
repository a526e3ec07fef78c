"""Projects with Python plugins, at any size."""

import shutil
import tempfile
from pathlib import Path

from benchmarks import carrier
from benchmarks.harness.process import ROOT


def _new_place(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch), "project")


def write_carrier(scratch: Path, services: int, files: int, partial: int | None = None) -> Path:
    return carrier.generate(_new_place(scratch), services, files, partial)


def write_tested(scratch: Path, name: str, size: int) -> Path:
    """One of the wheel's test projects, whose first line sets its size."""
    project = shutil.copytree(ROOT / "tests/python/projects" / name, _new_place(scratch))
    _, _, rest = (project / "main.cf").read_text().partition("\n")
    (project / "main.cf").write_text(f"size = {size}\n{rest}")
    return project


def write_subtypes(scratch: Path, count: int) -> Path:
    """As many subtypes of one entity as it has relations, and one instance."""
    lines = ["entity Base:\nend"]
    for n in range(count):
        lines += [f"entity Kind{n} extends Base:\nend", f"Base.to{n} [0:] -- Kind{n}"]
    lines += ["implement Kind0 using std::none", "Kind0()"]
    project = _new_place(scratch)
    project.mkdir()
    (project / "project.yml").write_text("name: subtypes\nmodulepath: libs\ndownloadpath: libs\n")
    (project / "main.cf").write_text("\n".join(lines) + "\n")
    return project

"""Projects with Python plugins, at any size."""

import shutil
import tempfile
from pathlib import Path

from benchmarks import carrier
from benchmarks.harness.process import ROOT, run

# The other tests of `std` deploy, or need a server.
STD_TESTS = [
    f"tests/test_{name}.py"
    for name in (
        *("agent", "agentconfig", "get_attribute", "mutables", "plugins"),
        *("template", "types", "unknown", "warnings"),
    )
]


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
    return _write_model(scratch, "\n".join(lines) + "\n")


def write_one_resource(scratch: Path) -> Path:
    return _write_model(scratch, 'import std::testing\nstd::testing::NullResource(name="one")\n')


def write_requires(scratch: Path, groups: int, width: int) -> Path:
    """In each group, each of `width` resources requires `width` others."""
    model = f"""\
import std::testing
for group in std::sequence({groups}):
    bases = [
        std::testing::NullResource(name=f"base-{{group}}-{{n}}") for n in std::sequence({width})
    ]
    for n in std::sequence({width}):
        std::testing::NullResource(name=f"service-{{group}}-{{n}}", requires=bases)
    end
end
"""
    return _write_model(scratch, model)


def _write_model(scratch: Path, model: str) -> Path:
    project = _new_place(scratch)
    project.mkdir()
    (project / "project.yml").write_text("name: model\nmodulepath: libs\ndownloadpath: libs\n")
    (project / "main.cf").write_text(model)
    return project


def unpack_std(scratch: Path, scripts: Path) -> Path:
    """The source distribution of the `std` that is installed beside those scripts."""
    name, place = "inmanta-module-std", _new_place(scratch)
    python = scripts / "python"
    program = f"import importlib.metadata as m; print(m.version('{name}'))"
    release = f"{name}=={run([python, '-c', program]).stdout.strip()}"
    run([python, "-m", "pip", "download", "--no-deps", "--no-binary", name, "-d", place, release])
    run(["tar", "-xf", next(place.iterdir()), "--strip-components=1"], place)
    # pytest-inmanta looks for the model where a checkout has it.
    (place / "model").symlink_to("inmanta_plugins/std/model")
    return place

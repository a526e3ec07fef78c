"""What a section of the benchmarks works with."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.harness.compilers import Floe, build, install_wheel
from benchmarks.harness.process import TURNS
from benchmarks.harness.workloads import write_project

TARGETS = ("//:floe", "//benchmarks/...")


@dataclass(frozen=True)
class Bench:
    scratch: Path
    given_binaries: Path | None = None
    given_scripts: Path | None = None
    # These two shorten the section `production`.
    rows: str = ""  # A pattern for the names of the rows to measure.
    turns: int = TURNS

    @cached_property
    def binaries(self) -> Path:
        """The bazel-bin folder of a build of TARGETS."""
        return (self.given_binaries or build(*TARGETS)).resolve()

    @cached_property
    def scripts(self) -> Path:
        """Those of an environment with the wheel, inmanta-core and the published modules."""
        return (self.given_scripts or install_wheel()).absolute()

    @property
    def floe(self) -> Floe:
        return Floe(self.binaries / "floe")

    def tool(self, name: str) -> Path:
        return self.binaries / "benchmarks" / name

    def project(self, workload: str, size: int) -> Path:
        return write_project(workload, size, self.scratch)

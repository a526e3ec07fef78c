"""What a section of the benchmarks works with."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.compilers import Floe
from benchmarks.harness.workloads import write_project

TARGETS = ("//:floe", "//benchmarks:all")


@dataclass(frozen=True)
class Bench:
    scratch: Path
    binaries: Path  # The bazel-bin folder of a build of TARGETS.

    @property
    def floe(self) -> Floe:
        return Floe(self.binaries / "floe")

    def tool(self, name: str) -> Path:
        return self.binaries / "benchmarks" / name

    def project(self, workload: str, size: int) -> Path:
        return write_project(workload, size, self.scratch)

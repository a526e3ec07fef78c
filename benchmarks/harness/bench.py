"""What a section of the benchmarks works with."""

import functools
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.compilers import Floe, build
from benchmarks.harness.workloads import write_project


@dataclass
class Bench:
    scratch: Path
    floe_binary: Path | None = None  # By default, the release build of this checkout.

    @functools.cached_property
    def floe(self) -> Floe:
        return Floe(self.floe_binary or build("//:floe"))

    def project(self, workload: str, size: int) -> Path:
        return write_project(workload, size, self.scratch)

"""The sections by name, in the order of a full run."""

from types import ModuleType

from benchmarks.sections import (
    caps,
    curves,
    determinism,
    machine,
    memory,
    pace,
    ratios,
    scaling,
    soak,
)

SECTIONS: dict[str, ModuleType] = {
    section.__name__.rpartition(".")[2]: section
    for section in (ratios, curves, scaling, pace, memory, determinism, caps, soak, machine)
}

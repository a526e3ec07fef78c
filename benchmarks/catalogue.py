"""The sections by name, in the order of a full run."""

from types import ModuleType

from benchmarks.sections import (
    caps,
    curves,
    determinism,
    machine,
    memory,
    pace,
    production,
    production_growth,
    ratios,
    scaling,
    soak,
    warm,
    warm_soak,
)

SECTIONS: dict[str, ModuleType] = {
    section.__name__.rpartition(".")[2]: section
    for section in (
        production,
        production_growth,
        warm,
        warm_soak,
        ratios,
        curves,
        scaling,
        pace,
        memory,
        determinism,
        caps,
        soak,
        machine,
    )
}

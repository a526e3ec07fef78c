"""The sections by name, in the order of a full run."""

from types import ModuleType

from benchmarks.sections import (
    caps,
    checking,
    curves,
    determinism,
    diffing,
    editor,
    heaps,
    machine,
    memory,
    pace,
    patches,
    production,
    production_growth,
    published,
    ratios,
    scaling,
    scheduler,
    soak,
    warm,
    warm_soak,
)

SECTIONS: dict[str, ModuleType] = {
    section.__name__.rpartition(".")[2]: section
    for section in (
        production,
        production_growth,
        published,
        patches,
        warm,
        warm_soak,
        ratios,
        curves,
        scaling,
        pace,
        memory,
        checking,
        editor,
        diffing,
        determinism,
        caps,
        soak,
        heaps,
        scheduler,
        machine,
    )
}

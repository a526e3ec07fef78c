"""Makes the program of a seed. `generator.py SEED FOLDER` writes it as a project."""

import random
import sys
from pathlib import Path

from parts import (
    copies,
    faults,
    kept,
    managers,
    mutations,
    network,
    objects,
    references,
    resources,
    surroundings,
    templates,
    walkers,
)
from program import Part, Program

# Each kind of part, with its weight.
KINDS = {
    copies.read_argument: 8,
    copies.copy_dataclass: 3,
    faults.failing_call: 0.6,
    faults.wrong_freeze: 0.3,
    kept.allocator: 3,
    kept.kept_context: 3,
    kept.kept_value: 4,
    managers.dependency_manager: 5,
    managers.export_plugin: 3,
    mutations.mutated_value: 10,
    objects.own_object: 6,
    references.references: 6,
    resources.resource_class: 12,
    surroundings.core_library: 0.6,
    surroundings.introspection: 2,
    surroundings.mocked_std: 2,
    templates.own_environment: 4,
    templates.template: 10,
    walkers.walker: 12,
}


def generate(seed):
    rng = random.Random(seed)
    kinds = rng.choices(list(KINDS), list(KINDS.values()), k=rng.randint(2, 6))
    parts = []
    for number, kind in enumerate([network.network, *kinds]):
        parts.append(Part(kind.__name__, number, rng))
        kind(parts[-1])
    return Program(parts)


if __name__ == "__main__":
    generate(int(sys.argv[1])).write(Path(sys.argv[2]))

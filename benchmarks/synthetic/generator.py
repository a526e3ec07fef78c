"""Writes the project: four shared modules, one module a service, and the tenants' plans."""

import random
from dataclasses import dataclass
from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).parent / "templates"
SITES = 8
TENANTS_PER_DEVICE = 4
SERVICES_PER_PLAN = 3
KINDS = ("api", "broker", "cache", "gateway", "indexer", "proxy", "store", "worker")
DEFAULTS = {"int": "30", "float": "0.5", "bool": "true", "string": '"auto"', "string[]": '["x"]'}


@dataclass(frozen=True)
class Shape:
    """The generator's knobs. The same shape always gives the same files."""

    size: int = 24  # Tenants.
    fan_out: int = 2  # Components of each kind in a service.
    wait_cycle_percent: int = 50  # Of the components, those whose rule is a wait cycle.
    services: int = 36  # Modules, beside the shared ones.
    seed: int = 1


PRESETS = {
    "small": Shape(),
    "systemtenant": Shape(size=158),
    "million": Shape(size=6450),
}


def generate(shape: Shape, root: Path) -> None:
    """Writes the project into the folder `root`, which is made if it is missing."""
    for path, text in _files(shape).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def _files(shape: Shape) -> dict[str, str]:
    rng = random.Random(shape.seed)
    shared = {
        "sites": SITES,
        "devices": 1 + shape.size // TENANTS_PER_DEVICE,
        "wait_cycle_percent": shape.wait_cycle_percent,
    }
    modules = {
        name: {"_init": _fill(f"{name}.cf", **shared)}
        for name in ("core", "infra", "tenancy", "component")
    }
    services = [f"service{number:02}" for number in range(shape.services)]
    modules |= {name: _service(name, shape.fan_out, rng) for name in services}
    plans = _plans(services, rng)
    modules["plans"] = {"_init": "# One file for each set of services.\n", **plans}

    files = {"project.yml": _fill("project.yml"), "main.cf": _main(list(plans), shape.size)}
    for module, models in modules.items():
        files[f"libs/{module}/module.yml"] = _fill("module.yml", module=module)
        files |= {f"libs/{module}/model/{name}.cf": text for name, text in models.items()}
    return files


def _service(module: str, fan_out: int, rng: random.Random) -> dict[str, str]:
    """A chain of base entities, a few kinds of component on it, and the service that makes them."""
    layers = [f"Layer{level}" for level in range(rng.randint(4, 8))]
    kinds = sorted(rng.sample(KINDS, rng.randint(3, 7)))
    models = {"layers": _layers(layers, rng)}
    constructors = []
    for kind in kinds:
        names = {"module": module, "kind": kind, "entity": kind.title()}
        parent = rng.choice(layers[-3:])
        models[kind] = _fill("kind.cf", **names, parent=parent, threshold=rng.randrange(100))
        offset, port = rng.randrange(100), rng.randrange(1024, 9000)
        constructors.append(_fill("constructor.cf", **names, offset=offset, port=port))
    models["_init"] = _fill(
        "service.cf",
        module=module,
        imports="\n".join(f"import {module}::{kind}" for kind in kinds),
        fan_out=fan_out,
        constructors="".join(constructors).rstrip(),
    )
    return models


def _layers(layers: list[str], rng: random.Random) -> str:
    entities = []
    for parent, entity in zip(["component::Component", *layers], layers, strict=False):
        type_name, default = rng.choice(list(DEFAULTS.items()))
        attribute = {"type": type_name, "attribute": f"{entity.lower()}_option", "default": default}
        entities.append(_fill("layer.cf", entity=entity, parent=parent, **attribute))
    return _fill(
        "layers.cf",
        priority=rng.randrange(100),
        retries=rng.randrange(10),
        layers="".join(entities).rstrip(),
    )


def _plans(services: list[str], rng: random.Random) -> dict[str, str]:
    """Deals the services out over plans, so that every module is used."""
    deck = rng.sample(services, len(services))
    hands = [deck[i : i + SERVICES_PER_PLAN] for i in range(0, len(deck), SERVICES_PER_PLAN)]
    return {
        f"plan{number:02}": _fill(
            "plan.cf",
            imports="\n".join(f"import {name}" for name in hand),
            subscriptions="\n".join(
                f'    {name}::Service(tenant=self, name="{name}")' for name in hand
            ),
        )
        for number, hand in enumerate(hands)
    }


def _main(plans: list[str], size: int) -> str:
    text = "".join(f"import plans::{plan}\n" for plan in plans)
    for number, plan in enumerate(plans):
        first, last = size * number // len(plans), size * (number + 1) // len(plans)
        text += _fill("tenants.cf", plan=plan, first=first, count=last - first)
    return text


def _fill(template: str, /, **values: object) -> str:
    return Template((TEMPLATES / f"{template}.in").read_text()).substitute(values)

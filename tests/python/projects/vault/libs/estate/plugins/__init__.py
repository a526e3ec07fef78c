import dataclasses
from collections.abc import Sequence

from inmanta.plugins import plugin
from inmanta.references import Reference, reference
from inmanta.resources import PurgeableResource, resource


@dataclasses.dataclass(frozen=True)
class Plan:
    name: str
    tier: str
    cores: int
    disks: list[int]
    note: str | None


@dataclasses.dataclass(frozen=True)
class Login:
    user: str | Reference[str]
    password: str | Reference[str]


@reference("estate::Stored")
class Stored(Reference[Login]):
    def __init__(self, path: str | Reference[str]):
        super().__init__()
        self.path = path

    def resolve(self, logger) -> Login:
        return Login("admin", self.resolve_other(self.path, logger))


@plugin
def plans(count: int) -> Sequence[Plan]:
    tiers = ("gold", "silver", "bronze")
    return [Plan(f"db{n}", tiers[n % 3], 1 + n % 8, [10, 20 + n % 5], None) for n in range(count)]


@plugin
def scale(plan: Plan, factor: int) -> Plan:
    return dataclasses.replace(plan, cores=plan.cores * factor, disks=[*plan.disks, 5 * factor])


@plugin
def disk(plan: Plan, number: int) -> int:
    return plan.disks[number]


@plugin
def memory(plan: Plan) -> str:
    return f"{plan.cores * (8 if plan.tier == 'gold' else 2)}G"


@plugin
def login(path: str) -> Reference[Login]:
    return Stored(path)


@resource("estate::Setting", agent="agent", id_attribute="key")
class Setting(PurgeableResource):
    fields = ("key", "content", "secrets")

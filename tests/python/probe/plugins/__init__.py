"""Plugins that use each part of inmanta-core's plugin API."""

import dataclasses
import json
import logging
import sys
import warnings
from collections.abc import Mapping, Sequence

from inmanta.agent.handler import CRUDHandler, provider
from inmanta.ast import OptionalValueException
from inmanta.compiler import finalizer
from inmanta.execute.util import Unknown
from inmanta.plugins import Context, PluginException, deprecated, plugin
from inmanta.references import Reference, reference
from inmanta.resources import PurgeableResource, resource
from inmanta.util import internal_json_encoder
from inmanta.warnings import InmantaWarning

counter = 0
kept = []


def inmanta_reset_state():
    global counter
    counter = 0


@plugin
def show(value: "any") -> "string":
    return json.dumps(value, default=internal_json_encoder, sort_keys=True)


@plugin
def echo(value: object | Reference) -> object | Reference:
    return value


@plugin
def evaluate(expression: str) -> object:
    return eval(expression)


@plugin
def type_name(value: object | Reference) -> str:
    return type(value).__name__


@plugin
def signature(
    a: int, b: str = "b", *rest: float, c: bool, d: int | None = None, **more: str
) -> str:
    return repr((a, b, rest, c, d, more))


@plugin
def total(numbers: Sequence[int], by_name: Mapping[str, int]) -> int:
    return sum(numbers) + sum(by_name.values())


@plugin
def is_even(number: int) -> bool:
    return number % 2 == 0


@plugin
def halve(number: "probe::even") -> "probe::even":
    return number // 2


@plugin
def weigh(node: "probe::Node") -> int:
    return node.weight + sum(weigh(child) for child in node.children)


@plugin
def tries_to_weigh(node: "probe::Node") -> int:
    tries = next_number()
    weigh(node)
    return tries


@plugin
def find(node: "probe::Node", name: str) -> object:
    return node._type().lookup_index([("name", name)], None)


@plugin
def adopt(child: "probe::Node", parent: "probe::Node") -> None:
    child._get_instance().set_attribute("parent", parent._get_instance(), None)


@plugin
def parent_name(node: "probe::Node") -> str:
    try:
        return node.parent.name
    except OptionalValueException:
        return "(none)"


@plugin
def describe(context: Context, node: "probe::Node") -> str:
    entity = node._type()
    children = entity.get_attribute("children")
    return repr(
        [
            str(entity),
            entity is context.get_type("probe::Leaf"),
            entity.get_all_parent_names(),
            entity.get_indices(),
            sorted(set(entity.get_all_attribute_names())),
            (children.low, children.high, children.end.name, children.end.is_optional()),
            [annotation.get_value() for annotation in children.source_annotations],
            entity.get_default("weight").as_constant(),
            str(entity.get_attribute("tags").type),
            node._get_instance().location.lnr,
            context.owner.namespace.get_full_name(),
        ]
    )


@plugin
def count_instances(context: Context, entity: str, after: object) -> int:
    return len(context.get_type(entity).get_all_instances())


@plugin
def look_up(context: Context, name: str) -> object:
    return context.get_resolver().lookup(name).get_value()


@plugin
def unknown() -> object:
    return Unknown(source="probe")


@plugin(allow_unknown=True)
def source_of(value: object) -> object:
    return value.source if isinstance(value, Unknown) else None


@plugin
def refuse(reason: str) -> None:
    raise PluginException(reason)


@plugin
def crash() -> int:
    return _divide(1, 0)


def _divide(a, b):
    return a // b


@deprecated(replaced_by="probe::echo")
@plugin
def old() -> int:
    return 1


class Marked(str):
    pass


@plugin
def marked(text: str) -> str:
    return Marked(text)


@plugin
def next_number() -> int:
    global counter
    counter += 1
    return counter


@plugin
def chatter(text: str) -> None:
    print(f"printed {text}")
    print(f"complained {text}", file=sys.stderr)
    logging.getLogger(__name__).warning("logged %s", text)
    warnings.warn(InmantaWarning(f"warned {text}"), stacklevel=1)


def _say_goodbye():
    print("finalized")


@plugin
def finalize_later(fails: bool = False) -> None:
    finalizer((lambda: _divide(1, 0)) if fails else _say_goodbye)


@plugin
def keep(node: "probe::Node") -> object:
    """Returns the first node that it was ever given, which no reset forgets."""
    kept.append(node)
    return kept[0]


@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    y: int | None
    labels: list[str]


@plugin
def mirror(point: Point) -> Point:
    return Point(-point.x, point.y, [*point.labels, "mirrored"])


@plugin
def misplace() -> Point:
    return Point("nowhere", None, [])


@plugin
def line(length: int) -> list[Point]:
    return [Point(x, None, []) for x in range(length)]


@dataclasses.dataclass(frozen=True)
class Login:
    user: str | Reference[str]
    password: str | Reference[str]


@reference("probe::Vault")
class Vault(Reference[Login]):
    def __init__(self, path):
        super().__init__()
        self.path = path

    def resolve(self, logger):
        return Login("admin", "secret")


@plugin
def vault(path: str) -> Reference[Login]:
    return Vault(path)


@plugin
def vault_path(login: Reference[Login]) -> str:
    return login.path


@resource("probe::Item", agent="agent", id_attribute="name")
class Item(PurgeableResource):
    fields = ("name", "content", "digest")

    @staticmethod
    def get_digest(exporter, item):
        return exporter.upload_file(f"a file for {item.name}")


@provider("probe::Item", name="probe")
class ItemHandler(CRUDHandler[Item]):
    """Gives the export some code to upload."""

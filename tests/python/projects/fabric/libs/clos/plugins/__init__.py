"""Plugins in both styles: annotated with model type names, and with Python types."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from inmanta.ast import OptionalValueException
from inmanta.execute.util import Unknown
from inmanta.plugins import Context, ModelType, PluginException, plugin

type Port = Annotated[Any, ModelType["clos::Port"]]

DELIVERIES = Path(__file__).parent.parent / "files" / "deliveries.json"


@plugin
def is_private_asn(asn: "int") -> "bool":
    return 64512 <= asn <= 65534 or 4200000000 <= asn <= 4294967294


@plugin
def port_name(position: int, *, card: int = 1) -> str:
    return f"Ethernet{card}/{position + 1}"


@plugin
def by_position(ports: Sequence[Port]) -> list[Port]:
    """Sorts ports as a switch lists them: Ethernet1/2 before Ethernet1/10."""
    return sorted(
        ports, key=lambda port: [int(n) for n in port.name.removeprefix("Ethernet").split("/")]
    )


@plugin
def labels(**values: "string?") -> "dict":
    return {key: value for key, value in values.items() if value is not None}


@plugin
def serial_number(switch: "clos::Switch") -> "string":
    """Unknown for a switch that is still on order."""
    batch = json.loads(DELIVERIES.read_text())[switch.role]
    if switch.number >= batch["delivered"]:
        return Unknown(source=switch)
    return f"{batch['prefix']}{switch.number:06d}"


@plugin
def cabling(links: "clos::Link[]") -> "dict[]":
    rows = [
        {
            "leaf": link.leaf.name,
            "spine": link.spine.name,
            "ports": sorted(end.name for end in link.ends),
        }
        for link in links
    ]
    return sorted(rows, key=lambda row: (row["leaf"], row["spine"]))


def _faces_server(port: Port) -> bool:
    try:
        port.server
    except OptionalValueException:
        return False
    return True


@plugin
def capacity(context: Context, fabric: "clos::Fabric", min_leaves: "int" = 1) -> "dict":
    """Walks every port of every leaf, so it is retried until those relations are complete."""
    leaf_type = context.get_type("clos::Leaf")
    leaves = [switch for switch in fabric.switches if switch._type() is leaf_type]
    if len(leaves) < min_leaves:
        raise PluginException(
            f"fabric {fabric.name} needs at least {min_leaves} leaves, and has {len(leaves)}"
        )
    ports = [port for leaf in leaves for port in leaf.ports]
    down = sum(port.speed for port in ports if _faces_server(port))
    up = sum(port.speed for port in ports) - down
    return {
        "leaves": len(leaves),
        "server_gbps": down,
        "uplink_gbps": up,
        "oversubscription": down / up,
    }

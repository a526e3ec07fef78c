"""The schema of a site's slice."""

from collections.abc import Sequence
from typing import ClassVar

from inmanta_plugins.git_ops.slice import EmbeddedSliceObjectABC, SliceObjectABC
from inmanta_plugins.git_ops.store import SliceStore


class Port(EmbeddedSliceObjectABC):
    keys: ClassVar[Sequence[str]] = ("number",)

    number: int
    vlan: int


class Site(SliceObjectABC):
    keys: ClassVar[Sequence[str]] = ("address",)

    address: str
    ports: Sequence[Port]


STORE = SliceStore(name="sites", folder="inmanta:///files/sites/", schema=Site)

"""What the views of types, scopes and instances ask of the model that makes them."""

from typing import Any, Protocol

from inmanta.ast import Namespace
from inmanta.ast.attribute import Attribute, RelationAttribute
from inmanta.ast.entity import Implementation
from inmanta.ast.type import Type
from inmanta.plugins import Plugin

from floe_inmanta import _native
from floe_inmanta.core.locations import Places


class Source(Protocol):
    session: _native.Session
    catalogue: _native.Catalogue
    places: Places
    plugins: dict[str, Plugin]

    def namespace(self, name: str) -> Namespace | None: ...
    def home_of(self, full_name: str) -> tuple[Namespace | None, str]: ...
    def find_type(self, full_name: str) -> Type | None: ...
    def base_type(self, name: str) -> Type: ...
    def entity(self, number: int) -> Any: ...
    def implementation(self, number: int) -> Implementation: ...
    def relation(self, number: int) -> RelationAttribute: ...


class InstanceType(Protocol):
    model: Source
    session: _native.Session
    namespace: Namespace

    @property
    def ancestry(self) -> set[int]: ...
    def get_attribute(self, name: str) -> Attribute | None: ...
    def get_all_attribute_names(self) -> list[str]: ...

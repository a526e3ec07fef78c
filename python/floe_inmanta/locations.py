"""Places in the model, as inmanta-core's classes hold them."""

import os

from inmanta.ast import Locatable, LocatableString, Namespace, Range

from floe_inmanta.descriptions import Place

NO_SPAN = (0, 0)


class SourceRange(Range):
    """A range that floe can show in a diagnostic."""

    __slots__ = ("span",)

    def __init__(self, place: Place) -> None:
        file, line, column, end_line, end_column, span = place or (b"internal", 1, 1, 1, 1, NO_SPAN)
        super().__init__(os.fsdecode(file), line, column, end_line, end_column)
        self.span = span


class Statement(Locatable):
    """What inmanta-core reads from a statement when it calls a plugin or reports an error."""

    def __init__(self, name: str, namespace: Namespace, place: Place) -> None:
        super().__init__()
        self.name = name
        self.namespace = namespace
        self.location = SourceRange(place)

    def get_namespace(self) -> Namespace:
        return self.namespace

    def __repr__(self) -> str:
        return self.name


def type_name(name: str, namespace: Namespace) -> LocatableString:
    return LocatableString(name, SourceRange(None), 0, namespace)

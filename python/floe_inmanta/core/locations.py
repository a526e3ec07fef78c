"""Places in the model, as inmanta-core's classes hold them."""

import os
from dataclasses import dataclass

from inmanta.ast import Locatable, LocatableString, Location, Namespace, Range

from floe_inmanta.descriptions import Place, Span, Where


class SourceRange(Range):
    """A range that floe can show in a diagnostic."""

    __slots__ = ("span",)
    span: Span


class SourceLine(Location):
    """The same where inmanta-core has only a line, and so shows no column."""

    __slots__ = ("span",)

    def __init__(self, place: SourceRange) -> None:
        super().__init__(place.file, place.lnr)
        self.span = place.span


@dataclass(frozen=True)
class Places:
    """Names files as inmanta-core does: the main one as it was given, and others in full."""

    project_path: str = os.curdir
    main_file: str = ""
    shown_main_file: str = ""
    root: str = ""

    def range(self, place: Place) -> SourceRange:
        file, line, column, end_line, end_column, span = place or ("internal", 1, 1, 1, 1, (0, 0))
        if file == self.shown_main_file:
            file = os.path.join(self.project_path, self.main_file)
        elif place and not file.startswith("<"):
            file = os.path.join(self.root, file)
        result = SourceRange(file, line, column, end_line, end_column)
        result.span = span
        return result

    def name(self, text: str, namespace: Namespace | None, place: Place) -> LocatableString:
        return LocatableString(text, self.range(place), 0, namespace)


def where(location: Location | None) -> Where:
    if location is None:
        return None
    if isinstance(location, SourceRange | SourceLine):
        return location.span
    return os.fsencode(os.path.abspath(location.file)), location.lnr


class Statement(Locatable):
    """What inmanta-core reads from a statement when it calls a plugin or reports an error."""

    def __init__(self, name: str, namespace: Namespace | None, location: Location) -> None:
        super().__init__()
        self.name = self.class_type = name
        self.namespace = namespace
        self.location = location

    def get_namespace(self) -> Namespace | None:
        return self.namespace

    def __repr__(self) -> str:
        return self.name

    pretty_print = __repr__

"""pytest-inmanta has inmanta-core read the same few metadata files ten times for each test."""

import copy
import functools
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TextIO

from inmanta import module


@functools.lru_cache(maxsize=256)
def _fields(parser: type[module.RawParser], text: str) -> Mapping[str, object]:
    return parser.parse(text)


def parse_each_text_once(patch: Any) -> None:
    """inmanta-core still checks the fields each time. `patch` is a pytest.MonkeyPatch."""
    original = module.Metadata.parse.__func__

    def parse(kind: Any, source: str | TextIO) -> object:
        if not isinstance(source, str) and source.seekable():
            start = source.tell()
            with suppress(Exception):  # inmanta-core then raises it, with the name of the file.
                return kind(**copy.deepcopy(_fields(kind._raw_parser, source.read())))
            source.seek(start)
        return original(kind, source)

    patch.setattr(module.Metadata, "parse", classmethod(parse))

"""Does once what each compile would do at its start. No module's code is imported."""

import argparse
import gc
import importlib
import importlib.util
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from floe_inmanta import startup

_IMPORTS = (
    "floe_inmanta.commands",
    "floe_inmanta.compile_command",
    "floe_inmanta.export_command",
    "floe_inmanta.switch",
)
# What `std` and most modules import, where it is installed.
_COMMON = ("jinja2", "jinja2.ext", "ipaddress", "pydantic.networks", "yaml")


class Loaded(NamedTuple):
    parser: argparse.ArgumentParser  # inmanta-core's.
    variables: set[bytes]  # Of the environment: those that the imports have read.


def load() -> Loaded:
    with _noting_variables() as variables:
        with startup.importing_core():
            for name in _IMPORTS:
                importlib.import_module(name)
        for name in filter(lambda name: importlib.util.find_spec(name.partition(".")[0]), _COMMON):
            importlib.import_module(name)
        from floe_inmanta.core import warming

        warming.warm_up()
    parser = warming.make_parser()
    gc.collect()
    gc.freeze()
    return Loaded(parser, variables)


@contextmanager
def _noting_variables() -> Iterator[set[bytes]]:
    names: set[bytes] = set()
    kind = type(os.environ)
    read = kind.__getitem__

    def note(environment: "os._Environ[str]", name: str) -> str:
        names.add(os.fsencode(name))
        return read(environment, name)

    kind.__getitem__ = note  # type: ignore[method-assign]
    try:
        yield names
    finally:
        kind.__getitem__ = read  # type: ignore[method-assign]

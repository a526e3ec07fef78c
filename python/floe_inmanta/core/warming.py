"""What inmanta-core makes anew in each process, and that depends on no project and no setting."""

import argparse
import importlib
import sys

import inmanta.app
from inmanta import module, references
from inmanta.ast import export
from inmanta.protocol import common

from floe_inmanta.core import shortcuts

_USED_BY_COMMANDS = (
    "inmanta.compiler.help.explainer",
    "inmanta.parser.plyInmantaParser",
    "inmanta.protocol",
    "tornado.platform.asyncio",
    "tornado.simple_httpclient",
)


def warm_up() -> None:
    for name in _USED_BY_COMMANDS:
        dir(importlib.import_module(name))  # That runs a postponed one.
    len(common.MethodProperties.methods)
    for home in (module, references, export):
        for kind in list(vars(home).values()):
            if (
                isinstance(kind, type)
                and kind.__module__ == home.__name__
                and hasattr(kind, "model_rebuild")
            ):
                kind.model_rebuild(raise_errors=False)
    shortcuts.install_in_core()


def keep_parser() -> argparse.ArgumentParser:
    """Its messages name the program as those of `floe export` do."""
    sys.argv[0] = "floe"
    parser: argparse.ArgumentParser = inmanta.app.cmd_parser()
    inmanta.app.cmd_parser = lambda: parser
    return parser

"""What inmanta-core makes anew in each process, and that depends on no project and no setting."""

import argparse
import importlib
import sys

import inmanta.app
from inmanta.protocol import common

from floe_inmanta.core import deferred_models, shortcuts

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
    deferred_models.build("inmanta.ast.export", "inmanta.module", "inmanta.references")
    shortcuts.install_in_core()


def keep_parser() -> argparse.ArgumentParser:
    """Its messages name the program as those of `floe export` do."""
    sys.argv[0] = "floe"
    parser: argparse.ArgumentParser = inmanta.app.cmd_parser()
    inmanta.app.cmd_parser = lambda: parser
    return parser

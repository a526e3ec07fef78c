"""What inmanta-core makes anew in each process, and that depends on no project and no setting."""

import argparse
import importlib
import sys

import inmanta.app
from inmanta.protocol import common

from floe_inmanta.core import deferred_models, shortcuts

_USED_BY_COMMANDS = (
    "asyncio",
    "concurrent.futures",
    "importlib.metadata",
    "inmanta.compiler.help.explainer",
    "inmanta.data.model",
    "inmanta.module",
    "inmanta.parser.plyInmantaParser",
    "inmanta.protocol",
    "inmanta.protocol.rest.client",
    "packaging.requirements",
    "tornado.platform.asyncio",
    "tornado.simple_httpclient",
    "tornado.web",
)


def warm_up() -> None:
    for name in _USED_BY_COMMANDS:
        dir(importlib.import_module(name))  # That runs a postponed one.
    len(common.MethodProperties.methods)
    deferred_models.build("inmanta.ast.export", "inmanta.module", "inmanta.references")
    shortcuts.install_in_core()


def make_parser() -> argparse.ArgumentParser:
    """Its messages name the program as those of `floe export` do."""
    sys.argv[0] = "floe"
    parser: argparse.ArgumentParser = inmanta.app.cmd_parser()
    return parser

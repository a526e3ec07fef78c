"""`floe export`: inmanta-core's own command, with floe as its compiler."""

import os
import sys
from functools import partial

import inmanta.app

from floe_inmanta import _native, seam
from floe_inmanta.core import hooks

_OWN_FLAGS = """\
Beside the flags below, floe export takes --shuffle, --stats, --stats-json, --profile, --trace and
the --max-... flags. `floe compile --help` describes them.
"""


def run(options: _native.Options) -> int:
    arguments = [os.fsdecode(word) for word in options.core_arguments]
    parser = inmanta.app.cmd_parser()
    if {"-h", "--help"} & set(arguments):
        print(_OWN_FLAGS)
    if unknown := parser.parse_known_args(arguments)[1]:
        parser.exit(
            2, f"error: unexpected argument `{unknown[0]}`\nhelp: run `floe export --help`\n"
        )
    hooks.replace_compiler(inmanta.app, partial(seam.compile_with, options))
    sys.argv[1:] = arguments
    inmanta.app.app()
    return 0

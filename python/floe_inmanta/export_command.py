"""`floe export`: inmanta-core's own command, with floe as its compiler."""

import sys
from collections.abc import Sequence
from functools import partial

import inmanta.app

from floe_inmanta import seam
from floe_inmanta._native import check_flags


def run(arguments: Sequence[str]) -> int:
    parser = inmanta.app.cmd_parser()
    _, unknown_to_core = parser.parse_known_args(arguments)
    try:
        check_flags(unknown_to_core)
    except ValueError as error:
        parser.exit(2, f"error: {str(error).removeprefix('error: ').strip()}\n")
    inmanta.app.do_compile = partial(seam.do_compile, flags=unknown_to_core)
    sys.argv[1:] = arguments
    inmanta.app.app()
    return 0

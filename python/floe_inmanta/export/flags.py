"""The command line of `floe export`, which is that of `inmanta export`.

The options keep inmanta-core's names, since export plugins and its logging read them.
"""

import argparse
from collections.abc import Sequence
from typing import Any

_OWN_FLAGS = (
    "floe export also takes --shuffle, --stats, --stats-json, --profile, --trace and the "
    "--max-... flags, which `floe compile --help` describes. `floe --help` has the flags that go "
    "before the command."
)
_LOG_LEVELS = ("0", "1", "2", "3", "4", "ERROR", "WARNING", "INFO", "DEBUG", "TRACE")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """`arguments` is the whole line after `floe`. It exits for help, and on a wrong call."""
    parser = argparse.ArgumentParser(prog="floe", add_help=False)
    _add_general_flags(parser)
    commands = parser.add_subparsers(prog="floe", required=True)
    _add_export_flags(commands.add_parser("export", epilog=_OWN_FLAGS))
    parser.set_defaults(component="compiler", profile=False, other=[])
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        parser.exit(
            2, f"error: unexpected argument `{unknown[0]}`\nhelp: run `floe export --help`\n"
        )
    return options


def _add_general_flags(parser: argparse.ArgumentParser) -> None:
    """`floe --help` describes these."""
    add = parser.add_argument_group().add_argument
    add("-c", "--config", dest="config_file")
    add("--config-dir", default="/etc/inmanta/inmanta.d")
    add("--logging-config")
    add("--log-file")
    add("--log-file-level", choices=_LOG_LEVELS, default="INFO")
    add("--timed-logs", dest="timed", action="store_true")
    add("--keep-logger-names", action="store_true")
    add("--warnings", choices=("warn", "ignore", "error"), default="warn")
    add("-v", "--verbose", action="count", default=0)
    add("-X", "--extended-errors", dest="errors", action="store_true")


def _add_export_flags(parser: argparse.ArgumentParser) -> None:
    def value(flag: str, metavar: str, text: str, **more: Any) -> None:
        group.add_argument(flag, metavar=metavar, help=text, **more)

    def switch(flags: str, text: str, action: Any = "store_true", **more: Any) -> None:
        group.add_argument(*flags.split(), action=action, help=text, **more)

    group = parser.add_argument_group("the compile")
    value("-f", "FILE", "The main file (default main.cf)", dest="main_file", default="main.cf")
    value("-e", "ID", "The environment to compile for", dest="environment")
    switch("--export-compile-data", "Write the errors in inmanta-core's JSON")
    value("--export-compile-data-file", "FILE", "Where to write them (default compile_data.json)")
    switch("-v --verbose", "Log more, for each time given", "count", default=argparse.SUPPRESS)
    switch("-X --extended-errors", "Show tracebacks", dest="errors", default=argparse.SUPPRESS)
    switch("--no-cache", "Has no effect", "store_false", dest="feature_compiler_cache")
    switch("--strict-deps-check", "Has no effect")
    switch("--no-strict-deps-check", "Has no effect")

    group = parser.add_argument_group("the export")
    value("-j", "FILE", "Write the resources to this file, and not to the server", dest="json")
    switch("-g", "Write the graph of requirements to dependencies.dot", dest="depgraph")
    value("--export-plugin", "NAME", "Run this export plugin, and not the configured ones")
    value("--metadata", "TEXT", "Why this version is made: a JSON object, or a message")
    switch("-d", "Deploy the new version", dest="deploy")
    switch("--full", "With -d, deploy every resource again", dest="full_deploy")

    group = parser.add_argument_group("a partial export")
    switch("--partial", "Replace only the resource sets of this model", dest="partial_compile")
    value(
        "--delete-resource-set",
        "NAME",
        "Remove this set, and those that INMANTA_REMOVED_RESOURCE_SET_ID lists",
        action="append",
    )
    switch("--soft-delete", "Keep such a set if this model has resources in it")
    switch("--allow-handler-code-update", "Accept other code of handlers than the last version's")

    group = parser.add_argument_group("the server")
    value("--server_address", "HOST", "Its name or address", dest="server")
    value("--server_port", "PORT", "Its port", dest="port")
    value("--token", "TOKEN", "The token to sign in with")
    switch("--ssl", "Whether to connect with TLS", argparse.BooleanOptionalAction)
    value("--ssl-ca-cert", "FILE", "The certificate authority to trust", dest="ca_cert")

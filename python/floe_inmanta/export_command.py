"""`floe export`, with the flags, the configuration and the exit statuses of `inmanta export`."""

import argparse
import json
import logging
import os
import socket
import sys
import traceback
from typing import Any

from inmanta import const, export, tracing

from floe_inmanta import _native, compiler_hook
from floe_inmanta.core import project
from floe_inmanta.export import exporter, flags, settings, summary


def run(options: _native.Options, arguments: list[bytes]) -> int:
    """`arguments` is the command line without floe's own flags."""
    sys.argv[1:] = map(os.fsdecode, arguments)
    asked = flags.parse(sys.argv[1:])
    parent = {name: os.environ[name] for name in [const.TRACEPARENT] if name in os.environ}
    try:
        settings.apply(asked)
        with tracing.attach_context(parent):
            return _compile_and_export(options, asked)
    except (Exception, KeyboardInterrupt) as error:
        text = "".join(traceback.format_exception(error)) if asked.errors else ""
        print(text + summary.describe(error), file=sys.stderr)
        return 1


def _compile_and_export(options: _native.Options, asked: argparse.Namespace) -> int:
    removed_sets = _removed_sets(asked)
    metadata = _metadata(asked.metadata)
    tracing.configure_logfire("compiler")
    project.open_nearest(asked.main_file)
    try:
        with tracing.span("compiler"):
            types, root = compiler_hook.compile_with(options)
    except Exception as error:
        summary.show_failure("COMPILATION", error, asked.errors)
        return 1

    with tracing.span("exporter"):
        running = exporter.create(asked)
        try:
            version, _ = running.run(
                types,
                root,
                metadata=metadata,
                export_plugin=asked.export_plugin,
                partial_compile=asked.partial_compile,
                resource_sets_to_remove=removed_sets,
                allow_handler_code_update=asked.allow_handler_code_update,
            )
        except Exception as error:
            summary.show_failure("EXPORT", error, asked.errors)
            return 1
        if asked.deploy:
            _deploy(running, version, asked.full_deploy)
    summary.show_success()
    return 0


def _removed_sets(asked: argparse.Namespace) -> list[str]:
    listed = os.environ.get(const.INMANTA_REMOVED_SET_ID, "").split()
    names = sorted({*(asked.delete_resource_set or ()), *listed})
    if names and not asked.partial_compile:
        raise ValueError(
            f"--delete-resource-set or {const.INMANTA_REMOVED_SET_ID} names `{names[0]}`, "
            "but only an export with --partial can remove a resource set"
        )
    return names


def _metadata(given: str | None) -> dict[str, Any]:
    """What the orchestrator shows beside the version. Its defaults are those of inmanta-core."""
    try:
        metadata = json.loads(given) if given else {"message": "Manual compile on the CLI by user"}
    except ValueError:
        metadata = None
    if not isinstance(metadata, dict):
        metadata = {"message": given}
    user = {"cli-user": os.environ["USERNAME"]} if "USERNAME" in os.environ else {}
    return {**user, "hostname": socket.gethostname(), "type": "manual", **metadata}


def _deploy(running: export.Exporter, version: int, is_full: bool) -> None:
    logging.getLogger("inmanta").info("Asking the server to deploy version %d", version)
    method = const.AgentTriggerMethod.get_agent_trigger_method(is_full)
    running.client.release_version(export.cfg_env.get(), version, True, method)

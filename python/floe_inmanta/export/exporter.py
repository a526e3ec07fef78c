"""floe's exporter, behind `Exporter.run`, where commands, pytest-inmanta and modules call it.

Its state is in inmanta-core's `Exporter`, since getters and export plugins read it there. That
object's own methods make the requests to a server.
"""

import argparse
import copy
import functools
import logging
import os
from collections.abc import Callable, Sequence
from typing import Any

from inmanta import const, export, module, resources

from floe_inmanta import _native, failures, masking
from floe_inmanta.core import hooks
from floe_inmanta.core.model_types import Entity
from floe_inmanta.export import documents, errors, requirements, resource_sets, support
from floe_inmanta.export.plan import Plan

LOGGER = logging.getLogger(export.__name__)

Types = dict[str, Any] | None  # None after a failed compile.


class Exporter(export.Exporter):
    """Has no client until one is needed, as to import that takes longer than most exports."""

    def __init__(self, options: argparse.Namespace | None) -> None:
        self.options = options
        self.failed = False
        self._scope = self._version = None
        self._file_store: dict[str, bytes] = {}
        self._resources: dict[resources.Id, resources.Resource] = {}
        self._resource_sets: dict[str, str] = {}
        self._resource_state: dict[str, const.ResourceState] = {}
        self._removed_resource_sets: set[str] = set()
        self._unknown_objects: set[str] = set()

    @functools.cached_property
    def client(self) -> Any:
        from inmanta import protocol

        return protocol.SyncClient("compiler")


def create(options: argparse.Namespace | None = None) -> export.Exporter:
    """Call it after the compile, when the modules have made their patches."""
    return Exporter(options) if support.can_replace_exporter() else export.Exporter(options)


def install() -> None:
    if not support.is_original(export.Exporter, ["run"], export):
        return
    core_run = export.Exporter.run

    @functools.wraps(core_run)
    def run(self: export.Exporter, types: Types, *arguments: Any, **keywords: Any) -> Any:
        if types is not None and not isinstance(types.get("std::Entity"), Entity):
            return core_run(self, types, *arguments, **keywords)  # inmanta-core has compiled it.
        is_ours = support.can_replace_exporter() and support.is_plain_exporter(self)
        export_with = _run if is_ours else functools.partial(_run_in_core, core_run)
        try:
            return export_with(self, types, *arguments, **keywords)
        except Exception as error:
            if not hooks.is_in_command():
                raise
            shown: Exception = errors.with_notes(error)
            shown.__cause__ = error
            if types is not None:
                shown = masking.masked(shown, _session_of(types), failures.chain(error))
        raise shown

    export.Exporter.run = run


def _run(
    exporter: export.Exporter,
    types: Types,
    scopes: object,
    metadata: dict[str, Any] | None = None,
    no_commit: bool = False,
    include_status: bool = False,
    export_plugin: str | None = None,
    partial_compile: bool = False,
    resource_sets_to_remove: Sequence[str] | None = None,
    allow_handler_code_update: bool = False,
    export_env_var_settings: bool = True,
) -> tuple[Any, ...]:
    """Takes and gives what `Exporter.run` does."""
    if resource_sets_to_remove and not partial_compile:
        raise Exception("only a partial export can remove resource sets")
    metadata = {} if metadata is None else metadata
    exporter.types, exporter.scopes = types, scopes
    exporter._removed_resource_sets = set(resource_sets_to_remove or ())
    exporter._version = exporter.get_version(no_commit, partial_compile)
    exporter.failed = types is None
    if types is None:
        metadata[const.META_DATA_COMPILE_STATE] = const.Compilestate.failed
        LOGGER.warning("The compile has failed, so nothing is exported")
    else:
        _gather(exporter, types)
        metadata[const.META_DATA_COMPILE_STATE] = const.Compilestate.success
        exported = _finish(exporter, export_plugin)
        serialized = documents.serialize(exported)
        try:
            if exporter.options and exporter.options.json:
                _write(exporter.options.json, documents.to_json(serialized), types)
            elif not no_commit:
                if export_env_var_settings:
                    _send_settings(exporter)
                _commit(exporter, serialized, metadata, partial_compile, allow_handler_code_update)
        except (TypeError, ValueError, RecursionError) as error:
            documents.note_field_without_json(error, exported, serialized)
            raise
    results = exporter._version, exporter._resources, exporter._resource_state
    return results if include_status else results[:2]


def _gather(exporter: export.Exporter, types: dict[str, Any]) -> None:
    resources.resource.validate()
    made: dict[Any, resources.Resource] = {}
    skipped: set[object] = set()
    for name in resources.resource.get_entity_resources():
        if name in types and (instances := types[name].get_all_instances()):
            _native.build_resources(Plan(exporter, name, made, skipped), instances, made)
    resource_sets.assign(exporter, made)
    requirements.link(made, skipped)
    requirements.run_managers(exporter)


def _finish(exporter: export.Exporter, export_plugin: str | None) -> list[resources.Resource]:
    """Export plugins may still change the resources."""
    try:
        if export_plugin is None:
            exporter._run_export_plugins_specified_in_config_file()
        else:
            exporter.run_export_plugin(export_plugin)
    except Exception as error:
        errors.note_module_line(error)
        raise
    exported = list(exporter._resources.values())
    requirements.refuse_cycles(exported)
    if exporter.options and exporter.options.depgraph:
        _write("dependencies.dot", requirements.as_dot(exported), exporter.types)
    if not exported:
        LOGGER.warning("The model has no resources")
    return exported


def _session_of(types: dict[str, Any]) -> _native.Session:
    session: _native.Session = types["std::Entity"].session
    return session


def _write(path: str, content: bytes, types: dict[str, Any]) -> None:
    # A file that exists keeps its mode, which spares the search.
    is_private = not os.path.exists(path) and _session_of(types).find_secrets().occur_in(content)
    _native.replace_file(os.fsencode(path), content, holds_secret=is_private)


def _send_settings(exporter: export.Exporter) -> None:
    from inmanta.data.model import ProtectedBy

    reply = exporter.client.protected_environment_settings_set_batch(
        tid=exporter._get_env_id(),
        settings=module.Project.get().metadata.environment_settings or {},
        protected_by=ProtectedBy.project_yml,
    )
    if reply.code != 200:
        raise Exception(f"the server has refused the settings of project.yml: {reply.result}")


def _commit(
    exporter: export.Exporter,
    serialized: list[dict[str, Any]],
    metadata: dict[str, Any],
    is_partial: bool,
    may_update_code: bool,
) -> None:
    exporter._version = exporter.commit_resources(
        exporter._version,
        serialized,
        metadata,
        is_partial,
        sorted(exporter._removed_resource_sets),
        allow_handler_code_update=may_update_code,
    )
    # An orchestrator reads the version from this line of the compiler's output.
    LOGGER.info("Committed resources with version %d", exporter._version)


def _run_in_core(
    core_run: Callable[..., Any],
    exporter: export.Exporter,
    types: Types,
    *arguments: Any,
    **keywords: Any,
) -> Any:
    """inmanta-core writes its file in place, and empties it after a failed compile."""
    import tempfile

    options = exporter.options
    if not (options and options.json):
        return core_run(exporter, types, *arguments, **keywords)
    with tempfile.NamedTemporaryFile() as draft:
        exporter.options = copy.copy(options)
        exporter.options.json = draft.name
        try:
            results = core_run(exporter, types, *arguments, **keywords)
        finally:
            exporter.options = options
        if types is not None:
            _write(options.json, draft.read(), types)
    return results

"""`floe compile` and `floe check-order`, for a project that needs Python."""

import logging
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from inmanta import compiler, module
from inmanta.config import Config
from inmanta.warnings import WarningsManager

from floe_inmanta import loading
from floe_inmanta._native import run_command
from floe_inmanta.host import Host

_SERVER_OPTIONS = {
    "server_address": "host",
    "server_port": "port",
    "ssl-ca-cert": "ssl-ca-cert-file",
}
_LOG_LEVELS = (logging.WARNING, logging.WARNING, logging.INFO, logging.DEBUG)


def run(arguments: Sequence[str]) -> int:
    command = _Command()
    try:
        return run_command([*map(os.fsencode, arguments)], loading.python_path(), command.make_host)
    finally:
        if command.host is not None:
            command.host.output.release()
            sys.stdout.writelines(command.host.output.after_model)


class _LoneFileProject(module.Project):
    """The folder of a model file that has no project.yml."""

    def _get_metadata_from_disk(self) -> module.ProjectMetadata:
        return module.ProjectMetadata(name="floe")


class _Command:
    def __init__(self) -> None:
        self.host: Host | None = None
        self._project: module.Project | None = None

    def make_host(
        self, environment: str | None, verbosity: int, extended: bool, server: Mapping[str, str]
    ) -> Host:
        def open_project(root: str) -> module.Project:
            os.chdir(root or os.curdir)
            if self._project is None:
                _configure(environment, verbosity, server)
                has_metadata = Path(module.Project.PROJECT_FILE).exists()
                kind = module.Project if has_metadata else _LoneFileProject
                self._project = kind(os.curdir, attach_cf_cache=False)
                module.Project.set(self._project, clean=False)
            else:  # `check-order` compiles again.
                compiler.ProjectLoader._reset_module_state()
            return self._project

        self.host = host = Host(open_project, shows_all_frames=extended)
        WarningsManager.apply_config(None)
        warnings.showwarning = lambda message, *_: host.session.report_warning(str(message))
        return host


def _configure(environment: str | None, verbosity: int, server: Mapping[str, str]) -> None:
    level = _LOG_LEVELS[min(verbosity, len(_LOG_LEVELS) - 1)]
    logging.basicConfig(level=level, format="%(levelname)s %(name)s: %(message)s")
    module.LOGGER.addFilter(lambda record: "not version controlled" not in str(record.msg))
    Config.load_config(config_dir="/etc/inmanta/inmanta.d")
    if environment is not None:
        Config.set("config", "environment", environment)
    for flag, value in server.items():
        Config.set("compiler_rest_transport", _SERVER_OPTIONS.get(flag, flag), value)

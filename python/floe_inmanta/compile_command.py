"""`floe compile`, `why` and `check-order`, for a project that needs Python."""

import logging
import os
import sys

from inmanta.config import Config
from inmanta.warnings import WarningsManager

from floe_inmanta import _native, descriptions
from floe_inmanta.core import core_project, loading, project
from floe_inmanta.host import Host

_SERVER_OPTIONS = {
    "server_address": "host",
    "server_port": "port",
    "ssl-ca-cert": "ssl-ca-cert-file",
}
_LOG_LEVELS = (logging.WARNING, logging.WARNING, logging.INFO, logging.DEBUG)
# As in inmanta-core's command. These would log the addresses and queries of plugins' requests.
_QUIET_LOGGERS = ("sqlalchemy.engine", "urllib3.connectionpool")


class Hosts:
    """One for each compile of the command."""

    def __init__(self, options: _native.Options) -> None:
        self._last: Host | None = None
        self._options = options
        self._project: project.Project | None = None
        WarningsManager.apply_config({"default": options.warnings})
        if options.prints_to_stderr:
            sys.stdout = sys.stderr

    def make(self) -> Host:
        # `check-order` compiles again.
        if self._last is not None and self._last.undo() and self._project is not None:
            self._project.loaded = False
        self._last = Host(
            self._open_project, shows_all_frames=self._options.shows_all, takes_warnings=True
        )
        return self._last

    def _open_project(self, described: descriptions.Project) -> project.Project:
        os.chdir(described.working_folder)
        if self._project is None:
            _configure(self._options)
            self._project = loading.open_project(described)
        return self._project


def _configure(options: _native.Options) -> None:
    level = _LOG_LEVELS[min(options.verbosity, len(_LOG_LEVELS) - 1)]
    logging.basicConfig(level=level, format="%(levelname)s %(name)s: %(message)s")
    for name in _QUIET_LOGGERS:
        logging.getLogger(name).setLevel(logging.WARNING)
    core_project.LOGGER.addFilter(lambda record: "not version controlled" not in str(record.msg))
    Config.load_config(config_dir="/etc/inmanta/inmanta.d")
    if options.environment is not None:
        Config.set("config", "environment", options.environment)
    for flag, value in options.server.items():
        Config.set("compiler_rest_transport", _SERVER_OPTIONS.get(flag, flag), value)

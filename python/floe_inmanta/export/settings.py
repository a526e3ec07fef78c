"""Sets up inmanta-core's configuration, logging and warnings, from the flags of `floe export`."""

import argparse
import logging
import os

from inmanta import const, export
from inmanta.config import Config
from inmanta.logging import InmantaLoggerConfig
from inmanta.warnings import WarningsManager

_TRANSPORT = "compiler_rest_transport"


def apply(options: argparse.Namespace) -> None:
    logs = InmantaLoggerConfig.get_instance()
    logging.getLogger("urllib3.connectionpool").setLevel(logging.WARNING)
    if options.config_file and not os.path.exists(options.config_file):
        logging.getLogger("inmanta").warning("There is no file %s", options.config_file)
    Config.load_config(options.config_file, options.config_dir)

    environment = options.environment or str(export.cfg_env.get())
    logs.apply_options(options, "compiler", {const.LOG_CONTEXT_VAR_ENVIRONMENT: environment})
    logging.captureWarnings(True)

    for section, name, value in (
        ("warnings", "default", options.warnings),
        ("config", "environment", options.environment),
        (_TRANSPORT, "host", options.server),
        (_TRANSPORT, "port", options.port),
        (_TRANSPORT, "token", options.token),
        (_TRANSPORT, "ssl", options.ssl),
        (_TRANSPORT, "ssl-ca-cert-file", options.ca_cert),
        ("compiler", "export_compile_data", options.export_compile_data or None),
        ("compiler", "export_compile_data_file", options.export_compile_data_file),
        ("compiler", "cache", None if options.feature_compiler_cache else False),
    ):
        if value is not None:
            Config.set(section, name, str(value).lower() if isinstance(value, bool) else value)
    WarningsManager.apply_config(Config.get()["warnings"])

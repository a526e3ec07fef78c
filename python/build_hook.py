"""Builds the wheel's native parts with Bazel: the `floe` command and the extension.

FLOE_BAZEL_CONFIG names the configuration of both. Empty means the default one, which is quicker to
build, but slower.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("floe-inmanta has no editable install; run `pip install .`")
        built = self._build("//python:floe", "//python:_native.so")
        command, extension = built / "python/floe", built / "python/_native.so"

        build_data["pure_python"] = False
        python = f"cp{sys.version_info.major}{sys.version_info.minor}"
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data["tag"] = f"{python}-{python}{sys.abiflags}-{platform}"
        build_data["shared_scripts"][str(command)] = "floe"
        included = build_data["force_include"]
        included[str(extension)] = f"floe_inmanta/_native{sysconfig.get_config_var('EXT_SUFFIX')}"

    def _build(self, *targets: str) -> Path:
        config = os.environ.get("FLOE_BAZEL_CONFIG", "release")
        # A server that this build starts must not outlive pip's temporary checkout by hours.
        command = ["./bazelw", "--max_idle_secs=60", "build", *targets]
        command += [f"--config={config}"] if config else []
        environment = os.environ | {"FLOE_PYTHON": sys.executable}
        with tempfile.TemporaryDirectory() as links:  # Those at the top of a checkout stay.
            command.append(f"--symlink_prefix={links}/")
            subprocess.run(command, cwd=self.root, env=environment, check=True)
            return Path(links, "bin").resolve(strict=True)

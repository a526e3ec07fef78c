#!/usr/bin/env python3
"""Tries each way to install or link floe, outside the checkout, by the lines of docs/embedding.md.

Usage: try_routes.py ARCHIVE_FOLDER [ROUTE...]

ARCHIVE_FOLDER is what build.sh wrote. FetchContent and the Bazel routes use the last commit.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
DATAFLOW_OUTPUT = "allow balancer"
EMBED_OUTPUT = "a1 draws 850 W"

# The modules that Bazel itself depends on, which a registry would give.
STUB_MODULES = [
    "apple_support",
    "buildozer",
    "protobuf",
    "rules_cc",
    "rules_java",
    "rules_license",
    "rules_proto",
    "rules_python",
    "zlib",
]
# Bazel carries the files of this one, except for its MODULE.bazel.
PLATFORMS_MODULE = """\
module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


class Trial:
    """An empty folder in which a user follows the page."""

    def __init__(self, archives: Path, folder: Path) -> None:
        self.archives = archives
        self.folder = folder

    def block(self, title: str) -> str:
        """The code block that starts with this comment, with real paths in it."""
        page = (CHECKOUT / "docs/embedding.md").read_text(encoding="utf-8")
        [text] = re.findall(rf"```\w+\n(# {re.escape(title)}\n.*?)```", page, re.DOTALL)
        return (
            str(text)
            .replace("/path/to/floe", str(CHECKOUT))
            .replace("/path/to/dist", str(self.archives))
            .replace("COMMIT", self.run("git", "-C", CHECKOUT, "rev-parse", "HEAD").strip())
        )

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def run(self, *command: str | Path) -> str:
        return subprocess.run(
            command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def follow(self, *titles: str) -> str:
        return self.run("bash", "-euc", "".join(map(self.block, titles)))

    def copy_example(self, name: str) -> None:
        [source] = (CHECKOUT / "examples" / name).glob("*.cc")
        shutil.copy(source, self.folder / "main.cc")

    def bazel(self, *arguments: str) -> str:
        """Runs Bazel in batch mode, with an output base that goes with the folder."""
        base = self.folder.parent / "output-base"
        return self.run(CHECKOUT / "bazelw", "--batch", f"--output_base={base}", *arguments)


def expect(wanted: str, output: str) -> None:
    if wanted not in output:
        raise ValueError(f"expected `{wanted}` in:\n{output}")


def binary(trial: Trial) -> None:
    """In a root folder that holds nothing but floe and a project."""
    expect("floe ", trial.follow("Install the release archive"))
    root = trial.folder / "root"
    shutil.copytree(CHECKOUT / "examples/webshop", root / "webshop")
    shutil.copy(trial.folder / "floe/bin/floe", root)
    as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
    chroot = [*as_root, "/usr/sbin/chroot", str(root), "/floe"]
    expect("3 backends", trial.run(*chroot, "compile", "webshop", "--dump", "model.json"))
    expect('"format":1', (root / "model.json").read_text(encoding="utf-8"))


def wheel(release: str, tag: str) -> Callable[[Trial], None]:
    """In a new environment, with a project that needs Python."""

    def route(trial: Trial) -> None:
        (path,) = trial.archives.glob(f"floe_inmanta-*-{tag}-manylinux*.whl")
        trial.run(CACHE / f"floe-{release}/bin/python", "-m", "venv", "env")
        trial.run("env/bin/pip", "install", "-q", path, "inmanta-module-std", "auditwheel", "twine")
        expect(path.stem.rpartition("-")[2], trial.run("env/bin/auditwheel", "show", path))
        trial.run("env/bin/twine", "check", "--strict", path, *trial.archives.glob("floe_*.tar.gz"))
        shutil.copytree(CHECKOUT / "tests/python/projects/fabric", trial.folder / "fabric")
        expect("no differences", trial.run("env/bin/floe", "crosscheck", "fabric"))

    return route


def cmake(trial: Trial) -> None:
    trial.copy_example("embed")
    trial.write("CMakeLists.txt", trial.block("CMakeLists.txt"))
    expect(EMBED_OUTPUT, trial.follow("Install the release archive", "Build with CMake"))


def cmake_source(title: str) -> Callable[[Trial], None]:
    def route(trial: Trial) -> None:
        trial.copy_example("dataflow")
        trial.write("CMakeLists.txt", trial.block(title))
        expect(DATAFLOW_OUTPUT, trial.follow("Build the scheduler with CMake"))

    return route


def tutorial(trial: Trial) -> None:
    """Builds the Datalog with no build type, which must still give an optimised scheduler."""
    example = CHECKOUT / "examples/datalog"
    flags = ["-DCMAKE_BUILD_TYPE=", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    trial.run("cmake", "-S", example, "-B", "build", *flags)
    for entry in json.loads((trial.folder / "build/compile_commands.json").read_text()):
        if Path(entry["file"]).is_relative_to(CHECKOUT / "scheduler"):
            expect(" -O2 ", entry["command"])
        for folder in re.findall(r" -I(\S+)", entry["command"]):
            expect("['scheduler']", str([path.name for path in Path(folder).iterdir()]))
    trial.run("cmake", "--build", "build")
    expect("alarms(1).", trial.run("bash", "-c", 'build/datalog <"$0"', example / "network.dl"))


def pkg_config(trial: Trial) -> None:
    steps = ["Install the release archive", "Build with pkg-config"]
    trial.copy_example("embed")
    expect(EMBED_OUTPUT, trial.follow(*steps))
    trial.copy_example("dataflow")
    expect(DATAFLOW_OUTPUT, trial.follow(*steps))


def run_in_bazel(trial: Trial, *flags: str, builds_compiler: bool = True) -> None:
    trial.copy_example("dataflow")
    trial.write("BUILD.bazel", trial.block("BUILD.bazel"))
    expect(DATAFLOW_OUTPUT, trial.bazel("run", "--noshow_progress", *flags, "//:app"))
    trial.bazel("build", "--nobuild", *flags, "@floe//compiler", "@floe//:floe")
    if builds_compiler:
        trial.copy_example("embed")
        trial.write("BUILD.bazel", trial.block("BUILD.bazel").replace("//scheduler", "//compiler"))
        expect(EMBED_OUTPUT, trial.bazel("run", "--noshow_progress", *flags, "//:app"))


def workspace(source: str, *, builds_compiler: bool) -> Callable[[Trial], None]:
    def route(trial: Trial) -> None:
        trial.write("WORKSPACE", trial.block(source) + trial.block("WORKSPACE, in both cases"))
        trial.write(".bazelrc", trial.block(".bazelrc"))
        run_in_bazel(trial, builds_compiler=builds_compiler)

    return route


def bzlmod(trial: Trial) -> None:
    """With no registry: empty modules stand in for those that Bazel asks for."""
    trial.write("stubs/WORKSPACE", "")
    install_base = trial.run(
        "bash", "-c", 'cd stubs && "$0" --batch --output_base="$PWD/base" info install_base',
        CHECKOUT / "bazelw",
    )  # fmt: skip
    stubs = trial.folder / "stubs"
    shutil.copytree(Path(install_base.strip(), "platforms"), stubs / "platforms")
    trial.write("stubs/platforms/MODULE.bazel", PLATFORMS_MODULE)
    for name in STUB_MODULES:
        trial.write(f"stubs/{name}/MODULE.bazel", f'module(name = "{name}")\n')
    rules = ["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]
    trial.write("stubs/rules_cc/cc/BUILD", "")
    trial.write(
        "stubs/rules_cc/cc/defs.bzl",
        "".join(f"def {rule}(**kwargs):\n    native.{rule}(**kwargs)\n" for rule in rules),
    )
    trial.write("MODULE.bazel", trial.block("MODULE.bazel"))
    overrides = [f"--override_module={m}={stubs / m}" for m in [*STUB_MODULES, "platforms"]]
    run_in_bazel(
        trial,
        "--noenable_workspace",
        "--lockfile_mode=off",
        f"--registry=file://{stubs}",
        *overrides,
    )


ROUTES: dict[str, Callable[[Trial], None]] = {
    "binary": binary,
    "wheel-3.13": wheel("reference", "cp313"),
    "wheel-3.14": wheel("newest", "cp314"),
    "cmake": cmake,
    "add_subdirectory": cmake_source("CMakeLists.txt, beside a checkout"),
    "FetchContent": cmake_source("CMakeLists.txt, with FetchContent"),
    "tutorial": tutorial,
    "pkg-config": pkg_config,
    "git": workspace("WORKSPACE, from a clone", builds_compiler=False),
    "archive": workspace("WORKSPACE, from the source archive", builds_compiler=True),
    "bzlmod": bzlmod,
}


def main(archives: str, *names: str) -> None:
    failed = 0
    for name in names or ROUTES:
        with tempfile.TemporaryDirectory(prefix="floe-route-") as scratch:
            folder = Path(scratch, "user")
            folder.mkdir()
            try:
                ROUTES[name](Trial(Path(archives).resolve(), folder))
                print(f"{name}: works", flush=True)
            except (subprocess.CalledProcessError, ValueError) as error:
                print(f"{name}: {error}", flush=True)
                failed += 1
    print(f"{len(names or ROUTES) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= ROUTES.keys():
        sys.exit(f"{__doc__}\nThe routes are {', '.join(ROUTES)}.")
    main(*sys.argv[1:])

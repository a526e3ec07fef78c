#!/usr/bin/env python3
"""Admits a release of inmanta-core or of `std`.

It writes the release's checksums, pins it for CI if it is the newest, and then compares floe with
it. If a comparison fails, the files are as before. Without a release, it only writes the checksums
of the admitted ones again, as is needed when a patch names another source.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

from floe_inmanta.core import known_sources, patches  # noqa: E402

CORE, STD = "inmanta-core", "inmanta-module-std"
SOURCES = ROOT / "python/floe_inmanta/core/known_sources.py"
HEADER = ROOT / "compiler/project/known_releases.h"
PINS = ROOT / "tools/releases.txt"
COMPARISONS = ([".ci/run", "python"], [".ci/slow", "differential", "python"])


def order(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")))


@contextmanager
def downloaded(package: str, release: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--quiet", "--no-deps", "--no-compile", "--ignore-requires-python"]
        install = [sys.executable, "-m", "pip", "install", *flags, "--target", folder]
        if subprocess.run([*install, f"{package}=={release}"]).returncode != 0:
            sys.exit(f"error: pip could not download {package}=={release}")
        yield Path(folder)


def write_core_checksums(releases: list[str]) -> None:
    modules = sorted({module for patch in patches.TABLE for module in patch.sources})
    checksums: dict[str, dict[int, str]] = {module: {} for module in modules}
    for release in releases:
        with downloaded(CORE, release) as folder:
            for module in modules:
                checksum = patches.source_checksum(str(folder / "inmanta"), module)
                if checksum is not None:
                    checksums[module].setdefault(checksum, release)
    lines = ['"""tools/admit_release.py writes this file."""', "", "RELEASES = ("]
    lines += [*(f'    "{release}",' for release in releases), ")"]
    lines += ["# The CRC-32 of each source, beside the first release that has it.", "CHECKSUMS = {"]
    for module, known in checksums.items():
        sums = (f"        0x{checksum:08X},  # {release}" for checksum, release in known.items())
        lines += [f'    "{module}": (', *sums, "    ),"]
    SOURCES.write_text("\n".join([*lines, "}", ""]))


def std_checksum(package: Path) -> int:
    """As identify_std() in compiler/project/dialect.cc."""
    files = [*sorted(package.rglob("*.py")), package / "model/_init.cf"]
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def replace(file: Path, pattern: str, text: str) -> None:
    file.write_text(re.sub(pattern, text, file.read_text(), count=1))


def write_checksums(package: str, release: str) -> None:
    if package == CORE:
        releases = sorted({*known_sources.RELEASES, release}, key=order)
        write_core_checksums(releases)
        replace(HEADER, r"(?<=kNewestCore = )\d+", str(order(releases[-1])[0]))
        return
    with downloaded(STD, release) as folder:
        checksum = f"0x{std_checksum(folder / 'inmanta_plugins/std'):08x}"
    if checksum not in HEADER.read_text():
        replace(HEADER, r"(?=}\);)", f"    {checksum},  // {release}\n")


def admit(package: str, release: str) -> bool:
    pin = rf"(?<={package}==)\S+"
    (pinned,) = re.findall(pin, PINS.read_text())
    before = {file: file.read_text() for file in (SOURCES, HEADER, PINS)}
    has_passed = False
    try:
        write_checksums(package, release)
        replace(PINS, pin, release)
        # The slow checks would install the last commit, which does not know the release.
        environment = os.environ | {"FLOE_SOURCE": str(ROOT)}
        runs = (subprocess.run(command, cwd=ROOT, env=environment) for command in COMPARISONS)
        has_passed = all(run.returncode == 0 for run in runs)
    finally:
        for file, text in before.items():
            if not has_passed or (file == PINS and order(release) < order(pinned)):
                file.write_text(text)
    return has_passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", nargs="?", help=f"such as {CORE}==21.0.0 or {STD}==8.8.0")
    wanted = parser.parse_args().release
    if wanted is None:
        write_core_checksums(list(known_sources.RELEASES))
        return 0
    if not (parts := re.fullmatch(rf"({CORE}|{STD})==(\d+\.\d+\.\d+)", wanted)):
        parser.error(f"expected {CORE}==X.Y.Z or {STD}==X.Y.Z, not `{wanted}`")
    if not admit(parts[1], parts[2]):
        print(f"{wanted} is not admitted: a comparison failed", file=sys.stderr)
        return 1
    pages = "both READMEs, CHANGELOG.md, and tutorial, switching and compatibility in docs"
    print(f"{wanted} is admitted. Name it in {pages}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""tools/admit_release.py, on copies of its files, with its downloads and comparisons mocked."""

import importlib.util
import runpy
import shutil
import sys
import sysconfig
import zlib
from contextlib import contextmanager
from pathlib import Path

import pytest

from conftest import HERE
from floe_inmanta.core import known_sources, patches

SITE = Path(sysconfig.get_path("purelib"))
FILES = ("SOURCES", "HEADER", "PINS")


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    spec = importlib.util.spec_from_file_location("admit", HERE / "../../tools/admit_release.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    for name in FILES:
        setattr(script, name, Path(shutil.copy(getattr(script, name), tmp_path)))

    @contextmanager
    def downloaded(_package, release):
        """Only the exporter and `std` differ from one release to the next."""
        for name, text in {
            "inmanta/export.py": release,
            "inmanta/plugins/__init__.py": "same",
            "inmanta_plugins/std/__init__.py": release,
            "inmanta_plugins/std/model/_init.cf": "",
        }.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        yield tmp_path

    script.downloaded = downloaded
    return script


def admit(script, release, *comparisons):
    script.COMPARISONS = comparisons
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["admit_release.py", release])
        return script.main()


def texts(script):
    return [getattr(script, name).read_text() for name in FILES]


def test_a_new_series_is_known_and_pinned_before_it_is_compared(script):
    comparisons = (
        ["grep", "-qx", "inmanta-core==99.0.0", script.PINS],
        ["grep", "-q", "kNewestCore = 99;", script.HEADER],
    )
    assert admit(script, "inmanta-core==99.0.0", *comparisons) == 0
    written = runpy.run_path(str(script.SOURCES))
    assert written["RELEASES"] == (*known_sources.RELEASES, "99.0.0")
    assert written["CHECKSUMS"]["inmanta.export"][-1] == zlib.crc32(b"99.0.0")
    assert written["CHECKSUMS"]["inmanta.plugins"] == (zlib.crc32(b"same"),)
    assert "\ninmanta-core==99.0.0\n" in script.PINS.read_text()


def test_an_older_release_moves_neither_the_pin_nor_the_series(script):
    before = texts(script)
    is_pinned = ["grep", "-qx", "inmanta-core==19.9.0", script.PINS]
    assert admit(script, "inmanta-core==19.9.0", is_pinned) == 0
    assert "19.9.0" in runpy.run_path(str(script.SOURCES))["RELEASES"]
    assert texts(script)[1:] == before[1:]


def test_a_release_of_std_is_added_once(script):
    for _ in range(2):
        assert admit(script, "inmanta-module-std==99.0.0", ["true"]) == 0
    assert script.HEADER.read_text().count(f"{zlib.crc32(b'99.0.0'):#010x},  // 99.0.0\n") == 1
    assert "\ninmanta-module-std==99.0.0\n" in script.PINS.read_text()


@pytest.mark.parametrize("package", ["inmanta-core", "inmanta-module-std"])
def test_a_failed_comparison_leaves_the_files_as_they_were(script, package, capsys):
    before = texts(script)
    assert admit(script, f"{package}==99.0.0", ["true"], ["false"]) == 1
    assert texts(script) == before
    assert "is not admitted" in capsys.readouterr().err


def test_it_writes_the_checksums_that_floe_reads(script):
    checksum = script.std_checksum(SITE / "inmanta_plugins/std")
    assert f"{checksum:#010x}" in script.HEADER.read_text()
    sources = {module for patch in patches.TABLE for module in patch.sources}
    assert sources == known_sources.CHECKSUMS.keys()

"""A class whose methods come from the disk is the one that Python would make."""

import collections
import dataclasses

import pytest

from conftest import run
from floe_inmanta import generated_code
from floe_inmanta.disk_cache import DiskCache


def make_classes(default):
    with generated_code.kept():
        fields = [("host", str), ("port", int, default)]
        return (
            dataclasses.make_dataclass("Address", fields, frozen=True),
            collections.namedtuple("Pair", "left right", defaults=[default]),
        )


def test_code_is_compiled_once_and_holds_no_values(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(generated_code, "DISK", DiskCache("classes"))
    make_classes(80)
    generated_code.DISK.save()
    monkeypatch.setattr(generated_code, "compile", pytest.fail, raising=False)
    address, pair = make_classes(443)
    assert (repr(address("a")), pair(1)) == ("Address(host='a', port=443)", (1, 443))
    with pytest.raises(dataclasses.FrozenInstanceError):
        address("a").port = 1


def test_a_command_keeps_the_code_and_no_module_meets_the_patch(make_project, tmp_path):
    code = """
    import collections, dataclasses
    print(hasattr(dataclasses, "exec"), hasattr(collections, "eval"))
    """
    project = make_project("", code)
    for _ in range(2):
        done = run("floe", "compile", cwd=project, XDG_CACHE_HOME=str(tmp_path))
        assert done.stdout == "False False\n"
        assert len(list((tmp_path / "floe/classes").iterdir())) == 1

"""Projects on published modules give the same result with both compilers."""

import pytest

import same_export
from conftest import run


@pytest.mark.parametrize("name", ["fabric", "firewall", "fleet", "pods", "vault"])
def test_export_is_equal(copy_project, name):
    project = copy_project(name)
    run("inmanta", "export", "-j", "inmanta.json", cwd=project, PYTHONHASHSEED="0")
    run("floe", "export", "-j", "floe.json", cwd=project, PYTHONHASHSEED="0")
    assert len(same_export.load(project / "floe.json")) > 100
    assert same_export.main(project / "inmanta.json", project / "floe.json") == 0


@pytest.mark.parametrize("name", ["cloud", "mesh", "routers", "servers", "webhooks"])
def test_crosscheck_finds_no_difference(copy_project, tmp_path, name):
    report = run("floe", "crosscheck", copy_project(name), cwd=tmp_path).stdout
    assert report.endswith("no differences\n")
    assert " 0 resources" not in report


def test_fabric_needs_two_leaves(copy_project):
    project = copy_project("fabric")
    main = project / "main.cf"
    main.write_text(main.read_text().replace("size = 20", "size = 1"))
    assert (
        "needs at least 2 leaves, and has 1" in run("floe", "compile", cwd=project, status=1).stderr
    )

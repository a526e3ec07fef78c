"""Runs the steps of the manual's job for pull requests, with a stand-in for `gh`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from conftest import HERE
from test_diff_layouts import commit, git, write

PAGE = HERE.parents[1] / "docs/diff.md"


@pytest.mark.parametrize(
    ("edit", "comment"),
    [
        ("# A comment", "**No changes in"),
        ('probe::Node(name="new")', "**1 instance added, 0 changed, 0 removed,"),
        ("not a model", None),
    ],
)
def test_the_job_posts_what_the_branch_changes(make_project, tmp_path, edit, comment):
    origin = make_project('probe::Node(name="a")')
    git(origin, "init -b main")
    commit(origin)
    git(tmp_path, "clone project runner")
    runner = tmp_path / "runner"
    write(runner / "main.cf", f"{(origin / 'main.cf').read_text()}{edit}\n")
    commit(runner)
    write(origin / "main.cf", "import probe\n")  # The base has moved on since.
    commit(origin)
    git(runner, "fetch")
    write(
        tmp_path / "bin/gh", '#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cat "$5"'
    )
    (tmp_path / "bin/gh").chmod(0o755)

    workflow = yaml.safe_load(PAGE.read_text().partition("```yaml\n")[2].partition("```")[0])
    steps = {
        step["name"]: step["run"] for step in workflow["jobs"]["diff"]["steps"] if "run" in step
    }
    assert list(steps) == ["Install", "Compare", "Post"]
    variables = {
        "PATH": f"{tmp_path}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "GITHUB_BASE_REF": "main",
        "RUNNER_TEMP": str(tmp_path),
        "PULL_REQUEST": "7",
    }

    def run_step(name):
        command = ["bash", "-ec", steps[name]]
        return subprocess.run(command, cwd=runner, env=variables, capture_output=True, text=True)

    assert (run_step("Compare").returncode == 0) == (comment is not None)
    if comment is not None:
        assert run_step("Post").stdout.startswith(comment)

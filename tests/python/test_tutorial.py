"""Follows docs/tutorial.md, and the example of the README, as a user would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import HERE

CHECKOUT = HERE.parents[1]
BLOCK = re.compile(r"```(sh|console)\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n", re.MULTILINE)


@pytest.fixture
def follow(tmp_path):
    """Runs blocks in one shell. A `sh` block must succeed, and a `console` block print its text."""
    who = {
        f"GIT_{role}_{part}": "a" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables = who | {"PATH": path, "HOME": tmp_path, "FLOE": CHECKOUT}

    def run(blocks):
        script, expected = "", ""
        for kind, text in blocks:
            if kind == "sh":
                script += f"set -e\n{{\n{text}}} >&2\n"
            else:
                script += "set +e\n" + "".join(f"{line} 2>&1\n" for line in COMMAND.findall(text))
                expected += COMMAND.sub("", text)
        done = subprocess.run(
            ["bash", "-c", script + "true"],
            cwd=CHECKOUT,
            env=variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        assert without_times(done.stdout) == without_times(expected)

    yield run
    floe = shutil.which("floe", path=path)
    subprocess.run([floe, "daemon", "stop", tmp_path / "dns"], env=variables, check=False)


def without_times(text):
    return re.sub(r"\d+\.\d+ s of CPU", "TIME", text)


def blocks_of(page):
    return BLOCK.findall((CHECKOUT / page).read_text())


def test_the_tutorial(follow, tmp_path):
    blocks = blocks_of("docs/tutorial.md")
    assert len(blocks) == 9
    follow(blocks)
    assert "2 changed" in (tmp_path / "dns/diff.md").read_text()
    assert "198.51.100.10" in (tmp_path / "dns/after.json").read_text()


def test_the_diff_of_the_readme(follow):
    (session,) = (block for block in blocks_of("README.md") if block[0] == "console")
    follow([blocks_of("docs/tutorial.md")[0], session])

#!/usr/bin/env python3
"""`floe diff` on git's revisions, for models that need no Python."""

import os
import shutil
import subprocess
import unittest

from harness import FLOE, FloeTest

MODEL = """\
import m
entity Link:
    int mtu
end
implement Link using std::none
Link(mtu=m::mtu)
"""

# Files that pin the module `m` at VERSION.
PINS = [
    ("requirements.txt", "inmanta-module-m==VERSION"),
    ("requirements.txt", "-e git+https://bot:plum@example.org/m.git@vVERSION"),
    ("requirements.txt", "inmanta-module-m @ git+https://plum@example.org/m@VERSION"),
    ("requirements.txt", "https://example.org/m/archive/vVERSION.tar.gz"),
    ("requirements.txt", "./wheels/inmanta_module_m-VERSION-py3-none-any.whl"),
    ("constraints.txt", "inmanta-module-m<VERSION"),
    ("pyproject.toml", '[project]\ndependencies = [ # "a\n "inmanta-module-m[x]==VERSION",\n]'),
    ("pyproject.toml", "[project.optional-dependencies]\nall = ['inmanta_module_m~=VERSION']"),
    ("pyproject.toml", '[tool.poetry.dependencies]\ninmanta-module-m = {version = "^VERSION"}'),
    ("pyproject.toml", '[tool.uv.sources]\n"inmanta-module-m" = {git = "a", tag = "VERSION"}'),
    ("Pipfile", '[packages]\ninmanta-module-m = "==VERSION"'),
    ("Pipfile.lock", '{"default": {"inmanta-module-m": {"version": "==VERSION"}}}'),
    ("pylock.toml", '[[packages]]\nname = "inmanta-module-m"\nversion = "VERSION"'),
    ("uv.lock", '[[package]]\nname = "inmanta-module-m"\nsource = {git = "ssh://a#VERSION"}'),
    (
        "poetry.lock",
        '[[package]]\nname = "inmanta-module-m"\nversion = "1"\n'
        '[package.source]\nresolved_reference = "VERSION"',
    ),
]


class Revisions(FloeTest):
    def setUp(self):
        super().setUp()
        (self.folder / "project.yml").unlink()
        self.env["PATH"] = os.environ["PATH"]
        self.env["TMPDIR"] = str(self.write("tmp/.keep", "").parent)
        self.repo = self.folder / "repo"
        self.write("repo/site/project.yml", "name: test\nmodulepath: [libs, ../modules]\n")
        self.write("repo/site/main.cf", MODEL)

    def module(self, folder, mtu):
        self.write(f"{folder}/module.yml", "name: m\nlicense: x\nversion: 1.0.0\n")
        self.write(f"{folder}/model/_init.cf", f"mtu = {mtu}")

    def git(self, line, folder="repo"):
        settings = "-c user.name=a -c user.email=a@example.org -c protocol.file.allow=always"
        command = ["git", *settings.split(), *line.split()]
        done = subprocess.run(command, cwd=self.folder / folder, env=self.env, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def commit(self, folder="repo"):
        for line in ("init -b main", "add -A", "commit -m ."):
            self.git(line, folder)

    def diff(self, *arguments, status=1, cwd="repo"):
        def tree():
            return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

        before = tree()
        result = self.floe("diff", *arguments, cwd=self.folder / cwd, status=status)
        self.assertEqual(tree(), before)
        return result.stdout + result.stderr

    def test_operands_are_as_in_git(self):
        self.module("repo/modules/m", 1)
        self.commit()
        self.git("branch topic")
        self.module("repo/modules/m", 2)
        self.commit()
        self.git("checkout topic")
        self.module("repo/modules/m", 3)
        self.commit()
        self.git("branch modules main")
        self.module("repo/modules/m", 4)
        for line, change in [
            ("", "3 -> 4"),
            ("main", "2 -> 4"),
            ("modules", "2 -> 4"),
            ("main .", "2 -> 4"),
            (". main", "4 -> 2"),
            ("main HEAD", "2 -> 3"),
            ("main..", "2 -> 3"),
            ("main...HEAD", "1 -> 3"),
        ]:
            for cwd in ("repo", "repo/site"):
                self.assertIn(change, self.diff(*line.split(), cwd=cwd), line)
        self.write("repo/other/project.yml", "name: other\n")
        self.assertIn("several projects: other, site", self.diff(status=2))
        for line in ("site", "HEAD site", "main...HEAD site", "main HEAD site"):
            self.assertIn("mtu", self.diff(*line.split()))
        self.assertIn("`HEAD` has no project", self.diff("other", status=2))
        self.assertIn("no revision", self.diff("mian", "site", status=2))

    def test_a_hook_of_a_linked_worktree(self):
        self.module("repo/modules/m", 1)
        self.commit()
        hook = f"#!/bin/sh\ncd site && '{FLOE}' diff > '{self.folder}/out'\ntest $? = 1\n"
        self.write("repo/.git/hooks/pre-commit", hook).chmod(0o755)
        self.git("worktree add ../linked")
        self.module("linked/modules/m", 2)
        self.git("commit -am .", "linked")
        self.assertIn("1 -> 2", (self.folder / "out").read_text())

    def test_the_reason_of_git_is_passed_on(self):
        self.commit()
        self.write("repo/.git/config", "[broken")
        self.assertIn("bad config line", self.diff(status=2, cwd="repo/site"))

    def test_a_file_that_git_does_not_look_at(self):
        self.module("repo/modules/m", 1)
        self.commit()
        self.module("repo/modules/m", 2)
        for flag in ("assume-unchanged", "skip-worktree"):
            self.git(f"update-index --{flag} modules/m/model/_init.cf")
            self.assertIn("1 -> 2", self.diff())
            self.git(f"update-index --no-{flag} modules/m/model/_init.cf")

    def test_a_revision_gets_no_file_that_is_new(self):
        self.module("repo/modules/m", 1)
        self.commit()
        self.module("repo/site/libs/m", 2)
        self.assertIn("1 -> 2", self.diff())
        self.write("repo/.gitignore", "libs/\n")
        self.diff(status=0)
        self.git("add -f site/libs")
        self.assertIn("1 -> 2", self.diff())

    def test_what_git_ignores_in_a_new_folder(self):
        self.module("repo/modules/m", 'std::length(std::password("a"))')
        self.write("repo/.gitignore", "passwordfile.txt\n")
        self.commit()
        self.write("repo/site/data/std/passwordfile.txt", "a=b\n")
        self.write("repo/site/data/new", "")
        self.diff(status=0)

    def test_a_folder_that_became_a_link(self):
        self.module("repo/modules/m", 1)
        self.commit()
        shutil.rmtree(self.repo / "modules")
        self.module("elsewhere/m", 2)
        (self.repo / "modules").symlink_to(self.folder / "elsewhere")
        self.assertIn("1 -> 2", self.diff())
        self.commit()
        self.assertIn("2 -> 1", self.diff("HEAD", "HEAD~"))

    def test_a_submodule_that_is_moved_removed_or_missing(self):
        self.module("m", 1)
        self.commit("m")
        self.git("init")
        self.git("submodule add ../m modules/m")
        self.commit()
        (self.repo / "site/libs").mkdir()
        self.git("mv modules/m site/libs/m")
        self.module("repo/site/libs/m", 2)
        self.assertIn("1 -> 2", self.diff())
        self.git("rm -f site/libs/m")
        self.module("repo/modules/m", 3)
        self.assertIn("1 -> 3", self.diff())
        shutil.rmtree(self.repo / ".git/modules")
        self.assertIn("submodule", self.diff(status=2))

    def test_a_changed_requirement_is_refused(self):
        self.module("repo/site/libs/m", 1)
        self.write("repo/.gitignore", "libs/\n")
        self.write("repo/site/requirements.txt", "-r more.txt\n")
        self.write("repo/site/more.txt", "Jinja2 == 3.0\n")
        self.commit()
        for text, status in [
            ("\ufeff# A comment\r\njinja2==3.0  # Another\r\nnew-library==1\r\n", 0),
            ("jinja2==3.0\ninmanta-module-m>=1\n", 0),
            ("jinja2==3.0\ninmanta-module-m==1.1\n", 2),
            ("jinja2==3.1\n", 2),
        ]:
            self.write("repo/site/more.txt", text)
            self.assertEqual("more.txt" in self.diff(status=status), status == 2)

    def test_a_pin_counts_in_any_installers_file_up_to_the_root(self):
        self.module("repo/site/libs/m", 1)
        self.write("repo/.gitignore", "libs/\n")
        for number, (name, text) in enumerate(PINS):
            path = ("repo/site/" if number % 2 else "repo/") + name
            self.write(path, text.replace("VERSION", "1.0"))
            self.commit()
            self.write(path, "\n" + text.replace("VERSION", "1.0") + "\n")
            self.diff(status=0)
            file = self.write(path, text.replace("VERSION", "2.0"))
            shown = self.diff(status=2)
            self.assertIn(f"in `{name}`", shown)
            self.assertNotIn("plum", shown)
            file.unlink()

    def test_a_pin_of_what_no_side_uses_may_change_in_a_lock(self):
        self.module("repo/modules/m", 1)
        lock = '[[package]]\nname = "ruff"\nversion = "{0}"\n[[package]]\nversion = "{0}"\n'
        lock += 'name = "inmanta-module-m"\nsource = {{ editable = "modules/m" }}\n'
        self.write("repo/uv.lock", lock.format(1))
        self.commit()
        self.write("repo/uv.lock", lock.format(2))
        self.diff(status=0)

    def test_an_ignored_copy_of_a_changed_module_is_refused(self):
        self.module("repo/site/libs/m", 1)
        self.module("repo/sources/inmanta-m", 1)
        self.write("repo/.gitignore", "libs/\n")
        for number in range(150):
            self.write(f"repo/sources/inmanta-m/unrelated-{number}", "")
        self.commit()
        self.write("repo/sources/inmanta-m/README", "")
        self.diff(status=0)
        self.module("repo/sources/inmanta-m", 2)
        self.assertIn("uses the copy of it", self.diff(status=2))

    def test_a_path_that_leaves_the_files_folder(self):
        self.module("repo/modules/m", 'std::length(std::source("m/a/../../../../texts/t"))')
        self.write("repo/modules/m/files/a/unrelated", "")
        self.write("repo/texts/t", "1")
        for number in range(150):
            self.write(f"repo/unrelated-{number}", "")
        self.commit()
        self.diff(status=0)
        self.write("repo/texts/t", "22")
        self.assertIn("1 -> 2", self.diff())

    def test_a_file_that_a_secret_names_is_a_secret(self):
        self.module("repo/modules/m", '1\nprivate_key = std::file("m/key")')
        self.write("repo/site/main.cf", MODEL + "content = m::private_key\n")
        self.write("repo/modules/m/files/key", "plum-otter")
        self.commit()
        self.write("repo/modules/m/files/key", "fig-heron")
        self.assertIn('content = "<secret>" (the secret has changed)', self.diff("--variables"))

    def test_a_branch_with_the_name_of_a_project(self):
        self.module("repo/modules/m", 1)
        self.commit()
        self.git("branch site")
        self.module("repo/modules/m", 2)
        self.commit()
        self.assertIn("both a revision and a path", self.diff("site", status=2))
        self.assertIn("1 -> 2", self.diff("site~0"))
        self.diff("./site", status=0)

    def test_a_revision_of_the_project_beside_the_current_one(self):
        self.module("repo/modules/m", 1)
        self.write("repo/other/project.yml", "name: other\n")
        self.write("repo/other/main.cf", "")
        self.commit()
        self.module("repo/modules/m", 2)
        self.assertIn("1 -> 2", self.diff("HEAD", "../site", cwd="repo/other"))

    def test_a_repository_without_a_commit(self):
        self.git("init")
        self.assertIn("no commit yet", self.diff(status=2))

    def test_a_pin_may_change_with_a_module_of_the_repository(self):
        for mtu in (1, 2):
            self.module("repo/modules/m", mtu)
            self.write("repo/site/requirements.txt", f"inmanta-module-m=={mtu}\n")
            self.commit()
        self.assertIn("1 -> 2", self.diff("HEAD~"))

    def test_a_temporary_folder_inside_the_project(self):
        self.module("repo/modules/m", 1)
        self.env["TMPDIR"] = str(self.write("repo/site/tmp/.keep", "").parent)
        self.commit()
        self.module("repo/modules/m", 2)
        self.assertIn("1 -> 2", self.diff())


if __name__ == "__main__":
    unittest.main()

"""Compares `floe diff` with the truth from two clones, on repositories of many layouts.

FLOE_LAYOUTS=FIRST:END chooses other seeds.
"""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import run

SEEDS = range(*map(int, os.environ.get("FLOE_LAYOUTS", "0:16").split(":")))
MODULES = [
    "libs",
    "beside",
    "absolute",
    "link",
    "ignored link",
    "submodule",
    "editable",
    "installed link",
]
MODEL = """\
entity Fact:
    string name
    string value
end
index Fact(name)
implement Fact using std::none
Fact(name="model", value="one")
Fact(name="source", value=std::source("net/source.txt"))
Fact(name="file", value=std::file("net/file.txt"))
"""
PLUGINS = """\
import os
import pathlib
import subprocess

import defaults
from inmanta.plugins import plugin


@plugin
def facts() -> dict:
    with open("ledger", "a") as ledger:
        ledger.write("x")
    inventory = os.environ["INVENTORY"]
    return {{
        "plugin": "one",
        "library": defaults.VALUE,
        "ledger": pathlib.Path("ledger").read_text(),
        "sites": str(sorted(map(str, pathlib.Path("data/sites").rglob("*")))),
        "inventory": {read},
    }}
"""
READS = [
    "open(inventory).read()",
    "pathlib.Path(inventory).resolve().read_text()",
    "subprocess.check_output(['cat', inventory], text=True)",
]


def git(folder, line):
    settings = "-c user.name=a -c user.email=a@example.org -c protocol.file.allow=always"
    command = ["git", *settings.split(), *line.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def commit(folder):
    for line in ("init", "add -A", "commit --allow-empty -m ."):
        git(folder, line)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def contents(folder):
    return {
        path: path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


class Repository:
    """A seed's first bits go through the layouts, so that a few seeds meet each of them."""

    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.root = folder / "the repo"
        self.layout = MODULES[seed % len(MODULES)]
        self.has_python = seed // len(MODULES) % 2 == 0
        self.project = self.root / self.random.choice(["", "site", "sites/one"])
        self.site = folder / "site-packages"
        in_libs = self.layout in ("libs", "submodule")
        self.module = (self.project / "libs" if in_libs else self.root / "modules") / "net"
        self.is_v2 = self.layout in ("editable", "installed link")
        self.plugins = self.module / ("inmanta_plugins/net" if self.is_v2 else "plugins")
        self.environment = {
            "PYTHONPATH": f"{self.root}/python:{self.site}",
            "INVENTORY": self.path_to(self.root / "inventory/hosts", self.project),
        }
        self._write_module()
        self._write_project()
        commit(self.root)

    def path_to(self, path, start):
        return self.random.choice([str(path), os.path.relpath(path, start)])

    def link(self, place, target):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(self.path_to(target, place.parent))

    def _write_module(self):
        write(self.module / "model/_init.cf", MODEL)
        write(self.module / "files/file.txt", "one")
        write(self.root / "texts/source.txt", "one")
        self.link(self.module / "files/source.txt", self.root / "texts/source.txt")
        if self.is_v2:
            metadata = "[metadata]\nname = inmanta-module-net\nversion = 1.0\nlicense = x\n"
            write(self.module / "setup.cfg", metadata)
        else:
            write(self.module / "module.yml", "name: net\nversion: 1.0.0\nlicense: x\n")
        code = PLUGINS.format(read=self.random.choice(READS)) if self.has_python else ""
        write(self.plugins / "__init__.py", code)
        if self.layout == "submodule":
            commit(self.module)
            git(self.root, "init")
            git(self.root, f"submodule add ./{(name := self.module.relative_to(self.root))} {name}")
        elif self.layout in ("link", "ignored link"):
            self.link(self.project / "libs/net", self.module)
        elif self.layout == "editable":
            self.environment["PYTHONPATH"] += f":{self.module}"
        elif self.layout == "installed link":
            self.link(self.site / "inmanta_plugins/net", self.plugins)

    def _write_project(self):
        paths = {
            "beside": os.path.relpath(self.module.parent, self.project),
            "absolute": self.module.parent,
        }
        write(
            self.project / "project.yml", f"name: p\nmodulepath: {paths.get(self.layout, 'libs')}\n"
        )
        model = 'import net\nnet::Fact(name="main", value="one")\n'
        model += 'net::Fact(name="stored", value=std::upper(std::password("a")))\n'
        if self.has_python:
            model += 'net::Fact(name="python", value=std::json_dumps(net::facts()))\n'
        write(self.project / "main.cf", model)
        write(self.project / "data/std/passwordfile.txt", "a=plum-otter\n")
        write(self.project / "data/sites/a", "")
        write(self.root / "python/defaults.py", 'VALUE = "one"\n')
        write(self.root / "inventory/hosts", "one")
        write(self.root / "state/ledger", "")
        write(self.root / "README", "one")
        self.link(self.project / "ledger", self.root / "state/ledger")
        ignored = "__pycache__\n**/data/std/\n" + (
            "libs\n" if self.layout == "ignored link" else ""
        )
        write(self.root / ".gitignore", ignored)
        for number in range(self.random.choice([0, 150])):
            write(self.root / f"unrelated-{number}", "")

    def edit(self):
        files = [self.module / name for name in ("model/_init.cf", "files/file.txt")]
        files += [self.root / "texts/source.txt", self.project / "main.cf", self.root / "README"]
        if self.has_python:
            files += [self.plugins / "__init__.py", self.project / "data/sites"]
            files += [self.root / "python/defaults.py", self.root / "inventory/hosts"]
        for file in self.random.sample(files, self.random.choice([1, 1, 3])):
            if file.is_file():
                file.write_text(
                    file.read_text().replace('"one"', '"two"')
                    if file.suffix in (".cf", ".py")
                    else "two"
                )
            elif self.random.random() < 0.5:
                write(file / "new/b", "")
            else:
                (file / "a").rename(file / "c")

    def commit(self, root):
        if self.layout == "submodule":
            commit(root / self.module.relative_to(self.root))
        commit(root)

    def _clone(self, original):
        """It has the edits as a commit, and what a user would bring along of the ignored files."""
        origin = shutil.copytree(original, original.with_name("origin"), symlinks=True)
        self.commit(origin)
        git(origin.parent, "clone --recurse-submodules origin clone")
        origin.with_name("clone").rename(self.root)
        for name in ["data/std", *(["libs"] if self.layout == "ignored link" else [])]:
            place = self.project / name
            shutil.copytree(origin / place.relative_to(self.root), place, symlinks=True)
        shutil.rmtree(origin)

    def truth(self):
        """The facts of a plain compile in a clone, which takes the place of the repository."""
        aside = self.root.rename(self.root.with_name("aside"))
        self._clone(aside)
        dump = self.root.with_name("dump.json")
        run("floe", "compile", "--dump", dump, cwd=self.project, **self.environment)
        facts = {}
        for instance in json.loads(dump.read_text())["instances"]:
            if instance["type"] == "net::Fact":
                value = instance["attributes"]["value"]
                file = value.partition("imp-module-source:file://")[2]
                facts[instance["attributes"]["name"]] = Path(file).read_text() if file else value
        shutil.rmtree(self.root)
        aside.rename(self.root)
        return facts


@pytest.mark.parametrize("seed", SEEDS)
def test_diff_agrees_with_two_clones(tmp_path, seed):
    repository = Repository(tmp_path, seed)
    old = repository.truth()
    repository.edit()
    new = repository.truth()
    operands = []
    if repository.random.random() < 0.4:
        repository.commit(repository.root)
        operands = repository.random.choice([["HEAD~"], ["HEAD~...HEAD"]])
    before = contents(tmp_path)

    folder = repository.random.choice([repository.root, repository.project])
    command = ["floe", "diff", "--format=json", *operands]
    shown = run(*command, cwd=folder, status=int(old != new), **repository.environment).stdout
    changes = {change["name"]: change["fields"]["value"] for change in json.loads(shown)["changes"]}
    assert {name: (field["old"], field["new"]) for name, field in changes.items()} == {
        f'net::Fact[name="{name}"]': (old[name], new[name])
        for name in old
        if old[name] != new[name]
    }
    assert contents(tmp_path) == before

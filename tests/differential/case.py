"""A project to give to both compilers, and the files of probes that hold such projects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECT = "name: case\nmodulepath: libs\ndownloadpath: libs\n"


@dataclass
class Case:
    name: str
    files: dict[str, str]
    # Why floe differs from inmanta-core on purpose.
    differs: str | None = None
    # What floe gives then, as compare.py words it.
    pinned: str | None = None
    prelude: str = ""

    def write(self, folder: Path) -> None:
        """Adds project.yml, and module.yml for each module, unless the case has its own."""
        modules = {path.split("/")[1] for path in self.files if path.startswith("libs/")}
        manifests = {
            f"libs/{name}/module.yml": f"name: {name}\nversion: 1.0\nlicense: none\n"
            for name in modules
        }
        (folder / "libs").mkdir(parents=True)
        for path, text in ({"project.yml": PROJECT} | manifests | self.files).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")


def read_probes(path: Path) -> Iterator[Case]:
    """Each paragraph is a main.cf, after the text of the last paragraph that starts `# prelude`.

    In one, `# file: PATH` starts another file. `# differs: REASON` expects a disagreement, and
    `# floe: RESULT` then pins floe's side of it.
    """
    prelude = ""
    text = path.read_text(encoding="utf-8")
    line = 1
    for paragraph in text.removesuffix("\n").split("\n\n"):
        if paragraph.startswith("# prelude"):
            prelude = paragraph + "\n"
        else:
            files = split_files(prelude)
            for name, part in split_files(paragraph + "\n").items():
                files[name] = files["main.cf"] + part if name == "main.cf" else part
            reason = re.search(r"^# differs: (.*)", paragraph, re.MULTILINE)
            pinned = re.search(r"^# floe: (.*)", paragraph, re.MULTILINE)
            name = f"{path.stem}-{line}"
            yield Case(name, files, reason and reason[1], pinned and pinned[1], prelude)
        line += paragraph.count("\n") + 2


def split_files(text: str) -> dict[str, str]:
    parts = ["main.cf", *re.split(r"^# file: (.*)\n", text, flags=re.MULTILINE)]
    return dict(zip(parts[::2], parts[1::2], strict=True))

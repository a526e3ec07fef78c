#!/usr/bin/env python3
"""Types, deletes and undoes at random in a project, and asks every kind of request anywhere.

The diagnostics must equal those of a fresh `floe check`, and no request may fail but a rename.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from client import Client, Failure, Json, about, executable

REFUSED = -32803
MOST_GROWTH = 0.05
AT_A_POSITION = ("completion", "definition", "documentHighlight", "hover", "signatureHelp")
SCRAPS = (*"()[]{}.,:=\"'#?\n ", "::", '"""', 'f"{', "end\n", "é", "𝄞", "entity ", "import ", "**")


class Typist:
    def __init__(self, command: str, client: Client, root: Path, twin: Path, seed: int) -> None:
        """The buffers of `root` are never saved. `twin` has them on disk."""
        self.command, self.client, self.root, self.twin = command, client, root, twin
        self.random = random.Random(seed)
        self.texts = {path: path.read_text() for path in sorted(root.rglob("*.cf"))}
        self.saved = dict(self.texts)
        self.history: list[tuple[Path, str]] = []
        self.path, self.cursor, self.pending = next(iter(self.texts)), 0, ""

    def edit(self) -> None:
        pick = self.random.random()
        if self.pending:
            self.insert(self.pending[0])
            self.pending = self.pending[1:]
        elif self.history and pick < len(self.history) / 20:
            for _ in range(self.random.randint(1, len(self.history))):
                self.path, text = self.history.pop()
                self.set_text(text)
        else:
            self.move()
            text = self.texts[self.path]
            self.history.append((self.path, text))
            pick = self.random.random()
            if pick < 0.4:
                self.set_text(
                    text[: self.cursor] + text[self.cursor + self.random.randint(1, 12) :]
                )
            elif pick < 0.7:
                self.insert(self.random.choice(SCRAPS))
            else:  # Retypes the start of a line, or pastes it whole.
                line = self.random.choice(self.saved[self.path].splitlines() or [""])
                self.cursor = text.rfind("\n", 0, self.cursor) + 1
                self.insert(line + "\n" if pick < 0.9 else "\n")
                if pick >= 0.9:
                    self.cursor -= 1
                    self.pending = line.strip()[:20]

    def move(self) -> None:
        if self.random.random() < 0.2:
            if self.path in self.client.buffers and self.texts[self.path] == self.saved[self.path]:
                self.client.discard(self.path)
            self.path = self.random.choice(list(self.texts))
        self.cursor = self.random.randint(0, len(self.texts[self.path]))

    def insert(self, scrap: str) -> None:
        text = self.texts[self.path]
        self.set_text(text[: self.cursor] + scrap + text[self.cursor :])
        self.cursor += len(scrap)

    def set_text(self, text: str) -> None:
        self.texts[self.path] = text
        self.client.show(self.path, text)
        (self.twin / self.path.relative_to(self.root)).write_text(text)

    def resident_kib_at_rest(self) -> int:
        """Memory depends on the text and on the open files, so this first undoes every edit."""
        for path in list(self.client.buffers):
            self.path = path
            self.set_text(self.saved[path])
            self.client.discard(path)
        self.history, self.pending, self.cursor = [], "", 0
        self.client.settle()
        return self.client.resident_kib()

    def ask(self) -> None:
        text = self.texts[self.path]
        offset = self.random.choice([self.cursor, self.random.randint(0, len(text))])
        position = self.client.position(text[:offset])
        at = about(self.path, position=position)
        word = self.random.choice(re.findall(r"\w+", text) or ["x"])
        whole = {"start": self.client.position(""), "end": position}
        requests: dict[str, Json] = dict.fromkeys(AT_A_POSITION, at) | {
            "codeAction": about(self.path, range=whole, context={"diagnostics": []}),
            "documentSymbol": about(self.path),
            "prepareRename": at,
            "references": at | {"context": {"includeDeclaration": True}},
            "rename": at | {"newName": self.random.choice([word, "fresh", "Fresh"])},
            "semanticTokens/full": about(self.path),
        }
        self.client.request("workspace/symbol", {"query": word})
        for method in self.random.sample(sorted(requests), 4):
            reply = self.client.reply(
                self.client.send_request(f"textDocument/{method}", requests[method])
            )
            if "error" in reply and (reply["error"]["code"] != REFUSED or "ename" not in method):
                raise Failure(f"{method} at {position}: {reply['error']}")

    def check(self) -> list[Json]:
        command = [self.command, "check", "--format", "json"]
        result = subprocess.run(command, cwd=self.twin, capture_output=True, check=False)
        if result.returncode not in (0, 1) or not result.stdout:
            raise Failure(f"`floe check` failed: {result.stderr.decode()[:2000]}")
        return json.loads(result.stdout)["findings"]

    def compare(self) -> None:
        self.client.settle()
        expected = sorted(
            (
                each["file"] or "project.yml",
                *(each.get(key, 1) - 1 for key in ("line", "column", "end_line", "end_column")),
                1 if each["severity"] == "error" else 2,
                each["message"].partition("\n")[0],
            )
            for each in self.check()
        )
        shown = sorted(
            (
                str(path.relative_to(self.root)),
                *(
                    each["range"][end][key]
                    for end in ("start", "end")
                    for key in ("line", "character")
                ),
                each["severity"],
                each["message"].partition("\n")[0],
            )
            for path, found in self.client.diagnostics.items()
            for each in found
        )
        # An edit may cut an open file loose from the project. The server then checks it by itself.
        loose = {each[0] for each in shown} - {each[0] for each in expected}
        shown = [each for each in shown if each[0] not in loose or self.is_imported(each[0])]
        if shown != expected or self.client.shown:
            missing, extra = set(expected) - set(shown), set(shown) - set(expected)
            raise Failure(f"missing {missing}, extra {extra}, messages {self.client.shown}")

    def is_imported(self, name: str) -> bool:
        """Whether `floe check` reports a syntax error in the file, once it has one."""
        path = self.twin / name
        if self.root / name not in self.client.buffers:
            return True
        path.write_text(")\n" + self.texts[self.root / name])
        found = self.check()
        path.write_text(self.texts[self.root / name])
        return any(each["file"] == name for each in found)


def run(command: str, project: Path, args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Client(command, 100)) as client:
        root, twin = (shutil.copytree(project, Path(folder).resolve() / name) for name in "ab")
        typist = Typist(command, client, root, twin, args.seed)
        client.initialize([root], ["utf-32"])
        sizes = []
        for number in range(1, args.edits + 1):
            try:
                typist.edit()
                typist.ask()
                if number % args.compare_every == 0:
                    typist.compare()
            except Failure as failure:
                raise Failure(
                    f"seed {args.seed}, edit {number}, {typist.path.name}: {failure}"
                ) from None
            if args.memory and number % (args.edits // 10) == 0:
                sizes.append(typist.resident_kib_at_rest())
        client.shut_down()
    if args.memory:
        print(f"{project.name}: KiB after each tenth of the edits: {sizes}")
        first, last = sizes[0], sizes[-1]
        if last > (1 + MOST_GROWTH) * first:
            raise Failure(f"memory grew by {last / first - 1:.0%}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=executable)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=100, help="in each project")
    parser.add_argument("--compare-every", type=int, default=1, metavar="N")
    parser.add_argument("--memory", action="store_true", help="fail if it grows by over 5%%")
    args = parser.parse_args()
    failed = 0
    for project in args.projects:
        try:
            run(args.command, project, args)
        except Failure as failure:
            print(f"{project}: {failure}")
            failed += 1
    print(f"{len(args.projects) - failed} passed, {failed} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

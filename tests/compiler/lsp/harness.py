"""Starts servers in a scratch folder. FLOE names the binary."""

import os
import tempfile
import unittest
from pathlib import Path

from client import Client, Json, about

FLOE = str(Path(os.environ["FLOE"]).resolve())
HERE = Path(__file__).parent
REPOSITORY = HERE.parents[2]
PROJECT = "name: test\nmodulepath: libs\n"
HOST = "entity Host:\n    string name\nend\nimplement Host using std::none\n"


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = self.new_folder()

    def new_folder(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def write_module(self, folder: str, model: str) -> Path:
        self.write(
            f"{folder}/module.yml", f"name: {Path(folder).name}\nversion: 1.0.0\nlicense: MIT\n"
        )
        return self.write(f"{folder}/model/_init.cf", model)

    def launch(self) -> Client:
        client = Client(FLOE, 50)
        self.addCleanup(client.close)
        return client

    def start(self, *folders: Path, encoding: str = "utf-16", **more: Json) -> Client:
        client = self.launch()
        client.initialize(list(folders), [encoding], **more)
        return client

    def open_project(self, model: str, **options: Json) -> tuple[Client, Path]:
        self.write("project.yml", PROJECT)
        main = self.write("main.cf", model)
        client = self.start(self.folder, **options)
        client.show(main, model)
        return client, main


def ask(client: Client, method: str, path: Path, before: str, **more: Json) -> Json:
    """Asks about the position that follows this start of the text."""
    at = about(path, position=client.position(before), **more)
    return client.request(f"textDocument/{method}", at)


def messages(client: Client) -> list[str]:
    """The first line of each diagnostic that the editor shows."""
    found = (each for in_file in client.diagnostics.values() for each in in_file)
    return sorted(each["message"].partition("\n")[0] for each in found)

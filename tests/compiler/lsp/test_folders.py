#!/usr/bin/env python3
"""What the server serves, its settings, and changes on disk of which it is not told."""

import os
import shutil
import unittest

from client import Client, about
from harness import HOST, PROJECT, ServerTest, ask, messages


class DiskTest(ServerTest):
    def expect(self, client: Client, word: str | None) -> None:
        """It sends nothing, so the server has to wake by itself."""

        def holds() -> bool:
            return any(word in text for text in messages(client)) if word else not messages(client)

        self.assertTrue(client.wait(holds), messages(client))

    def test_a_model_file_is_written_replaced_and_removed(self) -> None:
        model = self.write_module("libs/net", "")
        client, _ = self.open_project('import net\nnet::Host(name="web")\n')
        self.expect(client, "Host")
        model.write_text(HOST)
        self.expect(client, None)
        self.write("new", HOST.replace("name", "label")).replace(model)
        self.expect(client, "name")
        shutil.rmtree(self.folder / "libs")
        self.expect(client, "net")
        self.write_module("libs/net", HOST)
        self.expect(client, None)

    def test_a_plugin_a_file_and_the_manifest_change(self) -> None:
        code = "from inmanta.plugins import plugin\n@plugin\ndef f({}) -> int:\n    return 1\n"
        self.write_module("libs/net", "")
        plugins = self.write("libs/net/plugins/__init__.py", code.format(""))
        client, _ = self.open_project('import net\nnet::f(1)\nstd::source("net/motd")\n')
        self.expect(client, "motd")
        self.write("libs/net/files/motd", "")
        plugins.write_text(code.format("a: int"))
        self.expect(client, None)
        manifest = self.write("project.yml", "name: [")
        self.assertTrue(client.wait(lambda: client.diagnostics.get(manifest)))
        manifest.write_text(PROJECT)
        self.expect(client, None)

    def test_a_module_behind_a_link(self) -> None:
        model = self.write_module("elsewhere/net", "")
        self.write("site/project.yml", PROJECT)
        main = self.write("site/main.cf", 'import net\nnet::Host(name="web")\n')
        (self.folder / "site/libs").mkdir()
        (link := self.folder / "site/libs/net").symlink_to(model.parents[1])
        client = self.start(main.parent)
        self.expect(client, "Host")
        model.write_text(HOST)
        self.expect(client, None)
        client.show(link / "model/_init.cf", "")
        self.expect(client, "Host")

    def test_no_code_of_the_project_runs(self) -> None:
        trap = f"open({str(self.folder / 'ran')!r}, 'w')\n"
        code = "from inmanta.plugins import plugin\n@plugin\ndef f() -> int:\n    return 1\n"
        self.write_module("libs/net", "")
        for name in ("libs/net/plugins/__init__.py", "sitecustomize.py", "ast.py"):
            self.write(name, trap + code)
        client, main = self.open_project("import net\nnet::f()\n")
        self.assertIn("int", ask(client, "hover", main, "import net\nnet::")["contents"]["value"])
        self.assertFalse((self.folder / "ran").exists())


class TargetsTest(ServerTest):
    def test_a_lone_module_has_all_its_files_checked(self) -> None:
        self.write_module("net", HOST)
        other = self.write("net/model/other.cf", "entity A extends Hots:\nend\n")
        client = self.start(self.folder / "net")
        client.settle()
        self.assertEqual([path for path, found in client.diagnostics.items() if found], [other])

    def test_a_loose_file_and_one_that_was_never_saved(self) -> None:
        client = self.start()
        for path in (self.write("loose.cf", ""), self.folder / "new.cf", self.folder / "no/new.cf"):
            client.show(path, HOST + "Hots()\n")
            client.settle()
            self.assertEqual(len(client.diagnostics[path]), 1, path)
            (found,) = ask(client, "definition", path, HOST.partition("Host using")[0])
            self.assertEqual(found["uri"], path.as_uri())
            client.discard(path)
            client.settle()
            self.assertEqual(messages(client), [])

    def test_a_document_that_is_no_file(self) -> None:
        client = self.start()
        document = {"uri": "untitled:1", "languageId": "inmanta", "version": 1, "text": "a=1 b=a"}
        client.notify("textDocument/didOpen", {"textDocument": document})
        at = {"textDocument": document, "position": {"line": 0, "character": 6}}
        self.assertEqual(client.request("textDocument/definition", at)[0]["uri"], "untitled:1")
        edit = client.request("textDocument/rename", at | {"newName": "c"})
        self.assertEqual(len(edit["changes"]["untitled:1"]), 2)
        clash = client.send_request("textDocument/rename", at | {"newName": "b"})
        self.assertIn("error", client.reply(clash))

    def test_folders_come_and_go(self) -> None:
        self.write("project.yml", PROJECT)
        self.write("main.cf", "Missing()\n")
        client = self.start()
        folder = [{"uri": self.folder.as_uri(), "name": "site"}]
        for added, removed in ((folder, []), ([], folder)):
            event = {"added": added, "removed": removed}
            client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            client.settle()
            self.assertEqual(len(messages(client)), len(added))

    def test_a_rename_reaches_the_projects_in_a_folder_that_are_not_open(self) -> None:
        model = self.write_module("libs/net", HOST)
        os.mkfifo(self.folder / "pipe.cf")
        for site in ("east", "west"):
            self.write(f"{site}/project.yml", "name: site\nmodulepath: ../libs\n")
        self.write("east/.git", "")
        east = self.write("east/main.cf", 'import net\nnet::Host(name="web")\n')
        self.write("west/main.cf", "")
        client = self.start(self.folder)
        edit = ask(client, "rename", model, "entity ", newName="Server")
        self.assertEqual(set(edit["changes"]), {model.as_uri(), east.as_uri()})

    def test_a_large_project_is_checked_to_its_end(self) -> None:
        names = [f"part{number}" for number in range(400)]
        shared = self.write_module("libs/net", "size = 1\n")
        for name in names:
            self.write(f"libs/net/model/{name}.cf", "import net\ntwice = net::size - 1\n")
        client, _ = self.open_project("".join(f"import net::{name}\n" for name in names))
        client.settle()
        self.assertEqual(messages(client), [])
        for text, count in (('size = "one"\n', len(names)), ("size = 1\n", 0)):
            client.show(shared, text)
            self.assertTrue(client.wait(lambda count=count: len(messages(client)) == count))


class SettingsTest(ServerTest):
    def test_python_names_the_environment(self) -> None:
        self.write("env/bin/python", "")
        self.write("env/pyvenv.cfg", "")
        package = "env/lib/python3.13/site-packages/inmanta_plugins/net"
        self.write(f"{package}/setup.cfg", "[metadata]\nname = inmanta-module-net\nversion = 1\n")
        self.write(f"{package}/__init__.py", "")
        model = self.write(f"{package}/model/_init.cf", HOST)
        settings = {"python": str(self.folder / "env")}
        client, main = self.open_project("import net\n", initializationOptions=settings)
        self.assertEqual(ask(client, "definition", main, "import ")[0]["uri"], model.as_uri())
        at = about(model, position=client.position("entity "), newName="Server")
        reply = client.reply(client.send_request("textDocument/rename", at))
        self.assertIn("outside the project's own files", reply["error"]["message"])

    def test_a_wrong_environment_is_reported(self) -> None:
        client = self.start(initializationOptions={"python": str(self.folder / "none")})
        self.assertIn("the setting `python`", client.shown[0])

    def test_a_misspelt_warning_in_the_settings_is_reported(self) -> None:
        client = self.start(initializationOptions={"ignore": ["missing-f", "mising-f"]})
        self.assertEqual(len(client.shown), 1)
        self.assertIn("`mising-f`", client.shown[0])

    def test_ignore_leaves_out_warnings(self) -> None:
        for ignored, count in (([], 1), (["missing-f"], 0)):
            model = 'a = 1\nstd::print("{a}")\n'
            client, _ = self.open_project(model, initializationOptions={"ignore": ignored})
            client.settle()
            self.assertEqual(len(messages(client)), count)


if __name__ == "__main__":
    unittest.main()

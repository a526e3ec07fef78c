#!/usr/bin/env python3
"""`floe diff`, on models that need no Python."""

import json
import os
import pty
import signal
import subprocess
import time
import unittest

from harness import FLOE, NO_STEP_LIMIT, SLOW, FloeTest

TYPES = """\
entity Fabric:
    string name
end
entity Switch:
    string name
    int mtu = 1500
    string config = ""
    dict tags = {}
end
entity Port:
    int number
    int speed = 10
end
Fabric.switches [0:] -- Switch
Switch.ports [0:] -- Port.switch [1]
index Fabric(name)
index Switch(name)
implement Fabric using std::none
implement Switch using ports
implement Port using std::none
implementation ports for Switch:
    for n in std::sequence(self.mtu == 9000 ? 2 : 0):
        Port(switch=self, number=n)
    end
end
"""

# As 0.1.0 wrote it.
OLD_DUMP = """{"format":1,
"variables":{},
"instances":[
{"id":0,"type":"__config__::Switch","attributes":{"name":"a","mtu":1500,"config":"","tags":{}},"relations":{}},
{"id":1,"type":"__config__::Switch","attributes":{"name":"b","mtu":1500,"config":"","tags":{}},"relations":{}}]}
"""


def fabric(*switches):
    return f'Fabric(name="f", switches=[{", ".join(f"Switch({s})" for s in switches)}])\n'


class Diff(FloeTest):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = os.environ["PATH"]
        self.env["TMPDIR"] = str(self.write("tmp/.keep", "").parent)

    def project(self, name, model):
        self.write(f"{name}/project.yml", "name: test\nmodulepath: [libs, ../shared]\n")
        self.write(f"{name}/main.cf", model)

    def diff(self, old, new, *arguments, status=1):
        self.project("old", TYPES + old)
        self.project("new", "\n\n" + TYPES + new)
        return self.floe("diff", "old", "new", *arguments, status=status).stdout

    def git(self, *arguments, folder="."):
        settings = ["user.name=a", "user.email=a@example.org", "protocol.file.allow=always"]
        command = ["git", *(word for one in settings for word in ("-c", one)), *arguments]
        subprocess.run(
            command, cwd=self.folder / folder, env=self.env, check=True, capture_output=True
        )

    def commit(self, folder="."):
        for words in (["init"], ["add", "."], ["commit", "-m", "."]):
            self.git(*words, folder=folder)

    def tree(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}

    def test_ids_lines_and_variables_do_not_count(self):
        old = 'a = Switch(name="a", mtu=9000)\nSwitch(name="b")\n'
        new = 'Switch(name="b")\nrenamed = Switch(name="a", mtu=9000)\n'
        self.assertEqual(self.diff(old, new, status=0), "No changes in 11 instances.\n")
        self.assertIn('+ renamed = Switch[name="a"]\n', self.diff(old, new, "--variables"))

    def test_values_that_the_language_calls_equal_differ_by_their_type(self):
        for old, new in [("1", "1.0"), ("1", "true"), ("0", "false"), ("0.0", "-0.0")]:
            for model, flags in [
                ("x = VALUE", ["--variables"]),
                ('Switch(name="a", tags={"k": [VALUE]})', []),
            ]:
                with self.subTest(old=old, new=new, model=model):
                    sides = (model.replace("VALUE", value) for value in (old, new))
                    self.assertIn(new, self.diff(*sides, *flags))

    def test_one_more_switch_is_one_entry(self):
        self.assertEqual(
            self.diff(fabric('name="b"'), fabric('name="a"', 'name="b"')),
            """\
+ Switch[name="a"]
    + name = "a"
    + mtu = 1500
    + config = ""
    + tags = {}
    + in Fabric[name="f"].switches

Switch  1 added
1 instance added, 0 changed, 0 removed, 9 unchanged.
""",
        )

    def test_what_an_implementation_no_longer_makes(self):
        shown = self.diff('Switch(name="a", mtu=9000)', 'Switch(name="a")')
        self.assertIn('~ Switch[name="a"]\n    ~ mtu = 9000 -> 1500\n\n', shown)
        self.assertIn(
            '- Port(number=1, speed=10) of Switch[name="a"].ports\n'
            "    - number = 1\n    - speed = 10\n"
            '    - switch = Switch[name="a"]\n      made by Switch[name="a"]\n',
            shown,
        )
        self.assertTrue(shown.endswith("0 instances added, 1 changed, 2 removed, 7 unchanged.\n"))

    def test_a_change_of_order_alone_is_marked(self):
        old = fabric('name="a", config="x y"', 'name="b"')
        shown = self.diff(old, fabric('name="b"', 'name="a", config="y x"'))
        self.assertIn("    ~ switches (only the order differs):\n", shown)
        self.assertIn('    ~ config = "x y" -> "y x" (only the order differs)\n', shown)
        self.assertIn("2 changed (2 in order alone)", shown)

    def test_a_member_that_moves_is_named_beside_one_that_leaves(self):
        def model(names):
            return fabric(*(f'name="{name}"' for name in names)) + 'Switch(name="x")'

        sides = model("abcx"), model("cab")
        self.assertIn(
            '    ~ switches:\n        - Switch[name="x"]\n        ~ Switch[name="c"] has moved\n\n',
            self.diff(*sides),
        )
        (change,) = json.loads(self.diff(*sides, "--format", "json"))["changes"]
        self.assertEqual(change["fields"]["switches"]["moved"], [{"$instance": 'Switch[name="c"]'}])

    def test_other_addresses_and_rules_are_no_change_of_order(self):
        for texts in [("10.0.1.2", "10.0.2.1"), (r"allow a\ndeny b", r"deny a\nallow b")]:
            sides = (f'Switch(name="a", config="{text}")' for text in texts)
            self.assertNotIn("order", self.diff(*sides))

    def test_one_edit_to_many_instances_without_an_index(self):
        model = "entity N: int a int b int c end implement N using std::none\n"
        model += "for a in [1, 2, 3]: for b in [1, 2, 3]: N(a=a, b=b, c={}) end end"
        self.assertIn("0 instances added, 9 changed,", self.diff(model.format(1), model.format(2)))

    def test_a_revision_has_its_own_files_however_they_are_named(self):
        self.project("p", TYPES + 'import m\nimport e\nSwitch(name="a", mtu=m::n + e::n + 0)')
        self.write("p/project.yml", f"name: test\nmodulepath: {self.folder}/p/libs\n")
        self.write("p/libs/m/module.yml", "name: m\nlicense: x\nversion: 1.0.0\n")
        self.write("p/editable/setup.cfg", "")
        self.write("p/editable/inmanta_plugins/e/__init__.py", "")
        self.write("env/pyvenv.cfg", "version = 3.13.0\n")
        self.write("env/bin/python", "").chmod(0o755)
        self.write("env/lib/python3.13/site-packages/e.pth", f"{self.folder}/p/editable\n")
        self.env["VIRTUAL_ENV"] = str(self.folder / "env")
        models = [self.write(f"p/{m}/model/_init.cf", "n = 0") for m in ("libs/m", "editable")]
        self.commit("p")
        for path in [*models, main := self.folder / "p/main.cf"]:
            path.write_text(path.read_text().replace("n = 0", "n = 1").replace("+ 0", "+ 1"))
        (self.folder / "p/data").mkdir()
        (self.folder / "p/data/broken").symlink_to("nowhere")
        os.mkfifo(self.folder / "p/data/pipe")
        result = self.floe("diff", "-f", main, "HEAD", ".", cwd=main.parent, status=1)
        self.assertIn("~ mtu = 0 -> 3\n", result.stdout, result.stderr)

    def test_long_values_get_a_line_diff(self):
        def switch(line, tag):
            lines = [f"line {n}" for n in range(20)]
            lines[9] = line
            tags = {"keep": "k" * 70, "list": [1, tag]}
            config = json.dumps("\n".join(lines))
            return f'Switch(name="a", config={config}, tags={json.dumps(tags)})'

        self.assertEqual(
            self.diff(switch("old", 2), switch("new \x1b[2J", 3)).partition("\n\n")[0],
            """\
~ Switch[name="a"]
    ~ config:
          (7 unchanged lines)
          line 7
          line 8
        - old
        + new \u241b[2J
          line 10
          line 11
          (8 unchanged lines)
    ~ tags["list"] = [1, 2] -> [1, 3]""",
        )

    def test_json(self):
        old, new = fabric('name="a"', 'name="b"'), fabric('name="a", tags={"$k": 1.0}')
        changed, removed = (result := json.loads(self.diff(old, new, "--format", "json")))[
            "changes"
        ]
        self.assertEqual(result["counts"], {"added": 0, "changed": 1, "removed": 1, "unchanged": 8})
        self.assertEqual(
            changed["fields"],
            {"tags": {"old": {}, "new": {"$$k": 1.0}, "paths": [["$k"]], "order_only": False}},
        )
        self.assertEqual((removed["action"], removed["name"]), ("removed", 'Switch[name="b"]'))
        self.assertEqual(removed["held_by"], [{"name": 'Fabric[name="f"]', "relation": "switches"}])

    def test_colour_on_a_terminal(self):
        self.assertNotIn("\x1b", self.diff("", 'Switch(name="a")'))
        ours, theirs = pty.openpty()
        self.floe("diff", "old", "new", stdout=theirs, status=1)
        self.assertIn(b'\x1b[32m+ Switch[name="a"]\x1b[0m', os.read(ours, 1000))
        os.close(ours)
        os.close(theirs)

    def test_a_dump_is_as_good_as_its_project(self):
        tags = '{"$ref": [1, 1.0, true, null, 2 ** 2000, "\\u00e9", 10.0 ** 308 * 10.0]}'
        self.project("a", TYPES + fabric(f'name="a", mtu=9000, tags={tags}'))
        self.project("b", TYPES + fabric('name="a"'))
        for name in "ab":
            self.floe("compile", name, "--dump", f"{name}.json")
        self.floe("diff", "a.json", "a")
        expected = self.floe("diff", "a", "b", status=1).stdout
        self.assertEqual(self.floe("diff", "a.json", "b.json", status=1).stdout, expected)

    def test_a_dump_of_the_first_release_borrows_the_keys(self):
        self.write("old.json", "\ufeff" + OLD_DUMP.replace("\n", "\r\n"))
        self.project("new", TYPES + 'Switch(name="b", mtu=1)\nSwitch(name="c")')
        changes = json.loads(self.floe("diff", "old.json", "new", "--format=json", status=1).stdout)
        self.assertCountEqual(
            [(c["action"], c["name"]) for c in changes["changes"] if "Switch" in c["type"]],
            [
                ("removed", 'Switch(name="a", mtu=1500, ...)'),
                ("changed", 'Switch[name="b"]'),
                ("added", 'Switch[name="c"]'),
            ],
        )

    def test_exports(self):
        def export(name, version, content, requires):
            requires = [f"fs::File[a,path={path}],v={version}" for path in requires]
            resource = {"id": f"fs::File[a,path=/x],v={version}", "requires": requires}
            self.write(name, json.dumps([resource | {"content": content}]))

        export("a.json", 1, "a", "12")
        export("b.json", 2, "a", "21")
        export("c.json", 2, "c", "21")
        self.assertEqual(
            self.floe("diff", "a.json", "b.json").stdout, "No changes in 1 resource.\n"
        )
        shown = self.floe("diff", "a.json", "c.json", status=1).stdout
        self.assertTrue(shown.startswith('~ fs::File[a,path=/x]\n    ~ content = "a" -> "c"\n\n'))

    def test_wrong_calls(self):
        self.project("a", "")
        self.write("dump.json", OLD_DUMP)
        for text, cause in [
            ('{"format": 1,\n"instances": [}', "bad.json:2: the text is not valid JSON"),
            ('{"format": 2}', "newer than this floe"),
            ('{"variables": {"x": {"$ref": 9}}, "instances": []}', "no instance has the id 9"),
            ('{"variables": {}, "instances": [{"id": 0}]}', "`type` is missing"),
            ("[1]", "resource 1 has no id"),
            ("[" * 100_000, "nested more than"),
            ("[]", "`dump.json` is a dump"),
        ]:
            self.write("bad.json", text)
            self.assertIn(cause, self.floe("diff", "bad.json", "dump.json", status=2).stderr)
        for arguments in (["a"], ["a", "nothing"], ["a", "tmp"], ["a", "dump.json", "--resources"]):
            self.floe("diff", *arguments, status=2)

    def test_a_side_that_fails_is_named(self):
        self.project("a", "x = 1")
        self.project("b", "x = y")
        result = self.floe("diff", "a", "b", status=2)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, "(?s)^error: `b` does not compile\n.*main.cf:1:5")

    def test_a_revision_leaves_the_working_tree_alone(self):
        def module(folder, model):
            name = folder.rpartition("/")[2]
            self.write(f"{folder}/module.yml", f"name: {name}\nlicense: x\nversion: 1.0.0\n")
            self.write(f"{folder}/model/_init.cf", model)

        secrets = 'Switch(name="a", config=std::generate_password("known"))\n'
        model = TYPES + "import ignored\nimport beside\n" + secrets
        self.project("repo/p", model + 'Switch(name="b", mtu=beside::mtu)')
        module("repo/p/libs/ignored", "")
        module("repo/shared/beside", "mtu = 1")
        self.write("repo/.gitignore", "libs/\ndata/\n")
        self.write("repo/.gitattributes", "shared export-ignore\n")
        self.commit("repo")
        self.floe("compile", "repo/p")
        module("repo/shared/beside", 'mtu = 2\nstd::generate_password("new")')
        before = self.tree()
        shown = self.floe("diff", "HEAD", ".", cwd=self.folder / "repo/p", status=1).stdout
        self.assertTrue(shown.startswith('~ Switch[name="b"]\n    ~ mtu = 1 -> 2\n\nSwitch'), shown)
        self.assertEqual(self.tree(), before)
        self.assertEqual(list(self.folder.glob("tmp/floe-*")), [])

    def test_a_revision_has_its_own_submodules(self):
        self.write("m/module.yml", "name: m\nlicense: x\nversion: 1.0.0\n")
        self.write("m/model/_init.cf", "mtu = 1")
        self.commit("m")
        self.project("p", TYPES + 'import m\nSwitch(name="a", mtu=m::mtu)')
        self.git("init", folder="p")
        self.git("submodule", "add", str(self.folder / "m"), "libs/m", folder="p")
        self.commit("p")
        self.write("p/libs/m/model/_init.cf", "mtu = 2")
        self.commit("p/libs/m")
        self.commit("p")
        shown = self.floe("diff", "HEAD~1", "HEAD", cwd=self.folder / "p", status=1).stdout
        self.assertIn("~ mtu = 1 -> 2\n", shown)

    def test_an_interrupt_removes_the_copies(self):
        self.project("a", SLOW)
        command = [FLOE, "diff", "a", "a", *NO_STEP_LIMIT]
        with subprocess.Popen(command, cwd=self.folder, env=self.env) as process:
            while not list(self.folder.glob("tmp/floe-*/*/files")):
                time.sleep(0.01)
            process.send_signal(signal.SIGTERM)
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(list(self.folder.glob("tmp/floe-*")), [])


if __name__ == "__main__":
    unittest.main()

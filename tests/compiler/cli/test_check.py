#!/usr/bin/env python3
"""`floe check`."""

import json
import os
import re
import unittest

from harness import FloeTest

SWITCH = """\
typedef role as string matching self in ["leaf", "spine"]
typedef vlan as int matching self > 0 and self < 4095
typedef label as string matching /^[a-z]+$/
typedef checked as string matching std::length(self) > 3
entity Switch:
    string name
    role role = "leaf"
    role[] spares = []
    vlan vlan = 1
    label? label = null
    checked note = "none"
    int mtu = 9000
    float load = 0.0
end
entity Core extends Switch:
    int rank = 1
end
Switch.peers [0:] -- Switch
Switch.uplink [0:1] -- Switch
index Switch(name)
implement Switch using std::none
s = Switch(name="a")
"""

# Each line that ends in `#! NAME` gets that warning, and no other line gets any.
CASES = {
    "comparisons": """\
a = s.role == "spnie"  #! impossible-comparison
b = "spnie" != s.role  #! impossible-comparison
c = s.role in ["leaf", "lefa"]  #! impossible-comparison
d = "lefa" in s.spares  #! impossible-comparison
e = s.mtu == "9000"  #! impossible-comparison
f = s.mtu == null  #! impossible-comparison
g = s.vlan == 5000  #! impossible-comparison
h = s.label == "A1"  #! impossible-comparison
i = s.name == s.mtu  #! impossible-comparison
j = s.mtu == f"{s.mtu}"  #! impossible-comparison
k = [p for p in s.peers if p.role == "x"]  #! impossible-comparison
l = Switch[name="a"] == s.name  #! impossible-comparison
o = s.uplink == null  #! impossible-comparison
for x in [s, s.peers, [p for p in s.peers if p != s]]:
    q = x.role == "x"  #! impossible-comparison
end
wanted = null
r = s.note == "x"  #! impossible-comparison
m = s.role == "spine" or s.label == null or s.mtu == 1.5 or s.load == 1 or s.note == "long"
n = s.role == wanted or s.spares == [] or s.peers == [] or s.uplink == s or s in s.peers
""",
    "code that never runs": """\
if false:
    std::print(swicth)  #! undefined-name
    std::print(s.mut)  #! undefined-attribute
    s.uplink.mut = 1  #! undefined-attribute
    Switch[nmae="a"]  #! undefined-attribute
    std::print(f"{}")  #! invalid-expression
    Switch(name="b", mtu="1")  #! wrong-type
    Switch(name="b", role="lefa")  #! wrong-type
    s.name = s.mtu  #! wrong-type
    x = not s.name == "a"  #! wrong-type
    v = not s.mtu == 1500  #! wrong-type
    y = s.name < "b"  #! wrong-type
    w = s.name == "a" or "b"  #! wrong-type
    s.uplink = "a"  #! wrong-type
    Switch[mtu=1]  #! invalid-expression
    Switch[name=1]  #! impossible-comparison
    std::print(s.name.size)  #! wrong-type
    std::print(s.peers.name)  #! wrong-type
    u = "a" in s.name  #! wrong-type
    for n in s.mtu:  #! wrong-type
    end
    t = [Switch[name=spare] for spare in s.spares if spare in s.spares]
    s.uplink = null
    std::print(s.uplink.rank)
    std::print(s.requires)
end
z = false and nothing  #! undefined-name
""",
    "strings": """\
i = 1
a = "leaf{i}"  #! missing-f
b = ["x", {"k": "{s.name:>5}"}]  #! missing-f
j = \"\"\"hostname {i}\"\"\"  #! missing-f
\"\"\"A comment on {i}.\"\"\"
c = "{{i}} and {i}"  #! missing-f
d = [f"{i}", r"{i}", "{{i}}", "${i}", "{unknown}", "{i, j}", std::replace("a", "{i}", "b")]
e = "caf\u00e9"  #! non-ascii-text
f = {"\u00e9": i}  #! non-ascii-text
g = \"\"\"\u00e9\"\"\"  #! non-ascii-text
h = [r"\u00e9", "\\u00e9"]  # \u00e9
\"\"\"A comment on a caf\u00e9.\"\"\"
"Another on a caf\u00e9."  # And its remark.
k =
    "\u00e9"  #! non-ascii-text
""",
    "implementations": """\
implementation unused for Switch:  #! unused-implementation
end
implementation defaults for Switch:
    mtu = 1500  #! local-for-attribute
    self.load == 1.0  #! no-effect
    name = self.name
    vlan = "no number"
    note = "read below"
    std::print(note)
    std::print(rank)
end
implementation rendered for Switch:
    mtu = 1500
    std::print(std::template("t.j2"))  #! missing-file
end
implement Switch using defaults, rendered when false
""",
    "what a compile warns of": """\
entity Old:
    number n  #! number-type
end
x = "\\d"  #! unknown-escape
for s in []:  #! shadowing
end
""",
}


class Check(FloeTest):
    def findings(self, *arguments, status=0, **options):
        result = self.floe("check", "--format", "json", *arguments, status=status, **options)
        return json.loads(result.stdout)["findings"]

    def places(self, *arguments, **options):
        found = self.findings(*arguments, **options)
        return [(one["file"], one["line"], one["name"]) for one in found]

    def module(self, name, model, plugins=None, folder="libs"):
        self.write("project.yml", "name: test\nmodulepath: [libs, ../outside]\n")
        self.write(f"{folder}/{name}/module.yml", f"name: {name}\nlicense: x\nversion: 1.0.0\n")
        self.write(f"{folder}/{name}/model/_init.cf", model)
        if plugins is not None:
            self.write(f"{folder}/{name}/plugins/__init__.py", plugins)

    def test_each_warning_and_no_other(self):
        for title, case in CASES.items():
            with self.subTest(title):
                self.write("main.cf", SWITCH + case)
                expected = [
                    ("main.cf", number, name)
                    for number, line in enumerate((SWITCH + case).splitlines(), 1)
                    for name in re.findall("#! (.*)", line)
                ]
                self.assertEqual(self.places(), expected)

    def test_a_clean_run_says_so_in_one_line(self):
        self.write("main.cf", SWITCH + 'std::assert(false, "nothing is evaluated")')
        result = self.floe("check", "--warnings", "error")
        self.assertEqual((result.stdout, result.stderr), ("", "No mistakes found in 1 file.\n"))

    def test_what_fails_every_compile_is_an_error(self):
        for line in ["x = swicth", "x = s.mut + 1", 'Switch(name="b", mtu="1")', "std::prnt(1)"]:
            self.write("main.cf", SWITCH.replace("index Switch(name)\n", "") + line)
            (found,) = self.findings(status=1)
            self.assertEqual((found["severity"], found["name"], found["line"]), ("error", None, 22))
            self.floe("compile", status=1)

    def test_every_syntax_error_is_reported(self):
        for model in ["a = = 1\nb = 2\nc = = 3\n", "entity A: int end\n\nint index\nint a\nend"]:
            self.write("main.cf", model)
            for command in ("check", "compile"):
                shown = self.floe(command, status=1).stderr
                self.assertEqual(re.findall(r"main.cf:(\d+)", shown), ["1", "3"])

    def test_every_place_is_listed(self):
        self.write("main.cf", "".join(f'x{n} = "\u00e9"\n' for n in range(30)))
        self.assertEqual(self.floe("check").stderr.count("[non-ascii-text]"), 30)

    def test_flags_and_comments_turn_warnings_off(self):
        model = 'a = "{a}\u00e9"\nb = "\u00e9"  # floe: ignore[missing-f, non-ascii-text]\n'
        self.write(
            "main.cf", model + 'c = "\u00e9"\n  # floe: ignore[non-ascii-text]\nd = "\u00e9"'
        )
        self.assertEqual([line for _, line, _ in self.places()], [1, 1, 3])
        self.assertEqual(
            self.places("--ignore", "non-ascii-text", "."), [("main.cf", 1, "missing-f")]
        )
        self.assertEqual(self.places("--warnings", "ignore"), [])
        self.floe("check", "--warnings", "error", status=1)
        self.floe("check", "--warnings", "error", "--ignore", "missing-f,non-ascii-text")
        self.floe("check", "--ignore", "nothing", status=2)

    def test_a_comment_covers_a_whole_string_in_triple_quotes(self):
        comment, text = "# floe: ignore[non-ascii-text]", '"""a\n\u00e9\n"""'
        self.write("main.cf", f"{comment}\na = {text}\nb = {text}  {comment}\nc = {text}")
        self.assertEqual(self.places(), [("main.cf", 9, "non-ascii-text")])

    def test_only_the_projects_own_files_get_warnings(self):
        self.folder /= "project"
        for name, folder in [("own", "libs"), ("cloned", "libs"), ("far", "../outside")]:
            self.module(name, 'x = "\u00e9"', folder=folder)
        self.write("libs/cloned/.git/HEAD", "")
        self.write("main.cf", "import own\nimport cloned\nimport far\n")
        self.assertEqual(self.places(), [("libs/own/model/_init.cf", 1, "non-ascii-text")])
        self.assertEqual(self.places(cwd=self.folder / "libs")[0][0], "own/model/_init.cf")

    def test_plugins_are_found_but_not_run(self):
        self.module("m", "", "open('ran', 'w')\n@plugin\ndef double(x): ...\n")
        self.write("main.cf", "import m\nx = m::double(1)\n")
        self.floe("check")
        self.assertNotIn("ran", self.names())
        self.write("main.cf", "import m\nx = m::doubel(1)\n")
        self.assertIn("no plugin `m::doubel`", self.floe("check", status=1).stderr)

    def test_a_modules_folder(self):
        self.module("base", 'x = "\u00e9"')
        self.module("m", "import base\n")
        self.write("libs/m/model/deep/_init.cf", "")
        self.write("libs/m/model/deep/never_imported.cf", 'x = "\u00e9"')
        self.write("libs/m/model/not importable.cf", "= =")
        expected = [("libs/m/model/deep/never_imported.cf", 1, "non-ascii-text")]
        self.assertEqual(self.places("libs/m"), expected)
        self.assertEqual(len(self.places(cwd=self.folder / "libs/m/model")), 1)

    def test_files_as_a_hook_names_them(self):
        self.module("m", 'x = gen()\ny = "{x}"', "def gen(): ...")
        self.write("libs/m/model/more.cf", "")
        self.write("main.cf", 'x = "{x}"')
        found = self.places("libs/m/model/_init.cf", "libs/m/model/more.cf", "main.cf")
        self.assertEqual([file for file, _, _ in found], ["libs/m/model/_init.cf", "main.cf"])

    def test_several_paths_show_each_finding_once_and_say_where(self):
        for name in "mn":
            self.module(name, 'x = "{x}"')
        self.write("envs/prod.cf", "import m\n")
        expected = [(f"libs/{name}/model/_init.cf", 1, "missing-f") for name in "mn"]
        self.assertEqual(self.places("envs/prod.cf", "libs/m", "libs/n"), expected)
        shown = self.floe("check", "libs/m", "libs/n").stderr
        self.assertEqual(re.findall("^In (.*):", shown, re.MULTILINE), ["`libs`"])
        self.assertEqual(re.findall("--> (.)/model", shown), ["m", "n"])

    def test_modules_that_clash_are_checked_apart(self):
        for name in "mn":
            self.module(name, 'std::Host.extra [0:] -- std::OS\nx = "{x}"')
        expected = [(f"libs/{name}/model/_init.cf", 2, "missing-f") for name in "mn"]
        self.assertEqual(self.places("libs/m", "libs/n"), expected)

    def test_a_python_plugin_is_checked_against_its_signature(self):
        code = (
            "from inmanta.plugins import plugin\n@plugin\ndef f(n: int, *, k: str = '') -> str: ..."
        )
        self.module("m", "", code)
        self.env["PATH"] = os.environ["PATH"]
        calls = ["m::f()", 'm::f("1")', 'm::f(1, "k")', "m::f(1, j=2)", "x = m::f(1) + 1"]
        self.write("main.cf", "\n".join(["import m", *calls, 'm::f(k="", n=1)']))
        self.assertEqual(self.places(status=1), [("main.cf", line, None) for line in range(2, 7)])

    def test_fix_applies_what_is_certain(self):
        self.module("net", "entity Port:\n string name\nend\n")
        self.write(
            "main.cf",
            '# A campus.\n\np = net::Port(name="caf\u00e9\u00e9")\nnet::Port(name="\\d\\w")\n'
            'std::print("{p.name}")\nstd::print("{p}")\n'
            'std::print("{p.name}")  # floe: ignore[missing-f]',
        )
        self.assertIn("`floe check --fix` can fix", self.floe("check", status=1).stderr)
        self.assertRegex(self.floe("check", "--fix").stderr, r"^Fixed \d+ mistakes in 2 files")
        self.assertEqual(
            (self.folder / "main.cf").read_text(),
            '# A campus.\n\nimport net\np = net::Port(name="caf\\u00e9\\u00e9")\n'
            'net::Port(name="\\\\d\\\\w")\nstd::print(f"{p.name}")\nstd::print("{p}")\n'
            'std::print("{p.name}")  # floe: ignore[missing-f]',
        )
        self.assertIn("caf\u00e9\u00e9", self.floe("compile").stdout.splitlines())
        self.assertNotIn("Fixed", self.floe("check", "--fix").stderr)

    def test_fix_leaves_guesses_and_other_peoples_files(self):
        self.module("cloned", "entity Port:\nend\n")
        self.write("libs/cloned/.git/HEAD", "")
        model = "import cloned\nport1 = cloned::Port()\nx = port2\ny = nothing::z\n"
        self.write("main.cf", model)
        self.assertNotIn("Fixed", self.floe("check", "--fix", status=1).stderr)
        self.assertEqual((self.folder / "main.cf").read_text(), model)

    def test_fix_leaves_a_string_whose_f_may_do_harm(self):
        self.module("m", "")
        self.write(
            "libs/m/plugins/__init__.py",
            "from inmanta.plugins import plugin\n@plugin\ndef fill(text: str): ...",
        )
        for statement in (
            'std::print("{s.name:%Y}")',
            'std::print("{s.uplink.name}")',
            't = Switch(name="t", note="{t.note}")',
            's.note = "{s.note}"',
            'pattern = "{s.name}"',
            'import m m::fill("{s.name}")',
        ):
            with self.subTest(statement):
                self.write("main.cf", SWITCH + statement)
                self.assertIn("[missing-f]", self.floe("check", "--fix").stderr)
                self.assertEqual((self.folder / "main.cf").read_text(), SWITCH + statement)

    def test_fix_adds_an_f_only_where_the_grammar_has_one(self):
        model = (
            SWITCH
            + 'std::print({"{s.name}": %s"{s.name}"})\nstd::print(false or%s"{s.name}" == "a")'
        )
        self.write("main.cf", model % ("", ""))
        self.assertIn("No mistakes", self.floe("check", "--fix").stderr)
        self.assertEqual((self.folder / "main.cf").read_text(), model % ("f", " f"))

    def test_fix_adds_an_import_between_statements(self):
        self.module("m", "y = 1\n")
        for head in ("import std", "import std as s", '"""About it."""'):
            with self.subTest(head):
                self.write("main.cf", head + " x = [\nm::y]\n")
                self.floe("check", "--fix")
                self.assertEqual(
                    (self.folder / "main.cf").read_text(), head + "\nimport m x = [\nm::y]\n"
                )

    def test_fix_leaves_what_it_cannot_mend(self):
        entity = "entity A:\nend\n"
        self.module("m", entity)
        self.write("libs/m/model/linux.cf", "import m\nimplement m::A using std::none\n")
        self.module("n", entity)
        for name, model in (
            ("main.cf", entity + "A()\nif true:\n"),
            ("main.cf", entity + 'A()\nx = """open\n'),
            ("main.cf", entity + "entity B extends A:\nend\nA()\n"),
            ("main.cf", "import m\nm::A()\n"),
            ("main.cf", SWITCH + "s.uplink += [s]\n"),
            ("other.cf", "import n\nn::A()\n"),
        ):
            with self.subTest(model):
                self.write(name, model)
                self.assertNotIn("Fixed", self.floe("check", "--fix", name, status=1).stderr)

    def test_fix_keeps_the_byte_order_mark_and_the_line_ends(self):
        main = self.folder / "main.cf"
        main.write_bytes(b'\xef\xbb\xbfentity A:\r\nend\r\nA()\r\nx = "\xc3\xa9"\r\n')
        self.floe("check", "--fix", "main.cf")
        self.assertEqual(
            main.read_bytes(),
            b'\xef\xbb\xbfentity A:\r\nend\r\nA()\r\nx = "\\u00e9"\r\n'
            b"implement A using std::none\r\n",
        )

    def test_a_v2_modules_checkout(self):
        self.write("repo/setup.cfg", "[metadata]\nname = inmanta-module-my-net\n")
        self.write("repo/inmanta_plugins/my_net/__init__.py", "def mask(): ...")
        self.write("repo/model/_init.cf", 'x = my_net::mask()\ny = "{x}"')
        self.assertEqual(self.places("repo"), [("repo/model/_init.cf", 2, "missing-f")])

    def test_what_a_module_leaves_to_its_users_is_no_mistake(self):
        self.module("base", "entity App:\nend\nimplement App using std::none\n")
        self.module(
            "m",
            'import base\nentity Node:\n"""Descendants have a parent."""\nend\nentity Open:\nend\n'
            "implementation a for Node:\n std::print(self.parent)\n std::print(self.x)\nend\n"
            "implement Node using a\nimplementation offered for base::App:\nend\n"
            "implementation b for Open:\nend\nimplementation elsewhere for Node:\nend\n"
            "implementation forgotten for Node:\nend\n",
        )
        self.write("libs/m/model/extra.cf", "implement Node using elsewhere\n")
        self.write("main.cf", "import m\n")
        found = [(line, name) for _, line, name in self.places()]
        self.assertEqual(found, [(9, "undefined-attribute"), (18, "unused-implementation")])

    def test_text_stays_text_in_a_github_command(self):
        self.write("a,b:c.cf", SWITCH + 'x = s.role == "100%\\n::error::"')
        self.assertEqual(
            self.floe("check", "--format", "github", "a,b:c.cf").stdout,
            "::warning title=floe impossible-comparison,file=a%2Cb%3Ac.cf,line=23,endLine=23,"
            'col=15,endColumn=32::`__config__::Switch.role` is never "100%25\\n::error::"\n',
        )


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""What `floe diff` shows a reviewer."""

import json
import re
import unittest

from harness import FloeTest

TYPES = """\
entity Host:
    string name
    int mtu = 1500
    string text = ""
    dict data = {}
    string password = ""
end
entity Limits:
    int size
end
Host.limits [0:1] -- Limits
index Host(name)
implement Host using std::none
implement Limits using std::none
"""
FORMATS = ("text", "markdown", "json")


def hosts(count, more=""):
    return f'for n in std::sequence({count}): Host(name=f"h{{n}}"{more}) end\n'


def host(**fields):
    return (
        f"Host({', '.join(f'{k}={json.dumps(v)}' for k, v in ({'name': 'a'} | fields).items())})\n"
    )


class DiffOutput(FloeTest):
    def diff(self, old, new, *arguments, status=1):
        for name, model in (("old", old), ("new", new)):
            self.write(f"{name}/project.yml", "name: test\n")
            self.write(f"{name}/main.cf", TYPES + model)
        return self.floe("diff", "old", "new", *arguments, status=status).stdout

    def first_entry(self, old, new):
        return self.diff(old, new).partition("\n\n")[0].splitlines()[1:]

    def test_equal_changes_are_told_once(self):
        own = ', text=f"host {n}\\nmtu MTU\\n", mtu=MTU, data={"n": n == 7 ? MTU : 0}'
        sides = [hosts(2000, own.replace("MTU", mtu)) for mtu in ("1500", "9000")]
        self.assertEqual(
            self.diff(*sides),
            """\
~ 2000 instances of Host: Host[name="h0"], Host[name="h1"], Host[name="h10"] \
and 1997 more (-X lists all)
    ~ mtu = 1500 -> 9000
    ~ text:
        - mtu 1500
        + mtu 9000

~ Host[name="h7"]
    ~ data["n"] = 1500 -> 9000

Host  2000 changed
0 instances added, 2000 changed, 0 removed, 7 unchanged.
""",
        )
        self.assertEqual(self.diff(*sides, "-X").count("~ mtu = 1500 -> 9000"), 2000)

    def test_added_instances_are_grouped_only_if_their_values_are_equal(self):
        shown = self.diff("", hosts(50) + host(mtu=1))
        self.assertIn('+ Host[name="a"]\n    + name = "a"\n    + mtu = 1\n', shown)
        self.assertRegex(shown, r"\+ 50 instances of Host: .*\n    \+ mtu = 1500\n")

    def test_a_filter(self):
        sides = [hosts(20, f", mtu={n}, limits=Limits(size={n})") for n in (1, 2)]
        for patterns, changed in [(["Limits"], 20), (["Host"], 20), (['"h3"', 'h1*9"]'], 4)]:
            shown = self.diff(*sides, "--format=json", *(f"--only={text}" for text in patterns))
            self.assertEqual(json.loads(shown)["counts"]["changed"], changed)
        shown = self.diff(*sides, "--only", "std::OS", status=0)
        self.assertEqual(shown, "Nothing that matches has changed; --only leaves out 40 changes.\n")
        self.assertEqual(self.diff(*sides, "--only", "Hots", status=2), "")

    def test_an_instance_without_an_index_is_named_by_its_owner(self):
        sides = [f'Host(name="shop", limits=Limits(size={size}))' for size in (1, 2)]
        self.assertIn('~ Limits(size=2) of Host[name="shop"].limits\n', self.diff(*sides))
        (change,) = json.loads(self.diff(*sides, "--format=json"))["changes"]
        self.assertEqual(change["owner"], 'Host[name="shop"].limits')

    def test_a_deep_change_has_its_path(self):
        old = host(data={"rules": [{"port": 1}, {"port": 2}, {"port": 3}], "gone": 1})
        new = host(data={"rules": [{"port": 1}, {"port": 5}, {"port": 3}, {"port": 4}]})
        self.assertEqual(
            self.first_entry(old, new),
            [
                '    - data["gone"] = 1',
                '    ~ data["rules"][1]["port"] = 2 -> 5',
                '    + data["rules"][3] = {"port": 4}',
            ],
        )
        (change,) = json.loads(self.diff(old, new, "--format=json"))["changes"]
        paths = [["gone"], ["rules", 1, "port"], ["rules", 3]]
        self.assertEqual(change["fields"]["data"]["paths"], paths)

    def test_white_space_that_differs_is_visible(self):
        for old, new, expected in [
            ("\ta b\n", "    a b\n", ["- →a·b", "+ ····a·b"]),
            ("a\n", "b \n", ["- a", "+ b·"]),
            ("a\n", "a\r\n", ["- a", "+ a␍"]),
            ("a b\n", "a\u00a0b\n", ["- a b", "+ a<U+00A0>b"]),
            ("a\n", "a", ["a", "- (a line break at the end)"]),
        ]:
            lines = self.first_entry(host(text=old), host(text=new))[1:]
            self.assertEqual([line.lstrip() for line in lines], expected)

    def test_no_format_shows_a_secret(self):
        def model(word):
            self.write(f"{word}/data/std/passwordfile.txt", f"db={word}-otter-1\n")
            key = f"BEGIN KEY\\n{word}-otter-2\\nEND OF KEY"
            return f"""
            token = "{word}-otter-3"
            private_key = "{key}"
            stored = std::password("db")
            Host(name="a", password="{word}-otter-4",
                 text=f"a\\n{{private_key}}\\nuse {{stored}}\\n",
                 data={{"api_token": [31415{len(word) + ord(word[0])}], "k{word}-otter-3": "x"}})
            Host(name=token, text=f"login {{stored}}")
            """

        for name in FORMATS:
            flags = ["--variables", "--format", name]
            shown = self.diff(model("old"), model("new"), *flags)
            self.assertNotRegex(shown, "otter|31415")
            shown = self.diff(model("old"), model("new"), *flags, "--show-secrets")
            self.assertEqual(len(set(re.findall(r"\w{3}-otter-\d", shown))), 8)
        shown = self.diff(model("old"), model("new"))
        self.assertIn('~ password = "<secret>" (the secret has changed)\n', shown)
        self.assertIn("        - use <secret>\n        + use <secret>\n", shown)

    def test_a_new_password_is_the_same_on_both_sides(self):
        model = 'Host(name="a", text=std::upper(std::generate_password("db")))'
        self.diff(model, model, status=0)
        self.diff(model, model.replace('"db"', '"other"'))

    def test_a_named_file_counts_by_its_content(self):
        model = 'Host(name="a", text=std::file("/NAME"))'
        self.write("old/files/one", "a\nb\n")
        self.write("new/files/two", "a\nb\n")
        sides = model.replace("NAME", "one"), model.replace("NAME", "two")
        self.diff(*sides, status=0)
        self.floe("compile", "new", "--dump", "new.json")
        self.floe("diff", "new.json", "new")
        self.write("new/files/two", "a\nc\n")
        self.assertEqual(self.first_entry(*sides)[2:], ["        - b", "        + c"])
        (self.folder / "new/files/two").write_bytes(b"\xff\0")
        self.assertIn("a file of 2 bytes", self.diff(*sides))

    def test_markdown_keeps_the_text_of_a_model_in_its_fence(self):
        shared = "```\n</details>\n@all <b>\n"
        shown = self.diff(host(text=shared + "1"), host(text="```\n" + shared), "--format=markdown")
        summary, details = shown.split("<details>")
        self.assertTrue(summary.startswith("**0 instances added, 1 changed,"))
        self.assertIn("| <code>Host</code> | 0 | 1 | 0 |\n", summary)
        self.assertEqual(re.findall(r"(?m)^ {0,3}```.*", details), ["```diff", "```"])
        self.assertTrue(details.endswith("```\n\n</details>\n"))

    def test_markdown_fits_a_comment(self):
        many = hosts(5000, ', mtu=n, text=f"é{n:040}"') + "Limits(size=1)"
        shown = self.diff("", many, "--format=markdown")
        self.assertTrue(55_000 < len(shown.encode()) <= 60_000, len(shown.encode()))
        self.assertRegex(shown, r"There is no room for \d+ more lines")
        self.assertIn("+ Limits(size=1)", shown)

    def test_markdown_takes_any_type_of_an_export_for_text(self):
        self.write("a.json", "[]")
        self.write("b.json", json.dumps([{"id": "<b>|*x*@y[a,name=b]"}]))
        shown = self.floe("diff", "a.json", "b.json", "--format=markdown", status=1).stdout
        self.assertIn("| <code>&#60;b&#62;&#124;&#42;x&#42;&#64;y</code> | 1 | 0 | 0 |", shown)


if __name__ == "__main__":
    unittest.main()

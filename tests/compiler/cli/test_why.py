#!/usr/bin/env python3
"""`floe why`."""

import json
import re
import unittest

from harness import HOSTS, NEEDS_RESTART, FloeTest

SITE = """\
entity Site:
    string name
end
entity Switch:
    string name
    int mtu
    int vlan = 1
    dict facts = {}
end
Site.switches [0:] -- Switch.site [1]
index Switch(name)
implement Site using switches
implement Switch using small when self.name == "b"
implement Switch using large when self.name != "b"
implementation switches for Site:
    for name in ["a", "b"]:
        Switch(name=name, site=self, facts=std::json_loads(text))
    end
end
implementation small for Switch:
    self.mtu = 1500
end
implementation large for Switch:
    if self.vlan == 0:
    elif self.vlan == 1:
        self.mtu = 9000
    end
end
site = Site(name="hq")
text = '{"os": {"major": 7}}'
"""


class Why(FloeTest):
    def why(self, expression, model=SITE, *arguments, status=0):
        self.write("main.cf", model)
        return self.floe("why", expression, *arguments, status=status)

    def steps(self, *arguments, **options):
        """Each lead with its line."""
        shown = self.why(*arguments, **options).stdout
        return [f"{lead} {n}" for lead, n in re.findall(r"^  (\S.*?) +\S+\.cf:(\d+)", shown, re.M)]

    def answer(self, expression, model, *arguments, **options):
        return json.loads(
            self.why(expression, model, "--format", "json", *arguments, **options).stdout
        )

    def flow(self, *arguments):
        sections = self.answer(*arguments)["sections"]
        return [step for part in sections if part["kind"] == "flow" for step in part["steps"]]


class Trails(Why):
    def test_an_attribute_is_followed_back_to_the_main_file(self):
        self.assertEqual(
            self.why('Switch[name="a"].mtu').stdout,
            """\
Switch[name="a"].mtu = 9000
  set by            main.cf:26  self.mtu = 9000
  as this is true   main.cf:25  self.vlan == 1
  as this is false  main.cf:24  self.vlan == 0
  in                main.cf:23  implementation large for Switch:
  chosen by         main.cf:14  implement Switch using large when self.name != "b"
  as this is true   main.cf:14  self.name != "b"
  for               Switch[name="a"]
  made by           main.cf:17  Switch(name=name, site=self, facts=std::json_loads(text))
  for an item of    main.cf:16  ["a", "b"]
  in                main.cf:15  implementation switches for Site:
  chosen by         main.cf:12  implement Site using switches
  for               Site(name="hq")
  made by           main.cf:29  site = Site(name="hq")
""",
        )

    def test_an_implement_is_followed_through_using_parents(self):
        model = "entity B: int n end\nentity C extends B: end entity E extends B: end\n"
        model += "entity D extends C, E: end implementation i for B: self.n = 1 end\n"
        model += "implement B using i\nimplement C using std::none\nimplement E using i\n"
        steps = self.steps("d.n", model + "implement D using parents\nd = D()\n")
        self.assertEqual(steps[2:], ["chosen by 6", "inherited by 7", "made by 8"])

    def test_a_default(self):
        self.assertEqual(
            self.steps('Switch[name="b"].vlan')[:2], ["the default 7", "left out by 17"]
        )

    def test_a_part_of_what_a_plugin_returned(self):
        shown = self.why('site.switches[name="b"].facts["os"]["major"]').stdout
        self.assertRegex(
            shown, r"\] = 7\n  set by +main.cf:17 .*\n  returned by +the plugin `std::js"
        )

    def test_a_write_from_elsewhere_also_shows_the_constructor(self):
        model = SITE.replace("self.mtu = 1500", "") + 'b = Switch[name="b"]\nb.mtu = 1\n'
        self.assertEqual(self.steps("b.mtu", model)[:2], ["set by 32", "made by 17"])

    def test_a_relation_shows_each_member_and_its_freeze(self):
        shown = self.why("web.files", HOSTS + 'web.files += File(path="/last")\n').stdout
        self.assertRegex(shown, r"^web.files has 4 members\n  frozen +with 4 members")
        self.assertRegex(shown, r"for the read in +main.cf:13 ")
        self.assertEqual(shown.count("the other end, `__config__::File.host`"), 3)
        self.assertRegex(shown, r'\nFile\(path="/last"\)\n  added by +main.cf:19 ')
        self.assertIn("not frozen", self.why("site.switches").stdout)

    def test_only_the_last_attempt_counts(self):
        shown = self.why("first.items", NEEDS_RESTART).stdout
        self.assertRegex(shown, r"^first.items has 1 member\n")
        self.assertEqual(shown.count("added by"), 1)

    def test_an_instance_shows_its_attributes(self):
        shown = self.why("Switch[mtu=1500]").stdout
        self.assertTrue(shown.startswith('Switch[name="b"]\n  made by'), shown)
        self.assertIn("  mtu = 1500  (main.cf:21)\n", shown)
        self.assertIn("  vlan = 1  (the default, main.cf:7)\n", shown)

    def test_a_modules_variable_shows_the_import(self):
        self.write("project.yml", "name: test\nmodulepath: libs\n")
        self.write("libs/m/module.yml", "name: m\nlicense: x\nversion: 1.0.0\n")
        self.write("libs/m/model/_init.cf", "import m::sizes\n")
        self.write("libs/m/model/sizes.cf", "\n\nmtu = 1500\n")
        steps = self.steps("m::sizes::mtu", "\nimport m\n")
        self.assertEqual(steps, ["set by 3", "imported by 1", "imported by 2"])

    def test_a_failed_compile_still_answers(self):
        model = SITE.replace("self.mtu = 1500", 'self.mtu = "x"')
        result = self.why('Switch[name="a"].mtu', model, status=1)
        self.assertIn("invalid value", result.stderr)
        self.assertIn(".mtu = 9000\n", result.stdout)
        self.assertIn(
            ".mtu has no value\n", self.why('Switch[name="b"].mtu', model, status=1).stdout
        )
        self.assertEqual(self.why("x", "x = = 1", status=1).stdout, "")

    def test_a_long_chain_of_creators_is_cut_short(self):
        model = "entity N:\n int n\nend\nimplement N using next\nimplementation next for N:\n"
        model += " if n < 50:\n  N(n=n + 1)\n end\nend\nN(n=0)\n"
        self.assertLess(len(self.steps("N[n=50]", model)), 60)
        self.assertEqual(self.steps("N[n=50]", model)[-2], "made by 10")
        self.assertEqual(self.steps("N[n=50]", model, "-X").count("made by 7"), 50)

    def test_what_is_not_there(self):
        for expression, status, cause in [
            ("stie", 1, "did you mean `site`?"),
            ("Swich[]", 1, "did you mean `Switch`?"),
            ("site.nmae", 1, "did you mean `name`?"),
            ('Switch[name="z"]', 1, "no such `__config__::Switch`"),
            ("Switch[vlan=1]", 1, "2 instances match"),
            ("site.switches.name", 1, "this is a list"),
            ("site.name.x", 1, "a string has no attributes"),
            ("site.switches[0]", 1, "only a dict has keys"),
            ("1", 1, "a literal"),
            ("std::count(site)", 2, "name a part of the model"),
            ("", 2, "expected a variable or a lookup"),
            ("a" + ".a" * 5000, 2, "nested more than"),
        ]:
            self.assertIn(cause, self.why(expression, status=status).stderr)


BOX = "entity Box:\n int n = 7\n dict d = {}\n int[] l = []\nend\nimplement Box using std::none\n"
# In each, `x` is 1, and only the line with the mark has the literal that it comes from.
WAYS = {
    "variables": "z = 1\na = 1 #!\nb = a\nx = b",
    "attributes": "a = 1 #!\nb = Box(n=a)\nBox(n=1)\nc = Box(n=b.n)\nx = c.n",
    "keys": 'd = {"a": 1,\n "b": {"c": 1,\n  "d": 1}} #!\ne = d["b"]\nx = e["d"]',
    "a computed key": 'k = "b"\na = 1\nb = 1 #!\nd = {"aa": a, "bb": b}\nx = d[f"{k}{k}"]',
    "a spread": 'a = {"l": [1],\n "n": 1} #!\nb = Box(**a)\nx = b.n',
    "a dict in an attribute": 'b = Box(d={"j": 1,\n "k": 1}) #!\nx = b.d["k"]',
    "a condition": "a = 1\nb = 1 #!\nx = a == 2 ? a : b",
    "a condition on instances": "a = 1\nb = 1 #!\nc = Box()\nx = c in [c] ? b : a",
    "a loop over a literal": "l = [3,\n [2,\n  1], #!\n 4]\n"
    "for i in l:\n if i == 1:\n  o.d = {'k': i}\n end\nend\nx = o.d['k']",
    "a loop over a list of variables": "a = 2\nb = [1] #!\nfor i in [a, b]:\n if i == 1:\n"
    "  o.d = {'k': i}\n end\nend\nx = o.d['k']",
    "a loop over dicts": "l = [{'n': 1, 'on': false},\n {'n': 1, 'on': true}] #!\n"
    "for i in l:\n if i['on']:\n  o.d = {'k': i['n']}\n end\nend\nx = o.d['k']",
    "a comprehension": "l = [{'n': 2},\n {'n': 1}] #!\nfor i in [e['n'] for e in l if e['n']<2]:\n"
    " o.d = {'k': i}\nend\nx = o.d['k']",
    "an implementation": "entity E:\n int a\n int b\nend\nimplement E using i\n"
    "implementation i for E:\n local = a\n self.b = local\nend\n"
    "E(a=2)\ne = E(a=1) #!\nE(a=1)\nx = e.b",
}
OPEN = "\nentity Open:\n dict d\nend\nimplement Open using std::none\no = Open()\n"


class Flows(Why):
    def test_each_way_leads_to_the_literal(self):
        for name, way in WAYS.items():
            model = way + (OPEN if "o.d" in way else "\n") + BOX
            line = way[: way.index("#!")].count("\n") + 1
            with self.subTest(name):
                last = self.flow("x", model)[-1]
                self.assertEqual(
                    (last["step"], last["line"], last["text"]), ("the literal", line, "1")
                )

    def test_a_computed_value_shows_each_input(self):
        model = 'site = "lab"\nfloors = 2\nfor n in std::sequence(floors):\n if n == 1:\n'
        model += '  o.d = {"name": f"{site}-{n}"}\n end\nend'
        self.assertIn(
            """
Its value comes from:
  computed by       main.cf:5  f"{site}-{n}"
  using             main.cf:5  site = "lab"
    the variable      main.cf:1  site = "lab"
    the literal       main.cf:1  "lab"
  using             main.cf:5  n = 1
    an item of        main.cf:3  std::sequence(floors)
    returned by       main.cf:3  std::sequence(floors)
    using             main.cf:3  floors = 2
      the variable      main.cf:2  floors = 2
      the literal       main.cf:2  2
""",
            self.why('o.d["name"]', model + OPEN).stdout,
        )

    def test_an_operand_that_did_not_run_is_no_input(self):
        flow = self.flow("x", "a = false\nb = true\nx = a or b or std::unique([a])")
        self.assertEqual(
            [s["text"] for s in flow if s["step"] == "using"], ["a = false", "b = true"]
        )

    def test_an_element_that_its_guard_drops_is_no_input(self):
        steps = self.flow("x", "x = [n for n in [1, 2] if n > 1]")
        self.assertEqual([step["text"] for step in steps if step["step"] == "using"], ["n = 2"])

    def test_equal_items_are_told_apart(self):
        model = "a = 1\nb = 1\nx = [i for i in [a, b]]\n"
        literals = [step["line"] for step in self.flow("x", model) if step["step"] == "the literal"]
        self.assertEqual(literals, [1, 2])

    def test_it_ends_at_a_default_or_a_relation(self):
        self.assertEqual(self.flow("x", BOX + "b = Box()\nx = b.n")[-1]["step"], "the default")
        last = self.flow("web.size", HOSTS)[-1]
        self.assertEqual((last["step"], last["text"]), ("the relation", 'Host[name="web"].files'))

    def test_a_long_one_is_cut_short_and_what_is_shared_is_told_once(self):
        model = "v0 = 1\n" + "".join(f"v{n + 1} = v{n} + v{n}\n" for n in range(200))
        self.assertEqual(self.flow("v200", model)[-1]["text"], "which -X shows")
        self.assertIn(len(self.flow("v200", model, "-X")), range(200, 2000))
        model = "v0 = 1\n" + "".join(f"v{n + 1} = v{n}\n" for n in range(20000))
        self.assertEqual(len(self.flow("v20000", model, "-X")), 20001)


RESOURCES = """\
import std::testing
std::testing::NullResource(name="a=b, é", agentname="one", value="first")
std::testing::NullResource(name="a=b, é", agentname="two", value="second")
"""


class Questions(Why):
    def test_the_id_of_a_resource(self):
        for version in ("", ",v=12"):
            asked = f"std::testing::NullResource[two,name=a=b, é]{version}"
            self.assertEqual(self.steps(asked, RESOURCES)[0], "made by 3")
            self.assertEqual(self.answer(asked + ".value", RESOURCES)["value"], "second")
        shown = self.why("std::testing::NullResource[twu,name=a=b, é]", RESOURCES, status=1).stderr
        self.assertIn("NullResource[two,name=a=b, é]", shown)

    def test_an_ambiguous_lookup_lists_the_candidates(self):
        self.assertIn('Switch[name="b"], made at main.cf:17', self.why("Switch[]", status=1).stderr)
        model = BOX + "for n in std::sequence(30):\n Box(n=n)\nend"
        self.assertEqual(len(self.answer("Box[]", model, status=1)["candidates"]), 10)
        self.assertEqual(len(self.answer("Box[]", model, "-X", status=1)["candidates"]), 30)

    def test_json(self):
        step = {
            "step": "set by",
            "text": 'x = {"a": [1]}',
            "depth": 0,
            "file": "main.cf",
            "line": 1,
        }
        section = {"kind": "value", "title": 'x = {"a": [1]}', "steps": [step]}
        self.assertEqual(
            self.answer("x", 'x = {"a": [1]}'),
            {"format": 1, "question": "x", "value": {"a": [1]}, "sections": [section]},
        )
        kinds = [part["kind"] for part in self.answer("site.switches", SITE)["sections"]]
        self.assertEqual(kinds, ["relation", "member", "member"])


SECRETS = """\
entity Db:
    string password
    string url
    dict settings
end
implement Db using std::none
half = "plum-otter"
stored = std::password("db")
db = Db(password=half + "-4711", url="pg://u:{{stored}}@h", settings={"token": 98765, "port": 5432})
other = Db(password="fig-heron", url="", settings={})
login = "ann:{{db.password}}"
std::print(stored)
"""


class Secrets(Why):
    def test_they_are_masked_unless_asked_for(self):
        self.write("data/std/passwordfile.txt", "db=Tr0ub4dor\n")
        for expression, secret in [
            ("db.password", "plum-otter"),
            ("login", "plum-otter"),
            ("db.url", "Tr0ub4dor"),
            ("stored", "Tr0ub4dor"),
            ("db.settings", "98765"),
            ('db.settings["token"]', "98765"),
            ("other", "fig-heron"),
            ("Db[]", "fig-heron"),
        ]:
            for form in ("text", "json"):
                with self.subTest(expression=expression, form=form):
                    asked = (expression, SECRETS, "--format", form)
                    masked = self.why(*asked, "-v", status=None)
                    self.assertNotIn(secret, masked.stdout + masked.stderr)
                    shown = self.why(*asked, "--show-secrets", status=None)
                    self.assertIn(secret, shown.stdout + shown.stderr)
        settings = self.answer("db.settings", SECRETS)["value"]
        self.assertEqual(settings, {"token": "<secret>", "port": 5432})

    def test_a_literal_is_masked_however_it_is_spelled(self):
        model = r"""
        entity Db:
            string password
            int token = 987
            int pin_secret
            int port
        end
        implement Db using std::none
        word = "plum\x2dotter"
        pin = 731
        db = Db(password=word, pin_secret=pin, port=80)
        other = Db(password="a", pin_secret=642, port=81)
        """
        for expression, line in [
            ("word", 'word = "<secret>"'),
            ("db.token", "int token = <secret>"),
            ("db.pin_secret", "pin = <secret>"),
            ("other.port", "pin_secret=<secret>, port=81)"),
        ]:
            shown = self.why(expression, model).stdout
            self.assertIn(line, shown)
            self.assertNotRegex(shown, "plum|987|731|642")
        self.assertIn("token = 987", self.why("db.token", model, "--show-secrets").stdout)

    def test_asking_stores_no_password(self):
        self.assertIn('x = "<secret>"', self.why("x", 'x = std::generate_password("new")').stdout)
        self.assertEqual(self.names(), ["main.cf", "project.yml"])


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""`floe why`."""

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
  for               Site(...)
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


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""`floe check-order` and --shuffle."""

import re
import unittest

from harness import HOSTS, NEEDS_RESTART, FloeTest

# Each side gives the other a member if it has none itself, so whichever freezes first stays empty.
RACE = """\
entity Side:
    string name
    int size
end
entity Token:
end
Side.tokens [0:] -- Token.side [1]
Side.other [1] -- Side
index Side(name)
implement Side using race
implement Token using std::none
implementation race for Side:
    self.size = std::count(self.tokens)
    if self.size == 0:
        Token(side=self.other)
    end
end
a = Side(name="a", other=b)
b = Side(name="b")
b.other = a
"""

UNORDERED = HOSTS + "".join(f'File(host=web, path="/more{n}")\n' for n in range(5))

# Two relations change their order, and only one line lets that into the text.
LISTING = f"""\
entity Page:
    string text
end
implement Page using std::none
Page.hosts [0:] -- Host
page = Page(hosts=[Host(name="h1"), Host(name="h2"), Host(name="h3")])
first = std::at(page.hosts, 0) in page.hosts
size = std::count(web.files)
made = std::json_dumps([file.path for file in web.files])
page.text = r"{"-é" * 200} " + made
"""


class CheckOrder(FloeTest):
    def check(self, model, *arguments, status):
        self.write("main.cf", model)
        return self.floe("check-order", *arguments, status=status)

    def test_ids_and_the_order_of_members_and_lines_do_not_count(self):
        model = UNORDERED + "all = web.files\nfor file in all:\n std::print(file.path)\nend\n"
        dumps = {self.compile(model, "--shuffle", seed, "--dump", "-").stdout for seed in "1231"}
        self.assertEqual(len(dumps), 3)
        result = self.check(model, "--seeds", "5", status=0)
        self.assertEqual(result.stdout, "The result is the same under 5 shuffled orders.\n")
        self.assertEqual(result.stderr, "")

    def test_restarts_do_not_count(self):
        self.check(NEEDS_RESTART, status=0)

    def test_an_attribute_that_differs(self):
        shown = self.check(RACE, status=1).stderr
        self.assertRegex(shown, r'Side\[name="[ab]"\]\.size` depends on the order')
        self.assertIn("main.cf:13:", shown)
        self.assertRegex(shown, r"with `--shuffle \d+` it is `[01]`")

    def test_a_list_of_values_in_another_order(self):
        shown = self.check(UNORDERED + 'paths = std::select(web.files, "path")', status=1).stderr
        self.assertIn("the variable `paths` depends on the order", shown)
        self.assertIn("the same items in another order", shown)

    def test_a_long_text_shows_where_it_differs_and_which_relation_it_follows(self):
        model = UNORDERED + LISTING
        shown = self.check(model, status=1).stderr
        shown = shown[: shown.index("error: the variable `made`")]
        sides = re.findall(r"it is `(.*)`", shown)
        self.assertNotEqual(*sides)
        for side in sides:
            self.assertTrue(side.startswith("..."), side)
        self.assertIn("only the order differs", shown)
        self.assertRegex(shown, r"the order of `__config__::Host.files`, which is read here")
        lines = model.splitlines()
        named = {lines[int(line) - 1] for line in re.findall(r"main\.cf:(\d+)", shown)}
        self.assertEqual(named, set(LISTING.splitlines()[-2:]))

    def test_a_text_with_other_contents_is_not_called_reordered(self):
        model = UNORDERED + 'first = std::at(web.files, 0)\npath = "{{first.path}}"\n'
        shown = self.check(model, status=1).stderr
        self.assertIn("the variable `path` depends on the order", shown)
        self.assertNotIn("only the order differs", shown)

    def test_printed_output_that_differs(self):
        model = UNORDERED + 'std::print(std::select(web.files, "path"))'
        shown = self.check(model, status=1).stderr
        self.assertIn("the printed output depends", shown)
        self.assertIn("the order of `__config__::Host.files`", shown)
        self.assertIn(f"main.cf:{len(model.splitlines())}:", shown)

    def test_instances_that_cannot_be_told_apart_may_swap(self):
        model = RACE.replace("    string name\n", "").replace("index Side(name)\n", "")
        model = model[: model.index("a = Side")]
        model += "if true:\n a = Side(other=b)\n b = Side()\n b.other = a\nend\n"
        self.check(model, status=0)

    def test_an_order_that_fails(self):
        shown = self.check(RACE + 'std::assert(a.size == 0, "b won")', status=1).stderr
        self.assertIn("whether the model compiles depends on the order", shown)
        self.assertIn("b won", shown)

    def test_a_model_that_never_compiles(self):
        result = self.check("x = y", status=1)
        self.assertEqual(result.stderr.count("error: "), 1)
        self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()

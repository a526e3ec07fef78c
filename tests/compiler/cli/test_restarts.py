#!/usr/bin/env python3
"""What the compiler foresees after a restart, and what it tells of restarts and choices."""

import json
import random
import textwrap
import unittest

from harness import NEEDS_RESTART, FloeTest

BOXES = """\
entity Box:
    string name
end
index Box(name)
entity Item:
end
entity Fill:
    bool is_on = true
end
entity Maybe:
end
Box.items [0:] -- Item.boxes [0:]
Box.peers [0:] -- Box
Fill.target [1] -- Box
Maybe.target [1] -- Box
implement Box using std::none
implement Item using std::none
implement Fill using fill when is_on
implement Fill using std::none
implement Maybe using delegate
implementation fill for Fill:
    self.target.items += Item()
end
implementation delegate for Maybe:
    box = target
    Fill(target=box)
end
"""

# Ways to add an item to the box `bN` that inmanta-core makes no promise for.
FORESEEN = {
    "inverse": "Item(boxes=bN)",
    "inverse list": "Item(boxes=[bN])",
    "inverse assignment": "item = Item()\nitem.boxes += bN",
    "lookup": 'box = Box[name="bN"]\nbox.items += Item()',
    "computed key": 'n = N + 1 - 1\nItem(boxes=Box[name=f"b{n}"])',
    "matching constructor": 'Box(name="bN", items=[Item()])',
    "implementation": "Fill(target=bN)",
    "nested implementation": "Maybe(target=bN)",
    "loop": "for box in [bN]:\n    Item(boxes=box)\nend",
    "comprehension": "items = [Item(boxes=box) for box in [bN]]",
    "dict": 'boxes = {"k": bN}\nItem(boxes=boxes["k"])',
    "spread": 'Item(**{"boxes": bN})',
    "relation": "Item(boxes=bN.peers)",
    "loop over a relation": "for box in bN.peers:\n    Item(boxes=box)\nend",
    "conditional": "Item(boxes=std::count(b0.items) == 0 ? bN : [])",
}


def ladder(write, rungs=40):
    """Each box gains an item for each of the two before it, once that has its final count."""
    statements = [f'b{n} = Box(name="b{n}", peers=b{n})' for n in range(rungs)]
    for n in range(1, rungs):
        body = textwrap.indent(write.replace("N", str(n)), "    ")
        for gate in range(max(0, n - 2), n):
            statements.append(f"if std::count(b{gate}.items) == {min(gate, 2)}:\n{body}\nend")
    statements.append(f"std::assert(std::count(b{rungs - 1}.items) == 2)")
    random.Random(1).shuffle(statements)
    return BOXES + "\n".join(statements)


class Foresight(FloeTest):
    def attempts(self, model, status=0):
        stats = json.loads(self.compile(model, "--stats-json", "-", status=status).stdout)
        return 1 + stats["restarts"] + stats["search_attempts"]

    def test_a_ladder_takes_one_restart(self):
        for name, write in FORESEEN.items():
            with self.subTest(name):
                self.assertEqual(self.attempts(ladder(write)), 2)

    def test_a_target_that_a_plugin_gives_has_to_be_learned(self):
        self.assertGreater(self.attempts(ladder("Item(boxes=std::at([bN], 0))")), 4)

    def test_a_branch_that_is_not_taken_reaches_no_limit(self):
        huge = 'x = 9 ** 9 ** 9\ny = f"{first:9999999999}"'
        never = f"if std::count(first.items) == 5:\n{huge}\nend"
        self.assertEqual(self.attempts(NEEDS_RESTART + never), 2)

    def test_a_list_that_feeds_itself_is_refused_soon(self):
        feeds_itself = "\nif std::count(b20.items) == 2:\n    Item(boxes=b20)\nend"
        self.assertLessEqual(self.attempts(ladder(FORESEEN["inverse"]) + feeds_itself, status=1), 5)

    def test_so_is_one_whose_guard_reads_another_list_too(self):
        boxes = BOXES + 'a = Box(name="a")\nb = Box(name="b")\n'
        both = "if std::count(a.items) + std::count(b.items) == 0:\nItem(boxes=a)\nend"
        nested = (
            "if std::count(a.items) == 0:\nif std::count(b.items) == 0:\nItem(boxes=a)\nend\nend"
        )
        for model in (both, nested):
            self.assertLessEqual(self.attempts(boxes + model, status=1), 5)

    def test_a_precedence_rule_outranks_it(self):
        rule = "__config__::Box.items before __config__::Box.peers"
        self.write("project.yml", f"name: test\nrelation_precedence_policy:\n- {rule}\n")
        either = """
            box = Box(name="box")
            if std::count(box.items) == 0:
                other = std::at([box], 0)
                other.peers += box
            end
            if std::count(box.peers) == 0:
                Item(boxes=box)
            end
            std::print([std::count(box.items), std::count(box.peers)])
        """
        restarts = NEEDS_RESTART.replace("Item", "Part").replace("items", "parts")
        model = f"{BOXES}{restarts}if std::count(first.parts) == 1:{either}end"
        self.assertIn("[0, 1]\n", self.compile(model).stdout)


class Telling(FloeTest):
    def test_verbose_gives_each_restart_with_its_cause(self):
        self.assertEqual(self.compile(NEEDS_RESTART).stderr, "")
        self.assertEqual(
            self.compile(NEEDS_RESTART, "-v").stderr,
            "info: restart 1: `first.items` gained a member at main.cf:13:16 "
            "after it was frozen for main.cf:17:23\n",
        )

    def test_a_failed_assert_says_if_a_list_was_frozen_by_choice(self):
        boxes = BOXES + 'a = Box(name="a")\nb = Box(name="b")\n'
        rule = "if std::count({}.items) == 0:\n    Item(boxes={})\nend\n"
        failing = "std::assert(std::count(a.items) == 1)\n"
        either = self.compile(boxes + rule.format(*"ab") + rule.format(*"ba") + failing, status=1)
        self.assertIn("`a.items` was frozen by choice", either.stderr)
        self.assertIn("floe check-order", either.stderr)
        self.assertIn("depends on the order", self.floe("check-order", status=1).stderr)

        forced = self.compile(boxes + "n = std::count(b.items)\n" + failing, status=1)
        self.assertNotIn("check-order", forced.stderr)
        learned = NEEDS_RESTART + "std::assert(std::count(first.items) == 0)"
        self.assertNotIn("check-order", self.compile(learned, status=1).stderr)


if __name__ == "__main__":
    unittest.main()

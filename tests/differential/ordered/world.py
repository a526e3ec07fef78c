"""The entities of a program about order, and what its statements may name.

Boxes hold items in several relations, and each relation has a level. Code at some level needs only
lower levels complete and writes no lower level, so a valid freeze order exists.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

# Level 0 is `Item.subs`, and 1 the relations that own their members.
OWNED = 1
LISTS = range(2, 6)
LOG = 6  # Nothing needs this level complete.

UNKNOWN = 'std::get_env("FLOE_UNSET_VARIABLE")'

# `$` stands for the module that defines a name. Each indexed entity is listed with its ancestors.
KEYED = {
    "$Keyed": [],
    "$Left": ["$Keyed"],
    "$Right": ["$Keyed"],
    "$Both": ["$Left", "$Right", "$Keyed"],
}
DEFINITIONS = [
    "entity Item:\n    string name\n    int n = 1\n    string? tag = null\n"
    "    int late\n    int size\nend",
    'entity Box:\n    string name\n    int n = 2\n    dict conf = {"on": true, "off": null}\nend',
    *(f"entity {name} extends Item:\nend" for name in ["Part", "Slot", "Keyed"]),
    "entity Left extends Keyed:\n    int left = 3\nend",
    "entity Right extends Keyed:\n    int right = 4\nend",
    "entity Crate extends Box:\n    int depth = 5\nend",
    "Item.subs [0:] -- Item",
    "Item.twin [1] -- Item",
    "Box.parts [0:] -- Part.box [1]",
    "Box.slots [0:] -- Slot.holder [0:1]",
    "Box.next [0:1] -- Box.previous [0:]",
    "Box.first [0:1] -- Item.leads [0:]",
    "Box.spare [0:] -- Item",
    "Box.os [0:1] -- std::OS",
    "index Box(name)",
    "index Keyed(name)",
]


@dataclass(frozen=True)
class Relation:
    name: str
    level: int
    lower: int = 0
    inverse: str | None = None

    def __str__(self) -> str:
        other = f".{self.inverse} [0:]" if self.inverse else ""
        return f"Box.{self.name} [{self.lower}:] -- Item{other}"


@dataclass(frozen=True)
class Scope:
    boxes: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    level: int = 0
    marks: str = ""  # Placeholders that tell one run of the block from another.
    is_in_box: bool = False  # So a bare name can be a relation of `self`.
    # Where a new item could start what made it, without end.
    may_construct: bool = True

    def plus(self, **more: str) -> Scope:
        return replace(self, **{k: (*getattr(self, k), v, v) for k, v in more.items()})

    def marked(self, path: str) -> Scope:
        return replace(self, marks=self.marks + "-{{" + path + "}}")


class World:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.count = 0
        self.has_unknowns = self.chance(0.25)
        # How often an expression needs a relation complete, where it may.
        self.patience = random.choice([0.05, 0.3, 0.6, 0.9])
        # How often it reads above its level. Only some freeze orders are valid then, or none.
        self.rashness = random.choice([0, 0, 0.1, 0.3])
        # inmanta-core cannot put an unknown in a relation with two ends.
        two_ended = 0 if self.has_unknowns else 0.5
        self.lists = [
            Relation(
                f"l{level}",
                level,
                lower=random.choice([0] * 6 + [1, 2]) if level != LOG else 0,
                inverse=f"in{level}" if self.chance(two_ended) else None,
            )
            for level in [*LISTS, LOG]
        ]
        self.keys = {f'"k{i}"': random.choice(list(KEYED)) for i in range(random.randint(1, 3))}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def shuffled(self, texts: list[str]) -> list[str]:
        return self.random.sample(texts, len(texts))

    def pick(self, *makers: Callable[[], str | bool | None]) -> str:
        """The text of any maker that can give one."""
        for maker in self.random.sample(makers, len(makers)):
            if text := maker():
                return text
        raise ValueError("nothing fits")

    def definitions(self) -> list[str]:
        return [
            *DEFINITIONS,
            *map(str, self.lists),
            f"entity Both extends {', '.join(self.shuffled(['Left', 'Right']))}:\nend",
            f"index Part({', '.join(self.shuffled(['box', 'name']))})",
            f"Box.pair [{self.random.choice(['0:2', '0:3', '2', '1:2'])}] -- Item",
        ]

    def policy(self) -> list[str]:
        """One chain, since inmanta-core orders unrelated rules by their addresses."""
        names = ["Item.subs", "Box.parts", *(f"Box.{relation.name}" for relation in self.lists)]
        chain = [name for name in names if self.chance(0.7)]
        if self.chance(0.2):
            chain = self.shuffled(chain)
        return self.shuffled([f"${a} before ${b}" for a, b in itertools.pairwise(chain)])

"""Spells Python values in the Inmanta language, and garbles texts."""

import json


def text(value):
    """Raw, so that nothing in it is interpolated."""
    if value.isprintable() and "'" not in value and not value.endswith("\\"):
        return f"r'{value}'"
    return "std::json_loads(r'" + json.dumps(value).replace("'", r"\u0027") + "')"


def garble(random, original, pieces):
    """The text after one or two small edits."""
    for _ in range(random.choice((1, 1, 2))):
        start = random.randint(0, len(original))
        end = start + random.choice((0, 0, 1, 1, 2))
        inserted = random.choice(pieces) if random.random() < 0.8 else ""
        original = original[:start] + inserted + original[end:]
    return original

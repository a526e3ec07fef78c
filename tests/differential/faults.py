"""Small slips in a model's text. Most make it invalid, in ways that no generator would plan."""

import re
from random import Random

WORD = r"\b[a-zA-Z_]\w*\b"
LITERAL = r'"[^"\n]*"|\b\d+(\.\d+)?\b|\btrue\b|\bfalse\b|\bnull\b'
OTHER_VALUES = ["null", "1", "1.5", '"s"', "true", "[]", "[1]", "{}", "[null]", "self"]
OTHER_VALUES += ['std::get_env("FLOE_UNSET_VARIABLE")']
ARITIES = ["[1]", "[0:1]", "[0:]", "[1:]", "[2]", "[:2]"]


def add_fault(random: Random, text: str) -> str:
    def swap(pattern: str, others: list[str]) -> str:
        if not (matches := list(re.finditer(pattern, text, re.MULTILINE))):
            return text
        match = random.choice(matches)
        return text[: match.start()] + match.expand(random.choice(others)) + text[match.end() :]

    variables = re.findall(r"\b[a-z]\d+\b", text) or ["x"]
    entities = re.findall(r"\b[A-Z][a-z]*\d+\b", text) or ["X"]
    faults = [
        (LITERAL, OTHER_VALUES),
        (LITERAL, OTHER_VALUES + variables),
        (r"\b[a-z]\d+\b", variables),
        (r"\b[a-z]\d+\b", variables),
        (r"\b[A-Z][a-z]*\d+\b", entities),
        (r"\[\d+(:\d*)?\]", ARITIES),
        (r"^.*\n", [""]),
        (r"^.*[=(].*\n", ["", r"\g<0>\g<0>"]),
        (r"\b\w+=[^,()\[\]\n]*,", [""]),
        (r" (\+=|=|==|\+|in|and) ", [" += ", " = ", " == ", " + ", " < ", " in ", " or "]),
        (WORD + r"|[^\w\s]", ["", r"\g<0>x"]),
    ]
    return swap(*random.choice(faults))

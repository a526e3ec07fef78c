"""Expressions on the language's own operations. Each family takes a generator and a size."""

import itertools
import struct

from spelling import garble, text

NUMBERS = """
0 1 -1 2 -7 10 255 true false 9007199254740993 36028797018963967 -36028797018963968
36028797018963968 9223372036854775808 -18446744073709551617 (10**30) (3**700)
0.0 -0.0 0.5 -2.5 3.0 0.1 9007199254740992.0 float("1e308") float("5e-324") nan inf (-1*inf)
""".split()

OTHERS = [
    *["null", "unknown", "web", "db", "nested", "[]", "[1,true]", "[1.0,1]", "[nan]", "[unknown]"],
    *["{}", '{"a":1,"b":null}', '{"b":null,"a":1.0}', '""', '"a"', '"1"', 'r"é"'],
]

NUMERALS = ["0", "12", "-7", "+3", " 4 ", "1_000", "1.5", "-.5e3", "1e400", "inf", "-Infinity"]
NUMERALS += ["nan", "\u0661\u0662", "0x10", "123456789012345678901234567890", "1_0.0_1e1_0"]


def random_float(random):
    if random.random() < 0.5:
        return struct.unpack("d", random.randbytes(8))[0]
    return round(random.uniform(-10, 10), random.randint(0, 6)) * 10.0 ** random.randint(-7, 18)


def random_integer(random):
    bits = random.choice((4, 16, 54, 55, 56, 63, 64, 65, 128, 300, 1100))
    return random.choice((1, -1)) * (random.getrandbits(bits) or 1 << bits)


def random_number(random):
    if random.random() < 0.6:
        return str(random_integer(random))
    return f'float("{random_float(random)}")'


def arithmetic(random, size):
    for left, right in itertools.product(NUMBERS, repeat=2):
        for operator in random.sample(["+", "-", "*", "/", "%", "==", "<", ">="], 3):
            yield f"({left}) {operator} ({right})"
    for base, exponent in itertools.product(NUMBERS, "0 1 2 3 64 -1 -3 true 2.0 inf nan".split()):
        yield f"({base}) ** ({exponent})"
    for left, right in itertools.product([*OTHERS, "1"], repeat=2):
        yield f"{left} {random.choice(['==', '!=', 'in', '+', '*', '<'])} {right}"
    for _ in range(size):
        operator = random.choice(["+", "-", "*", "/", "%", "<"])
        yield f"({random_number(random)}) {operator} ({random_number(random)})"


def casts(random, size):
    plain = [value for value in OTHERS if value not in ("web", "db", "[unknown]")]
    huge = ["10**4299", "10**4300", "[10**4300]", '{"a":-1*10**4300}']
    for target in ("string", "int", "float", "number", "bool"):
        yield from (f"{target}({value})" for value in NUMBERS + plain + huge[1:])
    yield f"string({huge[0]})"
    pieces = [*"0123456789_.eE+- \t\n\x1c\0xjn(", "\u00a0", "\u0663", "\u00b2", "inity"]
    for _ in range(size):
        numeral = garble(random, random.choice(NUMERALS), pieces)
        yield f"{random.choice(['int', 'float', 'number'])}({text(numeral)})"
        yield f'string(float("{random_float(random)}"))'
    letters = [*"ab'\"\\\n\t\r\0\x7f\x85\xa0\xadé\u2028\u200b\U0001f600\U000e0001"]
    for _ in range(size // 10):
        yield f"string([{text(''.join(random.choices(letters, k=3)))}])"


def random_spec(random):
    def sometimes(chance, choices):
        return random.choice(choices) if random.random() < chance else ""

    spec = (
        sometimes(0.4, [fill + align for fill in ("", "", "*", "0", "é") for align in "<>^="])
        + sometimes(0.25, "+- ")
        + sometimes(0.08, "z")
        + sometimes(0.2, "#")
        + sometimes(0.25, "0")
        + sometimes(0.6, ["1", "4", "7", "8", "12", "30", "\u0665"])
        + sometimes(0.25, ",_")
        + sometimes(0.35, [".0", ".1", ".2", ".6", ".17", ".30"])
        + sometimes(0.7, "bcdeEfFgGnosxX%ffdd")
    )
    return garble(random, spec, ",_.0<a ") if random.random() < 0.05 else spec


def format_specs(random, size):
    """An f-string takes only names, so each is in a comprehension."""
    others = ['""', '"text"', 'r"né"', "null", '{"a":1}']
    for _ in range(size * 4):
        value = random.choice([random.choice(NUMBERS), random_number(random)] * 2 + [None])
        value = value or random.choice(others)
        field = random.choice([""] * 12 + ["!r", "!s", "!a"]) + ":" + random_spec(random)
        # inmanta-core misreads an f-string that is not ASCII, and floe differs there on purpose.
        if random.random() < 0.5 and field.isascii():
            yield f'[f"{{x{field}}}" for x in [{value}]]'
        else:
            yield f"std::format({text('{' + field + '}')}, {value})"
    for value in NUMBERS + others:
        yield f'["<{{{{x}}}}>" for x in [{value}]]'


ATOMS = r"""
a a a b b b c A 1 _ - é . \d \D \w \W \s \S \. \n \x61 \u00e9 \141 \0 { } ] \N{SPACE}
[ab] [^a] [a-c] []a] [^]] [a-] [\d_] [^\W\d] [\s\S] [[:alpha:]] [\b] [A-Z] \1 (?P=n)
""".split()
ANCHORS = r"\b \B \A \Z ^ $".split()
GROUPS = "( ( ( ( (?: (?: (?P<n> (?= (?! (?<= (?<! (?> (?i: (?-i: (?s: (?a: (?x: (?(1)".split()
QUANTIFIERS = [""] * 12 + "* + ? *? +? ?? *+ ++ {2} {1,2} {,2} {2,} {,} {0}".split()


def random_pattern(random, depth):
    pattern = ""
    for _ in range(random.randint(1, 3)):
        if depth > 0 and random.random() < 0.3:
            pattern += random.choice(GROUPS) + random_pattern(random, depth - 1) + ")"
        else:
            pattern += random.choice(ATOMS)
        pattern += random.choice(QUANTIFIERS) + random.choice([*[""] * 24, *"|||", *ANCHORS])
    return pattern


def regexes(random, size):
    letters = [*"aaabbcAB1_- .\né]{\u0663\u00a0\u0301\u00b2"]
    for _ in range(size * 2):
        flags = random.choice([""] * 8 + ["(?i)", "(?m)", "(?s)", "(?x)", "(?a)", "(?ai)"])
        pattern = flags + random_pattern(random, 2) + random.choice(["", "$"])
        if random.random() < 0.15:
            pattern = garble(random, pattern, "()[]{}\\?*+|^-,# pPzhKQ8")
        key, alphabet = ("pattern", "aabcA1_- .") if random.random() < 0.1 else ("regex", letters)
        texts = ("".join(random.choices(alphabet, k=random.randint(0, 3))) for _ in range(6))
        check = f'std::validate_type("pydantic.constr", x, {{"{key}": {text(pattern)}}})'
        yield f"[{check} for x in [{', '.join(map(text, texts))}]]"


FAMILIES = [arithmetic, casts, format_specs, regexes]

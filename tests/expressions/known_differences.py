"""Where floe is known to differ. The compatibility page lists these too."""

import re

# Each is searched for in the expression, a space, and then the two outcomes with a space between.
PATTERNS = [
    # A NaN has no place in an order, so the result depends on the algorithm.
    r'^std::key_sort\(.*"load"\) \[',
    # PCRE2 and Python differ in which look-behinds they find to have a fixed width.
    r"\(\?<[=!].* fails( |$)",
    # floe does not check a host name outside ASCII, or in Punycode, against IDNA's tables.
    r'^std::validate_type\("pydantic\.\w*(Url|Email\w*)", .*(n--|é|ü|\\u00)',
    # pydantic reads "0-3" as -3.
    r"^std::validate_type\(\"pydantic\.\w+Int\", r' *[-+]?0[0_]*-",
    # U+0345 is both a letter and a mark, so a sigma beside it may or may not count as final.
    r"^std::(lower|capitalize)\((?=.*Σ).*\u0345",
    # A string of floe's cannot hold half a surrogate pair.
    r'(^std::json_dumps|c\}).*[)\]] \[?".*\\ud[89a-f].* fails$',
]


def explains(expression, expected, outcome):
    if outcome.startswith("exit status"):
        return False
    return any(re.search(pattern, f"{expression} {expected} {outcome}") for pattern in PATTERNS)

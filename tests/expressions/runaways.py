"""Checks that each runaway expression gets an error at its line, within 10 s of CPU and 2 GB.

python3 tests/expressions/runaways.py OPTIMISED_FLOE
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_SECONDS = 10
MOST_BYTES = 2 * 10**9


def doubling(name, first, step, times):
    """Defines NAME0 to NAME{times}, each from the one before, on one line."""
    steps = (f"{name}{n + 1} = {step.replace('@', f'{name}{n}')}" for n in range(times))
    return " ".join([f"{name}0 = {first}", *steps])


def text(seed, times):
    """Defines `text`, the seed doubled so many times."""
    return doubling("t", seed, "@ + @", times) + f" text = t{times}"


def items(seed, times):
    return doubling("i", f"[{seed}]", "[@, @]", times) + f" items = i{times}"


def shared(name):
    """Defines NAME60, a dict that is small until something goes through all of it."""
    return doubling(name, "1", '{"a": @, "b": @}', 60)


def repeated(expression):
    return f"for n in std::sequence(1000000): x = {expression} end"


RUNAWAYS = {
    "tower": "x = 9 ** (9 ** 9)",
    "modulo zero": "x = 1 % 0",
    "squaring": doubling("n", "3", "@ * @", 60),
    "large products": "a = 3 ** 300000 " + repeated("a * a"),
    "large remainders": "a = 3 ** 600000 b = 7 ** 100000 " + repeated("a % b"),
    "large powers": repeated("3 ** 600000"),
    "digits": "a = 10 ** 4299 " + repeated("int(string(a))"),
    "digits in a list": items("10 ** 4299", 22) + " x = string(items)",
    "digits in an f-string": items("10 ** 4299", 22) + ' x = f"{items}"',
    "floats in a list": items("0.1 / 3", 25) + " x = string(items)",
    "sequence": "x = std::sequence(10 ** 12)",
    "sequences": repeated("std::sequence(1000000)"),
    "format width": 'a = 1 x = f"{a:999999999999}"',
    "format widths": "a = 1.5 " + repeated('f"{a:01000000,.999f}"'),
    "string doubling": text("'a'", 60),
    "list doubling": items("1", 60),
    "shared dicts as text": shared("d") + " x = string(d60)",
    "shared dicts as JSON": shared("d") + " x = std::json_dumps(d60)",
    "shared dicts printed": shared("d") + " std::print(d60)",
    "shared dicts compared": f"{shared('d')} {shared('e')} x = d60 == e60",
    "dict nesting": doubling("d", "1", '{"a": @}', 20000),
    "backtracking": "x = std::validate_type('pydantic.constr', '"
    + "a" * 50
    + "b', {'regex': '(a+)+$'})",
    "backtracking in a typedef": "typedef t as string matching /(a|aa)+$/ "
    + "entity E: t a end implement E using std::none E(a='"
    + "a" * 90
    + "b')",
    "backtracking in a loop": repeated(
        "std::validate_type('pydantic.constr', '" + "a" * 21 + "b', {'regex': '(a+)+$'})"
    ),
    "backtracking memory": text("'ab'", 24)
    + " x = std::validate_type('pydantic.constr', text, {'regex': '((a)|(b))*$'})",
    "many patterns": repeated("std::validate_type('pydantic.constr', 'a', {'regex': string(n)})"),
    "replace": text("'a'", 20) + " x = std::replace(text, 'a', text)",
    "search": text("'a'", 24) + " " + repeated("std::split(text, t12 + 'b' + t12)"),
    "split": text("','", 27) + " x = std::split(text, ',')",
    "flatten": text("'a'", 26) + " x = std::flatten([text, text, text])",
    "case": text("r'é'", 22) + " " + repeated("std::upper(text)"),
    "URLs": text("'a'", 22)
    + " url = 'http://' + text "
    + repeated("std::validate_type('pydantic.AnyUrl', url)"),
    **{
        f"long {name}": text("'1'", 22) + " " + repeated(f"std::validate_type('{name}', text)")
        for name in ("datetime.datetime", "pydantic.EmailStr", "pydantic.IPvAnyNetwork")
    },
    "hashes": text("'a'", 22) + " " + repeated("std::unique_file('', text, '')"),
    "JSON nesting": text("'['", 26) + " x = std::json_loads(text)",
    "JSON items": text("'1,'", 26) + " x = std::json_loads('[' + text + '1]')",
    "JSON escapes": text("'\\x01'", 24) + " " + repeated("std::json_dumps(text)"),
    "printing": text("'a'", 22) + " " + repeated("std::print([text])"),
    "password": "x = std::generate_password('a', 10 ** 12)",
    "family cycle": "a = std::OS(name='a') a.family = a x = std::familyof(a, 'b')",
}


def limit_cpu():
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS + 2,) * 2)


def check(floe, folder, name):
    (folder / "main.cf").write_text(RUNAWAYS[name] + "\n")
    with subprocess.Popen(
        [floe, "compile"],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit_cpu,
    ) as process:
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024
    is_refused = os.waitstatus_to_exitcode(status) == 1 and "main.cf:1:" in message
    holds = is_refused and seconds <= MOST_SECONDS and peak <= MOST_BYTES
    verdict, headline = "ok" if holds else "FAILED", message.partition("\n")[0]
    print(f"{verdict:6} {name:26} {seconds:4.1f} s {peak // 10**6:4} MB  {headline}", flush=True)
    return holds


def main():
    floe = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "project.yml").write_text("name: runaways\nmodulepath: libs\n")
        results = [check(floe, Path(folder), name) for name in sys.argv[2:] or RUNAWAYS]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

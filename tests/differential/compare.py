"""Compiles projects with floe and with inmanta-core, and lists those on which they disagree.

    PYTHON tests/differential/compare.py FLOE [--programs COUNT] [PROBES.txt ...]

PYTHON has inmanta-core and its std. They agree if they give the same model and prints, both in the
same order, and floe did not restart. Or both fail, and floe names a line that inmanta-core names.
What cannot be compared neither passes nor fails, but too much of it does fail.
"""

import argparse
import collections
import gc
import hashlib
import importlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

from case import Case, read_probes
from generator import generate

SECONDS = 20
ADDRESS = re.compile(r"\b0x\w{12}\b|::\w+ [0-9a-f]{12}\b", re.IGNORECASE)
Outcome = dict[str, Any]
NOT_COMPARED = {
    "inmanta-core crashes",
    "inmanta-core puts an address in a string",
    "inmanta-core rejects a branch that is not taken",
    "only floe finds a freeze order",
}
MOST_NOT_COMPARED = 0.05  # Of the generated programs.
ASSIGNMENT_THROUGH_A_PATH = re.compile(r" +\w+\.\w+(\.\w+)+ \+?= ")


class Reference:
    """inmanta-core, imported once and forked for each project."""

    def __init__(self, cache: Path | None) -> None:
        self.cache = cache
        self.module: Any = None

    def outcome(self, case: Case, folder: Path) -> Outcome:
        if self.cache is None:
            return json.loads(self.compile(folder))
        saved = self.cache / hashlib.sha256(json.dumps(case.files).encode()).hexdigest()
        if not saved.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            saved.write_text(self.compile(folder))
        return json.loads(saved.read_text())

    def compile(self, folder: Path) -> str:
        if self.module is None:
            self.warm_up()
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            signal.alarm(SECONDS)
            try:
                answer = json.dumps(self.module.outcome(str(folder)))
            except Exception as error:
                answer = json.dumps({"crash": repr(error)[:200]})
            with os.fdopen(writer, "w") as pipe:
                pipe.write(answer)
            os._exit(0)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            answer = pipe.read()
        os.waitpid(child, 0)
        return answer or json.dumps({"crash": "no answer"})

    def warm_up(self) -> None:
        """Loads the plugins of std and keeps them, as that is most of a small compile."""
        self.module = importlib.import_module("reference")
        # An address would show even in the length of a string. Only an index needs it.
        unknown = importlib.import_module("inmanta.execute.util").Unknown
        unknown.__repr__ = lambda value: (
            object.__repr__(value) if _is_making_a_key(sys._getframe(1)) else "<unknown>"
        )
        start = Path.cwd()
        with tempfile.TemporaryDirectory() as folder:
            Case("warm-up", {"main.cf": ""}).write(Path(folder))
            self.module.outcome(folder)
            os.chdir(start)
        project = self.module.module.Project
        set_project = project.set
        project.set = lambda new: set_project(new, clean=False)
        gc.freeze()
        gc.disable()


def _is_making_a_key(frame: FrameType | None) -> bool:
    names = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
    return any("index" in name for name in itertools.islice(names, 4))


def run_floe(floe: Path, folder: Path) -> Outcome:
    dump, stats = folder / "dump.json", folder / "stats.json"
    try:
        done = subprocess.run(
            [floe, "compile", "--dump", dump, "--stats-json", stats],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        return {"crash": "no answer"}
    if done.returncode == 0:
        return {
            "model": dump,
            "printed": done.stdout.splitlines(),
            "restarts": json.loads(stats.read_bytes())["restarts"],
        }
    if done.returncode != 1:
        return {"crash": f"exit status {done.returncode}: {done.stderr[-200:]}"}
    lines = sorted({int(line) for line in re.findall(r"main\.cf:(\d+)", done.stderr)})
    return {"error": {"said": re.findall("^error: (.*)", done.stderr, re.M)[:1], "lines": lines}}


def difference(floe: Path, theirs: dict[str, Any], ours: Path) -> str | None:
    dump = ours.with_name("inmanta.json")
    dump.write_text(json.dumps(theirs))
    command = [floe, "diff", "--variables", dump, ours]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=SECONDS)
    return (done.stdout + done.stderr)[:300] if done.returncode else None


def is_assignment_through_a_list(error: Outcome, case: Case) -> bool:
    """floe accepts one unless it runs, and so goes on to another fault."""
    line = case.files["main.cf"].split("\n")[error["lines"][0] - 1]
    return error["kinds"] == ["RuntimeException"] and bool(ASSIGNMENT_THROUGH_A_PATH.match(line))


def in_words(case: Case, ours: Outcome) -> str:
    """For a probe to pin: the first error, or else its variables, prints, instances and members."""
    if "error" in ours:
        return f"error: {ours['error']['said'][0]}"
    dump = json.loads(ours["model"].read_bytes())
    given = re.findall(r"^(\w+) = ", case.prelude, re.MULTILINE)
    own = {name: value for name, value in dump["variables"].items() if name not in given}
    members = sum(len(m) for instance in dump["instances"] for m in instance["relations"].values())
    return json.dumps([own, ours["printed"], len(dump["instances"]), members])


def judge_probe(case: Case, kind: str, fault: str | None, ours: Outcome) -> tuple[str, str | None]:
    """A question that was asked on purpose must get an answer."""
    if kind == "floe crashes" or not (case.differs or kind in NOT_COMPARED):
        return kind, fault
    if not case.differs:
        return kind, "mark it with `# differs`"
    if not fault and kind not in NOT_COMPARED:
        return "differs on purpose", "but they agree"
    result = in_words(case, ours)
    return "differs on purpose", None if result == case.pinned else f"# floe: {result}"


def judge(floe: Path, case: Case, theirs: Outcome, ours: Outcome) -> tuple[str, str | None]:
    """The kind of result, and what is wrong with it, if anything."""
    if "crash" in ours:
        return "floe crashes", ours["crash"]
    if "crash" in theirs or "InvalidCompilerState" in theirs.get("error", {}).get("kinds", ()):
        return "inmanta-core crashes", None
    if "error" in theirs:
        # Which write comes late depends on the freeze order, and floe tries others.
        if "ModifiedAfterFreezeException" in theirs["error"]["kinds"]:
            return "only floe finds a freeze order" if "model" in ours else "both fail", None
        if "model" in ours:
            return "only floe compiles", str(theirs["error"])
        lines = set(theirs["error"]["lines"])
        if lines and lines.isdisjoint(ours["error"]["lines"]):
            if is_assignment_through_a_list(theirs["error"], case):
                return "inmanta-core rejects a branch that is not taken", None
            return "other lines", f"inmanta-core {theirs['error']}, floe {ours['error']}"
        return "both fail", None
    if "error" in ours:
        return "only inmanta-core compiles", str(ours["error"])
    if ours["restarts"]:
        return "floe restarts", f"{ours['restarts']} times"
    if fault := first_other_line(theirs["printed"], ours["printed"]):
        return "other prints", fault
    if ADDRESS.search(json.dumps(theirs["model"])):
        return "inmanta-core puts an address in a string", None
    if fault := difference(floe, theirs["model"], ours["model"]):
        return "other models", fault
    return "same model", None


def first_other_line(theirs: list[str], ours: list[str]) -> str | None:
    """A line that holds an address matches any."""
    for at, (their, our) in enumerate(itertools.zip_longest(theirs, ours)):
        if their != our and (None in (their, our) or not ADDRESS.search(their)):
            return f"from line {at + 1}, inmanta-core {theirs[at:][:3]}, floe {ours[at:][:3]}"
    return None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("floe", type=lambda path: Path(path).resolve())
    parser.add_argument("probes", nargs="*", type=Path, help="files of probes")
    parser.add_argument("--programs", type=int, default=0, help="how many to generate")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--keep", type=Path, help="a folder for the projects that disagree")
    parser.add_argument("--cache", type=Path, help="a folder for the outcomes of one inmanta-core")
    parser.add_argument(
        "--same-environment",
        action="store_true",
        help="let floe find PYTHON's std and release, where it would use its own std and follow 19",
    )
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    sys.dont_write_bytecode = True
    if arguments.same_environment:
        os.environ["VIRTUAL_ENV"] = sys.prefix
    reference = Reference(arguments.cache)
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    kinds: collections.Counter[str] = collections.Counter()
    failed = not_compared = 0
    probes = [case for path in arguments.probes for case in read_probes(path)]
    for number, case in enumerate(itertools.chain(probes, map(generate, seeds))):
        is_probe = number < len(probes)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            case.write(folder)
            theirs, ours = reference.outcome(case, folder), run_floe(arguments.floe, folder)
            kind, fault = judge(arguments.floe, case, theirs, ours)
            if is_probe:
                kind, fault = judge_probe(case, kind, fault, ours)
            not_compared += kind in NOT_COMPARED and not fault
            kinds[kind] += 1
            if fault:
                failed += 1
                print(f"{case.name}: {kind}: {fault}", flush=True)
                if arguments.keep:
                    shutil.copytree(folder, arguments.keep / case.name, dirs_exist_ok=True)
    print(", ".join(f"{kind}: {count}" for kind, count in kinds.most_common()))
    passed = kinds.total() - failed - not_compared
    if not_compared > MOST_NOT_COMPARED * len(seeds) + 1:
        print("too many programs could not be compared")
        failed += 1
    print(f"{passed} passed, {failed} failed, {not_compared} not compared")
    return int(failed > 0 or not kinds)


if __name__ == "__main__":
    sys.exit(main())

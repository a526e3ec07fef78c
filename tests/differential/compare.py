"""Compiles projects with floe and with inmanta-core, and lists those on which they disagree.

    PYTHON tests/differential/compare.py FLOE [--programs COUNT] [PROBES.txt ...]

PYTHON has inmanta-core and its std. They agree if they give the same model and prints, both in the
same order, and floe did not restart. Or both fail, and floe names a line that inmanta-core names.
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
from models import difference

SECONDS = 20
ADDRESS = re.compile(r"\b0x\w{12}\b|::\w+ [0-9a-f]{12}\b", re.IGNORECASE)
Outcome = dict[str, Any]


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
            "model": json.loads(dump.read_bytes()),
            "printed": done.stdout.splitlines(),
            "restarts": json.loads(stats.read_bytes())["restarts"],
        }
    if done.returncode != 1:
        return {"crash": f"exit status {done.returncode}: {done.stderr[-200:]}"}
    lines = sorted({int(line) for line in re.findall(r"main\.cf:(\d+)", done.stderr)})
    return {"error": {"said": re.findall("^error: (.*)", done.stderr, re.M)[:1], "lines": lines}}


def judge(theirs: Outcome, ours: Outcome) -> tuple[str, str | None]:
    """The kind of result, and what is wrong with it, if anything."""
    if "crash" in ours:
        return "floe crashes", ours["crash"]
    if "crash" in theirs:
        return "inmanta-core crashes", None
    if "error" in theirs:
        # Which write comes late depends on the freeze order, and floe tries others.
        if "ModifiedAfterFreezeException" in theirs["error"]["kinds"]:
            return "only floe finds a freeze order" if "model" in ours else "both fail", None
        if "model" in ours:
            return "only floe compiles", str(theirs["error"])
        lines = set(theirs["error"]["lines"])
        if lines and lines.isdisjoint(ours["error"]["lines"]):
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
    if fault := difference(theirs["model"], ours["model"]):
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
    parser.add_argument("probes", nargs="*", type=Path, help="files of hand-written projects")
    parser.add_argument("--programs", type=int, default=0, help="how many to generate")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--keep", type=Path, help="a folder for the projects that disagree")
    parser.add_argument("--cache", type=Path, help="a folder for the outcomes of one inmanta-core")
    parser.add_argument(
        "--same-environment",
        action="store_true",
        help="let floe find PYTHON's std and release, where it would use its own std and follow 19",
    )
    parser.add_argument(
        "--conformance",
        type=Path,
        default=Path("../shared/conformance"),
        help="the folder with reference.py",
    )
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    sys.dont_write_bytecode = True
    sys.path.append(str(arguments.conformance.resolve()))
    if arguments.same_environment:
        os.environ["VIRTUAL_ENV"] = sys.prefix
    reference = Reference(arguments.cache)
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    kinds: collections.Counter[str] = collections.Counter()
    failed = 0
    for case in itertools.chain(*map(read_probes, arguments.probes), map(generate, seeds)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            case.write(folder)
            kind, fault = judge(reference.outcome(case, folder), run_floe(arguments.floe, folder))
            if case.differs and kind != "floe crashes":
                kind, fault = "differs on purpose", None if fault else "but they agree"
            elif "InvalidCompilerState" in (fault or ""):
                kind, fault = "inmanta-core crashes", None
            kinds[kind] += 1
            if fault:
                failed += 1
                print(f"{case.name}: {kind}: {fault}", flush=True)
                if arguments.keep:
                    shutil.copytree(folder, arguments.keep / case.name, dirs_exist_ok=True)
    print(", ".join(f"{kind}: {count}" for kind, count in kinds.most_common()))
    print(f"{kinds.total() - failed} passed, {failed} failed")
    return int(failed > 0 or not kinds)


if __name__ == "__main__":
    sys.exit(main())

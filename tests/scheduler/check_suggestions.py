"""Tries the output of `floe compile --suggest-policy` on inmanta-core.

Usage: PYTHON check_suggestions.py FLOE MODEL.cf...

PYTHON has inmanta-core and inmanta-module-std. Each model must check itself with assertions.
A suggestion fails if it claims that rules are enough, and either compiler does not agree.
"""

import collections
import logging
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from inmanta import compiler, module
from inmanta.ast import CompilerException

PROJECT = "name: case\nmodulepath: libs\ndownloadpath: libs\n"


def compile_or_exit(project: Path) -> None:
    os.chdir(project)
    logging.disable(logging.CRITICAL)
    sys.stdout = sys.stderr
    try:
        module.Project.set(module.Project(".", attach_cf_cache=False))
        compiler.do_compile()
    except CompilerException:
        sys.exit(1)


def inmanta_compiles(project: Path) -> bool:
    process = multiprocessing.get_context("fork").Process(target=compile_or_exit, args=[project])
    process.start()
    process.join()
    return process.exitcode == 0


def judge(floe: str, model: Path, project: Path) -> str:
    (project / "main.cf").write_bytes(model.read_bytes())
    (project / "project.yml").write_text(PROJECT)
    command = [floe, "compile", str(project)]
    output = subprocess.check_output([*command, "--suggest-policy"], text=True)
    if "per-instance" in output:
        return "needs a per-instance order"
    _, key, rules = output.partition("relation_precedence_policy:")
    if not rules:
        return "no suggestion"
    (project / "project.yml").write_text(PROJECT + key + rules)
    if subprocess.run([*command, "--max-restarts", "0"], capture_output=True).returncode:
        return "FAILED: floe still restarts"
    return "passed" if inmanta_compiles(project) else "FAILED: inmanta-core rejects it"


def main() -> int:
    floe, *models = sys.argv[1:]
    verdicts = collections.Counter[str]()
    with tempfile.TemporaryDirectory() as project:
        for model in map(Path, models):
            verdict = judge(floe, model, Path(project))
            verdicts[verdict.partition(":")[0]] += 1
            print(f"{model.stem}: {verdict}", flush=True)
    print(f"{verdicts['passed']} passed, {verdicts['FAILED']} failed")
    return int(verdicts["FAILED"] > 0 or verdicts["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())

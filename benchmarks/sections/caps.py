"""Under a memory cap, floe finishes at its usual speed or says that memory ran out."""

import filecmp
from pathlib import Path
from typing import Any

from benchmarks.harness.bench import Bench
from benchmarks.harness.process import Command, best_cpu_seconds, peak_bytes, run
from benchmarks.harness.table import Table, megabytes, times

SIZE = 13_750  # Of `tenants`.
# The caps, as multiples of the peak without one. They crowd where a program would thrash.
FRACTIONS = (0.1, 0.5, 0.9, 1.0, 1.05, 1.1, 1.5)
RUNS = 3
NOISE = 1.25
SLOWEST = 1.5
EARLIER = "an earlier dump\n"


def measure(bench: Bench) -> dict[str, list[dict[str, Any]]]:
    whole = bench.scratch / "whole.json"
    dump = bench.scratch / "capped" / "dump.json"
    dump.parent.mkdir()
    command = bench.floe.command(bench.project("tenants", SIZE), "--dump", dump)
    peak = peak_bytes(command)
    usual = best_cpu_seconds(command, RUNS)
    dump.rename(whole)

    def under(flag: str, cap: int) -> dict[str, Any]:
        capped = ["bash", "-c", f'ulimit {flag} {cap // 1024} && exec "$@"', "-", *command]
        outcome, seconds = _outcome(capped, dump, whole)
        slowdown = seconds / usual
        # A busy spell also slows a run, so a slow one is repeated right after one without a cap.
        for _ in range(RUNS - 1):
            if slowdown > NOISE:
                free = run(command).cpu_seconds
                slowdown = min(slowdown, _outcome(capped, dump, whole)[1] / free)
        return {"cap": cap, "outcome": outcome, "slowdown": slowdown}

    return {flag: [under(flag, int(f * peak)) for f in FRACTIONS] for flag in ("-d", "-v")}


def _outcome(command: Command, dump: Path, whole: Path) -> tuple[str, float]:
    dump.write_text(EARLIER)
    done = run(command, check=False)
    if list(dump.parent.iterdir()) != [dump]:
        outcome = "left a stray file"
    elif done.status == 0:
        outcome = "finished" if filecmp.cmp(dump, whole, shallow=False) else "wrote another dump"
    elif done.status == 1 and "memory" in done.stderr:
        outcome = "refused" if dump.read_text() == EARLIER else "damaged the earlier dump"
    else:
        outcome = f"exited with {done.status}"
    return outcome, done.cpu_seconds


def tabulate(figures: dict[str, list[dict[str, Any]]]) -> Table:
    table = Table(["Cap", "Says memory ran out, up to", "Finishes, from", "Slowest run"])
    for flag, runs in figures.items():
        refused = [r["cap"] for r in runs if r["outcome"] == "refused"]
        finished = [r["cap"] for r in runs if r["outcome"] == "finished"]
        slowdown = max(r["slowdown"] for r in runs)
        table.add(
            f"`ulimit {flag}`",
            megabytes(max(refused)) if refused else "never",
            megabytes(min(finished)) if finished else "never",
            f"{times(slowdown)} the usual time",
        )
        table.expect(bool(refused and finished), f"the caps of {flag} show only one outcome")
        table.expect(slowdown <= SLOWEST, f"a run under {flag} is over {SLOWEST} times as slow")
        for r in runs:
            fault = f"under {flag} {r['cap'] // 1024}, floe {r['outcome']}"
            table.expect(r["outcome"] in ("refused", "finished"), fault)
    return table

#!/usr/bin/env python3
"""The man page, completions and manual page name every flag, and the page's commands run."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FLOE = os.environ["FLOE"]
# The manual has these flags of inmanta. The help leaves them out, as floe itself ignores them.
UNLISTED = [
    "--no-cache",
    "--strict-deps-check",
    "--no-strict-deps-check",
    "--config",
    "--config-dir",
    "--logging-config",
    "--log-file",
    "--log-file-level",
    "--timed-logs",
    "--keep-logger-names",
]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def long_flags(text):
    return set(re.findall(r"--[a-z][\w-]*", text))


class Manual(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.share = Path(scratch.name)
        output_of(sys.executable, "tools/release/manual.py", FLOE, self.share)
        commands = [[], ["compile"], ["check"], ["diff"], ["why"], ["check-order"], ["daemon"]]
        commands.append(["lsp"])
        self.flags = long_flags("".join(output_of(FLOE, *words, "--help") for words in commands))

    def test_every_flag_is_everywhere(self):
        def read(name):
            return (self.share / name).read_text()

        manual = Path("docs/command-line.md").read_text() + Path("docs/authoring.md").read_text()
        manual += Path("docs/diff.md").read_text().replace("--body-file", "")  # That one is gh's.
        for flag in UNLISTED:
            self.assertIn(flag, manual)
            manual = re.sub(rf"{flag}(?![\w-])", "", manual)
        self.assertIn("--max-nesting", self.flags)
        for text in [
            read("man/man1/floe.1").replace("\\-", "-"),
            read("bash-completion/completions/floe"),
            read("zsh/site-functions/_floe"),
            read("fish/vendor_completions.d/floe.fish").replace(" -l ", " --"),
            manual.replace("--experimental-data-trace", ""),  # That one is inmanta-core's.
        ]:
            self.assertEqual(long_flags(text), self.flags, text[:80])

    def test_the_commands_of_the_page_run(self):
        shutil.copytree("examples", self.share / "examples")
        path = f"{Path(FLOE).absolute().parent}:{os.environ['PATH']}"
        blocks = re.findall(r"```sh\n(.*?)```", Path("docs/command-line.md").read_text(), re.DOTALL)
        self.assertGreater(len(blocks), 3)
        for block in blocks:
            output_of("bash", "-ec", block, cwd=self.share, env=os.environ | {"PATH": path})

        page = Path("docs/command-line.md").read_text()
        for key in json.loads((self.share / "stats.json").read_text()):
            self.assertIn(f"`{key}`", page)

    def test_the_sessions_of_the_authoring_pages_are_real(self):
        project = shutil.copytree("examples/campus", self.share / "campus")
        path = f"{Path(FLOE).absolute().parent}:{os.environ['PATH']}"
        page = "".join(Path(f"docs/{name}.md").read_text() for name in ("authoring", "diff", "why"))
        author = {
            f"GIT_{role}_{part}": "a"
            for role in ("AUTHOR", "COMMITTER")
            for part in ("NAME", "EMAIL")
        }
        blocks = re.findall(r"```console\n(.*?)```", page, re.DOTALL)
        self.assertEqual(len(blocks), 4)
        for block in blocks:
            shutil.copy("examples/campus/main.cf", project / "main.cf")
            commands = re.findall(r"^\$ (.*)\n", block, re.MULTILINE)
            script = "exec 2>&1\n" + "\n".join(commands) + "\ntrue"
            shown = output_of(
                "bash", "-c", script, cwd=project, env=os.environ | author | {"PATH": path}
            )
            self.assertEqual(shown, re.sub(r"(?m)^\$ .*\n", "", block))

    def test_every_warning_is_in_the_manual(self):
        refusal = subprocess.run([FLOE, "check", "--ignore", "x"], capture_output=True, text=True)
        names = re.search(r"\{(.*)\}", refusal.stderr)[1].split(",")
        page = Path("docs/authoring.md").read_text()
        self.assertEqual(re.findall(r"^\| `([a-z][a-z-]*)` \|", page, re.MULTILINE), names)

    def test_bash_completes(self):
        script = (
            'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _floe; echo "${COMPREPLY[*]}"'
        )
        for line, expected in [
            ("floe daemon sta", "start status"),
            ("floe c", "compile check check-order crosscheck"),
            ("floe check --format g", "github"),
            ("floe --ver", "--version"),
            ("floe -v compile --st", "--stats --stats-json"),
            ("floe check-order --se", "--seeds --server_address --server_port"),
            ("floe compile --warnings e", "error"),
            ("floe compile --dump c", ""),
        ]:
            completion = self.share / "bash-completion/completions/floe"
            offered = output_of("bash", "-c", script, completion, *line.split())
            self.assertCountEqual(offered.split(), expected.split(), line)


if __name__ == "__main__":
    unittest.main()

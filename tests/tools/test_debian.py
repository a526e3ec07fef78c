#!/usr/bin/env python3
"""When bazelw installs Debian packages. Stand-ins play apt-get, sudo and the user's id."""

import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

COMMAND = "sudo apt-get install libfmt-dev"


class Packages(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.log = self.folder / "log"
        self.log.touch()
        self.stand_in(
            "dpkg-query",
            f'echo "$3" >>{self.folder}/asked\n[ "$3" != libfmt-dev ] && echo installed',
        )
        self.stand_in("apt-get", f'echo "apt-get $*" >>{self.log}')
        self.stand_in("sudo", f'echo sudo >>{self.log}\nexec "$@"')
        self.stand_in("id", "echo 1000")
        self.stand_in("bazelisk", "echo bazel " + Path(".bazelversion").read_text())

    def stand_in(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def bazelw(self, answer=None, **variables):
        """As under pip, its output goes to pipes. With an answer, it has a terminal besides."""
        user, terminal = pty.openpty()
        self.addCleanup(os.close, user)
        self.addCleanup(os.close, terminal)
        os.write(user, f"{answer}\n".encode())
        attach = "" if answer is None else f": <{os.ttyname(terminal)}; "
        result = subprocess.run(
            ["bash", "-c", f"{attach}exec ./bazelw --version"],
            env={"PATH": f"{self.folder}:/usr/bin:/bin", "HOME": self.folder, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
        )
        if answer is not None:
            shown = b""
            while b"[y/N]" not in shown:
                shown += os.read(user, 1000)
            self.assertIn(COMMAND, shown.decode())
        return result

    def expect_install(self, result, with_sudo):
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(self.log.read_text(), r"install \S+ libfmt-dev\n$")
        self.assertEqual("sudo" in self.log.read_text(), with_sudo)

    def expect_stop(self, result):
        self.assertEqual((result.returncode, result.stdout, self.log.read_text()), (1, "", ""))
        self.assertIn(f"\n  {COMMAND}\n", result.stderr)

    def test_without_a_terminal_it_names_the_command(self):
        self.expect_stop(self.bazelw())

    def test_on_a_terminal_it_asks(self):
        self.expect_stop(self.bazelw(""))
        self.expect_stop(self.bazelw("no"))
        self.expect_install(self.bazelw("y"), with_sudo=True)

    def test_a_variable_answers(self):
        self.expect_install(self.bazelw(FLOE_SUDO="1"), with_sudo=True)

    def test_root_is_not_asked(self):
        self.stand_in("id", "echo 0")
        self.expect_install(self.bazelw(), with_sudo=False)

    def test_every_library_is_installed(self):
        self.bazelw()
        wanted = re.findall(r'"([\w-]+-dev)"', Path("third_party/deps.bzl").read_text())
        self.assertGreater(len(wanted), 10)
        self.assertLessEqual(set(wanted), set((self.folder / "asked").read_text().split()))


if __name__ == "__main__":
    unittest.main()

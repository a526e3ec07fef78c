#!/usr/bin/env python3
"""`floe compile --watch`."""

import os
import re
import shutil
import subprocess
import unittest

from harness import FLOE, FloeTest


class Saving(FloeTest):
    def watch(self, *flags):
        self.write("project.yml", "name: test\nmodulepath: libs\n")
        self.write("main.cf", "std::print(1)")
        self.start(*flags)
        self.assertRegex(self.next_report(), r"^1\ncompiled in [\d.]+ s")

    def start(self, *flags):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [FLOE, "compile", "--watch", *flags]
        self.watcher = subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **pipes)
        self.addCleanup(self.watcher.communicate)
        self.addCleanup(self.watcher.kill)

    def next_report(self):
        report = ""
        while "waiting for a change" not in report:
            report += self.watcher.stdout.readline() or self.fail(report)
        return report

    def skip_to(self, pattern):
        """A change of many files may start several compiles."""
        while not re.search(pattern, self.next_report()):
            pass

    def test_each_way_to_save(self):
        self.watch()
        self.write("main.cf", "std::print(2)")
        self.assertRegex(self.next_report(), "^2\ncompiled")
        for n in (3, 4):
            self.write(".main.cf.new", f"std::print({n})").replace(self.folder / "main.cf")
            self.assertRegex(self.next_report(), f"^{n}\ncompiled")

    def test_an_error_is_shown_and_a_new_folder_is_watched(self):
        self.watch()
        self.write("main.cf", "import net")
        self.assertRegex(self.next_report(), "(?s)cannot find the module `net`.*failed in")
        self.write(".libs/net/module.yml", "name: net\nversion: 1.0.0\nlicense: x\n")
        self.write(".libs/net/model/_init.cf", "std::print(5)")
        (self.folder / ".libs").rename(self.folder / "libs")
        self.assertRegex(self.next_report(), "^5\n")
        self.write("libs/net/model/_init.cf", "std::print(6)")
        self.assertRegex(self.next_report(), "^6\n")

    def test_a_module_elsewhere_that_has_an_error_and_a_link_are_watched(self):
        self.write("ext/net/module.yml", "name: net\nversion: 1.0.0\nlicense: x\n")
        self.write("ext/net/model/_init.cf", "x =")
        self.write("real/main.cf", "import net")
        self.write("inner/project.yml", "name: test\nmodulepath: ../ext\n")
        (self.folder / "inner/main.cf").symlink_to("../real/main.cf")
        self.start("inner")
        self.assertIn("failed in", self.next_report())
        self.write("ext/net/model/_init.cf", "x = 7")
        self.assertIn("compiled in", self.next_report())
        self.write("real/main.cf", "import net\nstd::print(net::x)")
        self.assertRegex(self.next_report(), "^7\n")

    def test_a_source_that_each_compile_writes_alike_starts_only_one_more(self):
        (self.folder / "files").mkdir()
        self.watch("--dump", "files/model.json")
        self.assertRegex(self.next_report(), "^1\n")
        subprocess.run(["sleep", "0.5"], check=True)
        self.write("main.cf", "std::print(2)")
        self.assertRegex(self.next_report(), "^2\n")

    def test_its_own_output_and_an_editors_files_start_nothing(self):
        self.watch("--dump", "model.json")
        self.write(".main.cf.swp", "")
        self.write("main.cf~", "")
        subprocess.run(["sleep", "0.5"], check=True)
        self.write("main.cf", "std::print(2)")
        self.assertRegex(self.next_report(), "^2\n")

    def test_a_module_that_is_removed_and_comes_back_with_the_folder_around_it(self):
        self.write("inner/project.yml", "name: test\nmodulepath: ../far/ext\n")
        self.write("inner/main.cf", "import net")
        self.write("copy/ext/net/module.yml", "name: net\nversion: 1.0.0\nlicense: x\n")
        self.start("inner")
        self.assertIn("failed in", self.next_report())
        for n in range(3):
            self.write("copy/ext/net/model/_init.cf", f"std::print({n})")
            shutil.copytree(self.folder / "copy", self.folder / "far")
            self.skip_to(f"^{n}\n")
            shutil.rmtree(self.folder / "far")
            self.skip_to("cannot find the module")

    def test_the_folder_that_it_runs_in_is_made_again(self):
        self.watch()
        shutil.rmtree(self.folder)
        self.skip_to("failed in")
        self.write("project.yml", "name: test\n")
        self.write("main.cf", "std::print(2)")
        self.skip_to("^2\n")

    def test_a_new_folder_in_one_that_was_renamed(self):
        self.write("a/b/old.txt", "")
        self.watch()
        (self.folder / "a").rename(self.folder / "c")
        self.next_report()
        self.write("c/b/d/one.txt", "")
        self.next_report()
        self.write("c/b/d/one.txt", "again")
        self.assertRegex(self.next_report(), "^1\n")

    def test_any_file_that_is_saved_during_a_compile_starts_another(self):
        os.mkfifo(self.folder / ".pipe")  # A compile cannot end before its dump is read.
        self.write("main.cf", "std::print(1)")
        self.start("--dump", ".pipe")
        for n in range(3):
            self.assertEqual(self.watcher.stdout.readline(), "1\n")
            self.write("inventory.json", str(n))
            (self.folder / ".pipe").read_bytes()
            self.assertRegex(self.next_report(), "^compiled")
        self.assertEqual(self.watcher.stdout.readline(), "1\n")


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""A file that floe writes again keeps all but its content. Each test runs for two kinds of file."""

import os
import resource
import signal
import struct
import unittest

from harness import FloeTest

OLD = "".join(f"host{n}=aaaaaaaaaaaaaaaaaaaa\n" for n in range(100))
ACL_NAME = "system.posix_acl_access"


def acl_that_lets_read(user):
    """As <linux/posix_acl_xattr.h> has it: the owner, that user, the group, the mask, the rest."""
    entries = [(1, 6, -1), (2, 4, user), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class Dump(FloeTest):
    name = "out/dump.json"
    model = f'x = "{"fresh" * 1000}"'
    flags = ("--dump", name)

    def setUp(self):
        super().setUp()
        self.file = self.write(self.name, OLD)

    def replace(self, **options):
        self.compile(self.model, *self.flags, **options)
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])
        self.assertIn("fresh", self.file.read_text())

    def require(self, change, *arguments):
        try:
            change(*arguments)
        except OSError as error:
            self.skipTest(str(error))

    def test_its_owner_group_and_mode_stay(self):
        self.require(os.chown, self.file, 1234, 4321)
        self.file.chmod(0o640)
        self.replace()
        status = self.file.stat()
        self.assertEqual((status.st_uid, status.st_gid, status.st_mode), (1234, 4321, 0o100640))

    def test_its_acl_stays(self):
        acl = acl_that_lets_read(os.getuid())
        self.require(os.setxattr, self.file, ACL_NAME, acl)
        self.replace()
        self.assertEqual(os.getxattr(self.file, ACL_NAME), acl)

    def test_it_gains_no_acl_from_its_folder(self):
        acl = acl_that_lets_read(os.getuid())
        self.require(os.setxattr, self.file.parent, "system.posix_acl_default", acl)
        self.replace()
        self.assertNotIn(ACL_NAME, os.listxattr(self.file))

    def test_a_hard_link_stays_one(self):
        (self.folder / "link").hardlink_to(self.file)
        self.replace()
        self.assertTrue(self.file.samefile(self.folder / "link"))

    def test_a_symbolic_link_stays_one_also_if_its_target_is_new(self):
        self.file.unlink()
        self.file.symlink_to(self.folder / "target")
        self.replace()
        self.assertIn("fresh", (self.folder / "target").read_text())

    def test_whoever_holds_an_empty_one_open_reads_it(self):
        with self.file.open("w+") as held:
            self.replace()
            self.assertIn("fresh", held.read())

    def test_its_folder_may_be_read_only(self):
        self.file.parent.chmod(0o555)
        self.addCleanup(self.file.parent.chmod, 0o755)
        self.replace()

    def test_it_stays_whole_if_there_is_no_room(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(OLD) + 5, len(OLD) + 5))

        for _ in ("as a file to replace", "as a file to write into"):
            result = self.compile(self.model, *self.flags, status=1, preexec_fn=limit)
            self.assertIn(self.file.name, result.stderr)
            self.assertEqual(self.file.read_text(), OLD)
            self.assertEqual(list(self.file.parent.iterdir()), [self.file])
            (self.folder / "link").unlink(missing_ok=True)
            (self.folder / "link").hardlink_to(self.file)


class Passwords(Dump):
    name = "data/std/passwordfile.txt"
    model = 'std::generate_password("fresh")'
    flags = ()


if __name__ == "__main__":
    unittest.main()

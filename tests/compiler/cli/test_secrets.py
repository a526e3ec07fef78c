#!/usr/bin/env python3
"""No message shows a secret, and a new file that holds one is private."""

import stat
import unittest

from harness import FloeTest

SECRET = "Tr0ub4dor-3"
LONG = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKjMzEfYyjiWA4R4"
TYPES = """\
typedef short as string matching std::length(self) < 3
entity Db:
    string name = "orders"
    string password = ""
    short token = ""
    string note = ""
    int port = 1
    dict settings = {}
end
entity Bare:
    string note
    int port
end
entity Keyed:
    string api_token
    int port
end
index Keyed(api_token)
implement Db using std::none
implement Bare using std::none
implement Keyed using std::none
"""
# Each fails, and would quote the secret. `pin` has it from the environment, so only its use tells
# that it is one.
FAULTS = {
    "an instance without an index": "Bare(note=pin)",
    "a secret key": "Keyed(api_token=pin)",
    "a lookup": "Keyed[api_token=pin]",
    "a stored password": 'Db(port=std::password("db"))',
    "inside a longer text": 'p = std::password("db")\nDb(port="pg://u:{{p}}@h")',
    "where a text is cut": 'p = std::password("db")\nDb(port="' + "x" * 52 + '{{p}}")',
    "an attribute set twice": 'd = Db(password="other")\nd.password = pin',
    "an attribute read": "d = Db(password=pin)\nDb(port=d.password)",
    "a constraint": "Db(token=pin)",
    "a variable": "my_secret = pin\nint(my_secret)",
    "a variable set twice": 'my_secret = "other"\nmy_secret = pin',
    "a local variable": "for n in [1]:\n token = pin\n int(token)\nend",
    "a loop's item": "for password in [pin]:\n int(password)\nend",
    "a comprehension's item": "x = [int(password) for password in [pin]]",
    "a key": 'd = {"a": {"private-key": [pin]}}\nx = d["b"]',
    "a key of a local dict": 'if true:\n d = {"token": pin}\n int(d["token"])\nend',
    "a key of an attribute": 'd = Db(settings={"Password": pin})\nint(d.settings["Password"])',
    "a plugin's message": "token = pin\nstd::assert(false, token)",
    "a literal": f'Db(password="{SECRET}", port="x")',
    "a literal with another name": f'x = "{SECRET}" Db(password=x, port="x")',
    "a literal before a syntax error": f'Db(password="{SECRET}" port=1)',
    "a literal that is not closed": f'password = "{SECRET}\n',
    "an item of a literal": f'tokens = ["a", "{SECRET}"] + nope',
    "a value in a literal": f'x = {{"secrets": {{"a": "{SECRET}"}}, "b": nope}}',
    "a part of a sum": f'password = "a" + "{SECRET}" + nope',
    "a branch": f'password = nope ? "{SECRET}" : "{SECRET[::-1]}"',
    "a literal on the next line": f'Db(password=\n "{SECRET}", nope=1)',
    "an item before a syntax error": f'tokens = [\n "a",\n "{SECRET}" "b"\n]',
    "a literal that is compared": f'implement Db using nope when password == "{SECRET}"',
    "the default of a setting": f'x = std::get_env("API_TOKEN", "{SECRET}") + nope',
    "a default": f'entity E:\n int token = "{SECRET}"\nend',
    "a long literal": f'private_key = """\n{LONG}\n{LONG[::-1]}\n"""\nint(private_key)',
    "a long literal's bad escape": f'private_key = """\n{LONG}\\x\n"""',
}


class Messages(FloeTest):
    def setUp(self):
        super().setUp()
        self.env["PIN"] = SECRET

    def assert_hidden(self, text):
        for part in (SECRET[:5], SECRET[-5:], LONG[:8], LONG[50:58]):
            self.assertNotIn(part, text)

    def test_no_error_shows_one(self):
        for name, fault in FAULTS.items():
            with self.subTest(name):
                stored = SECRET if "std::password" in fault else "unrelated"
                self.write("data/std/passwordfile.txt", f"db={stored}\n")
                model = f'{TYPES}pin = std::get_env("PIN")\n{fault}\n'
                shown = self.compile(model, "--export-compile-data", status=1).stderr
                self.assertIn("--> main.cf:", shown)
                self.assert_hidden(shown + (self.folder / "compile_data.json").read_text())

    def test_the_same_value_is_shown_where_it_is_no_secret(self):
        self.assertIn(SECRET, self.compile('int(std::get_env("PIN"))', status=1).stderr)

    def test_a_variable_of_the_environment_may_have_a_secret_name(self):
        self.env["DB_PASSWORD"] = SECRET
        for model in ('int(std::get_env("DB_PASSWORD"))', 'std::get_env_int("DB_PASSWORD")'):
            self.assertIn('"<secret>" is not an integer', self.compile(model, status=1).stderr)

    def test_a_number_is_masked(self):
        self.write("main.cf", f"{TYPES}Db(password=918273645)")
        result = self.floe("check", status=1)
        self.assertIn("Db(password=<secret>)", result.stdout + result.stderr)

    def test_the_literals_around_a_secret_are_shown(self):
        for line in [
            'token = std::password("name") + nope["item"]',
            'secrets = {"name": nope}',
            'token = nope == "prod" ? null : null',
            'token = null x = "plain" + nope',
            'x = {"token": nope, "user": "alice"}',
        ]:
            self.assertIn(line, self.compile(line, status=1).stderr)

    def test_the_marks_follow_a_masked_line(self):
        shown = self.compile(f'{TYPES}Db(password="{SECRET}", port="x")', status=1).stderr
        self.assertIn('| Db(password="<secret>", port="x")\n   |' + " " * 30 + "^^^\n", shown)

    def test_check_shows_none_in_any_format(self):
        self.write("main.cf", f'{TYPES}Db(token="{SECRET}", password="{SECRET}\\d")')
        for form in ("text", "json", "github"):
            result = self.floe("check", "--format", form, status=None)
            self.assertIn("main.cf", result.stdout + result.stderr)
            self.assert_hidden(result.stdout + result.stderr)

    def test_what_the_model_prints_stays(self):
        printed = self.compile('token = std::get_env("PIN")\nstd::print(token)').stdout
        self.assertEqual(printed, SECRET + "\n")


class Dumps(FloeTest):
    def mode_of_dump(self, model):
        self.compile(model, "--dump", "dump", umask=0o022)
        return stat.S_IMODE((self.folder / "dump").stat().st_mode)

    def test_a_new_one_with_a_secret_is_private(self):
        for model in [
            TYPES + 'Db(password="a")',
            'x = {"deep": {"token": 7}}',
            TYPES + 'if true:\n secret = "abc"\n Db(note="<{{secret}}>")\nend',
            'x = std::generate_password("db")',
        ]:
            self.assertEqual(self.mode_of_dump(model), 0o600, model)
            (self.folder / "dump").unlink()

    def test_one_without_follows_the_umask_and_an_old_one_keeps_its_mode(self):
        self.env["JOB_TOKEN"] = SECRET
        self.assertEqual(self.mode_of_dump(TYPES + "Db()"), 0o644)
        self.assertEqual(self.mode_of_dump('token = "abcdef"'), 0o644)


if __name__ == "__main__":
    unittest.main()

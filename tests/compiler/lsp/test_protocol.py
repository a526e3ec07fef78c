#!/usr/bin/env python3
"""The life of a connection, malformed messages, and positions."""

import json
import unittest

from client import Client, Json, about, frame
from harness import HOST, ServerTest, ask, messages

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


def request(number: int | str, method: str, **params: Json) -> bytes:
    return frame({"jsonrpc": "2.0", "id": number, "method": method, "params": params})


def error_of(client: Client, method: str, params: Json = None) -> int:
    return client.reply(client.send_request(method, params))["error"]["code"]


class LifeTest(ServerTest):
    def test_requests_are_refused_before_initialize_and_after_shutdown(self) -> None:
        client = self.launch()
        client.show(self.folder / "dropped.cf", "x = = 1")
        self.assertEqual(error_of(client, "workspace/symbol", {"query": ""}), -32002)
        client.initialize([], ["utf-16"])
        self.assertEqual(error_of(client, "initialize", {}), INVALID_REQUEST)
        self.assertEqual(error_of(client, "$/unheardOf"), NO_METHOD)
        client.notify("$/unheardOf", {})
        client.settle()
        self.assertEqual((client.diagnostics, client.shown), ({}, []))
        self.assertIsNone(client.request("shutdown", None))
        self.assertEqual(error_of(client, "workspace/symbol", {"query": ""}), INVALID_REQUEST)
        client.notify("exit", None)
        self.assertEqual(client.exit_status(), 0)

    def test_an_end_without_shutdown_has_status_1(self) -> None:
        told, dropped = self.start(), self.start()
        told.notify("exit", None)
        dropped.hang_up()
        self.assertEqual((told.exit_status(), dropped.exit_status()), (1, 1))

    def test_a_queued_request_is_cancelled_and_no_other(self) -> None:
        client = self.start()
        cancel = frame({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": "7"}})
        ask_all = (request(number, "workspace/symbol", query="") for number in ("7", 7))
        client.send_bytes(b"".join(ask_all) + cancel)
        self.assertEqual(client.reply("7")["error"]["code"], -32800)
        self.assertEqual(client.reply(7)["result"], [])

    def test_queued_edits_are_merged(self) -> None:
        client, main = self.open_project("")
        client.settle()
        changes = [
            {"textDocument": {"uri": main.as_uri(), "version": 100 + n}, "contentChanges": [c]}
            for n, c in enumerate({"text": f"Missing{n}()"} for n in range(10))
        ]
        method = {"jsonrpc": "2.0", "method": "textDocument/didChange"}
        client.send_bytes(b"".join(frame(method | {"params": each}) for each in changes))
        self.assertTrue(client.wait(lambda: messages(client)))
        self.assertIn("Missing9", messages(client)[0])


class MalformedTest(ServerTest):
    def test_each_gets_an_error_and_the_next_message_an_answer(self) -> None:
        client = self.start()
        cases = {
            frame(b"{"): PARSE_ERROR,
            frame(b""): PARSE_ERROR,
            frame(b'"\xff"'): PARSE_ERROR,
            frame(b"[" * 100_000): PARSE_ERROR,
            frame([]): INVALID_REQUEST,
            frame({"jsonrpc": "2.0", "method": 1}): INVALID_REQUEST,
            frame({"jsonrpc": "2.0", "id": [], "method": "shutdown"}): INVALID_REQUEST,
            frame({"method": "exit"}): INVALID_REQUEST,
            b"Content-Type: text\r\n\r\n{}": PARSE_ERROR,
            b"Content-Length: -2\r\n\r\n{}": PARSE_ERROR,
            b"Content-Length: " + b"9" * 30 + b"\r\n\r\n": PARSE_ERROR,
            b"Content-Type: a; charset=latin1\r\n" + frame({}): INVALID_REQUEST,
            b"Content-Length: 2\n\n{}": PARSE_ERROR,
            b"x" * 100_000: PARSE_ERROR,
        }
        for data, code in cases.items():
            with self.subTest(data[:60]):
                client.send_bytes(data)
                self.assertEqual(client.reply(None)["error"]["code"], code)
                self.assertEqual(client.request("workspace/symbol", {"query": ""}), [])

    def test_an_oversized_message_is_refused_before_it_is_sent(self) -> None:
        client = self.start()
        client.send_bytes(b"Content-Length: %d\r\n\r\n" % (65 << 20))
        self.assertIn("64 MiB", client.reply(None)["error"]["message"])
        for _ in range(65 * 16):
            client.send_bytes(b" " * (1 << 16))
        self.assertEqual(client.request("workspace/symbol", {"query": ""}), [])

    def test_a_message_may_come_a_byte_at_a_time(self) -> None:
        client = self.start()
        data = b"content-type: a; charset=utf8\r\n" + request("é", "workspace/symbol", query="")
        for byte in data:
            client.send_bytes(bytes([byte]))
        self.assertEqual(client.reply("é")["result"], [])

    def test_wrong_parameters(self) -> None:
        client, main = self.open_project(HOST)
        for params in (None, [], about(main), about(main, position={"line": -1, "character": 0})):
            self.assertEqual(error_of(client, "textDocument/hover", params), INVALID_PARAMS)
        far = {"line": 2**40, "character": 2**40}
        self.assertIsNone(client.request("textDocument/hover", about(main, position=far)))
        document = {"uri": main.as_uri(), "version": 9}
        changes = [{"text": "x = = 1"}, {"text": 1}]
        client.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": changes}
        )
        client.settle()
        self.assertEqual(messages(client), [])
        self.assertIn("`text` must be a string", client.shown[0])


class PositionsTest(ServerTest):
    def test_each_encoding_with_each_line_end_and_a_byte_order_mark(self) -> None:
        for encoding in ("utf-8", "utf-16", "utf-32"):
            for mark, end in (("", "\n"), ("\ufeff", "\r\n")):
                with self.subTest(encoding=encoding, end=end):
                    first = f'{mark}a = "é𝄞" '
                    second = f'{first}b = 2{end}std::print([r"🚀é", '
                    client, main = self.open_project(f"{second}a]){end}", encoding=encoding)
                    client.show(main, f"{second}b]){end}")
                    (found,) = ask(client, "definition", main, second)
                    expected = {
                        "start": client.position(first),
                        "end": client.position(first + "b"),
                    }
                    self.assertEqual(found["range"], expected)

    def test_a_lone_carriage_return_ends_a_line(self) -> None:
        client, main = self.open_project("a = 1\rb = a\r")
        at = about(main, position={"line": 1, "character": 4})
        (found,) = client.request("textDocument/definition", at)
        self.assertEqual(found["range"]["start"], {"line": 0, "character": 0})

    def test_half_a_surrogate_pair_keeps_its_width(self) -> None:
        client, main = self.open_project("")
        before = 'a = [r"\ud83d", r"\ude80🚀", r"\\ud83d"] '
        change = {"contentChanges": [{"text": before + "Missing()"}]}
        params = {"textDocument": {"uri": main.as_uri(), "version": 9}, **change}
        message = {"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}
        client.send_bytes(frame(json.dumps(message).encode()))
        client.settle()
        (found,) = client.diagnostics[main]
        self.assertEqual(found["range"]["start"], {"line": 0, "character": len(before) + 1})

    def test_semantic_tokens(self) -> None:
        text = HOST + 'web = Host(name="""é\n𝄞""")  # One.\nstd::print(f"𝄞{web.name}", 1)\n'
        client, main = self.open_project(text)
        legend = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data = client.request("textDocument/semanticTokens/full", about(main))["data"]
        line = column = 0
        found = []
        for lines, columns, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
            line, column = line + lines, columns + (0 if lines else column)
            places = ({"line": line, "character": column + more} for more in (0, length))
            begin, end = (client.offset(text, place) for place in places)
            found.append(f"{text[begin:end]}={legend[kind]}")
        self.assertEqual(
            " ".join(found),
            "entity=keyword Host=class string=type name=property end=keyword implement=keyword "
            "Host=class using=keyword std=namespace none=method web=variable Host=class "
            'name=property """é=string 𝄞"""=string # One.=comment std=namespace print=function '
            'f"𝄞{=string web=variable .=string name=property }"=string 1=number',
        )


class CapabilitiesTest(ServerTest):
    def test_a_client_with_none_gets_the_plain_forms(self) -> None:
        client, main = self.open_project(HOST, capabilities={})
        self.assertEqual(ask(client, "hover", main, "entity ")["contents"]["kind"], "plaintext")
        symbols = client.request("textDocument/documentSymbol", about(main))
        self.assertEqual([each["location"]["uri"] for each in symbols], [main.as_uri()] * 2)

    def test_a_rename_names_the_version_that_it_is_for(self) -> None:
        capabilities = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
        client, main = self.open_project(HOST, capabilities=capabilities)
        (change,) = ask(client, "rename", main, "entity ", newName="Server")["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": main.as_uri(), "version": 2})

    def test_an_entity_spans_its_block(self) -> None:
        body = "implementation a for Host:\n    if true:\n    end\nend\nx = 1\n"
        client, main = self.open_project(HOST + body)
        symbols = client.request("textDocument/documentSymbol", about(main))
        lines = [(each["range"]["start"]["line"], each["range"]["end"]["line"]) for each in symbols]
        self.assertEqual(lines, [(0, 2), (4, 7), (8, 8)])

    def test_a_docstring_stays_text(self) -> None:
        client, main = self.open_project('entity A:\n"""```\n![x](y)"""\nend\n')
        text = ask(client, "hover", main, "entity ")["contents"]["value"]
        self.assertTrue(text.endswith("````text\n```\n![x](y)\n````"), text)


if __name__ == "__main__":
    unittest.main()

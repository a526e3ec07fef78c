"""Both compilers send the same requests to an orchestrator, here a recording one on loopback."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from conftest import ENVIRONMENT, run

MODEL = """
base = probe::Item(name="base", content=std::create_environment_reference("SECRET"))
for n in std::sequence(3):
    item = probe::Item(name=f"item{n}", requires=base)
    std::ResourceSet(name=f"set{n}", resources=item)
end
std::ResourceSet(name="empty")
probe::Item(name="known", content=std::getfact(base, "known"))
probe::Item(name="undefined", content=std::getfact(base, "missing"))
probe::Item(name=probe::unknown())
"""


def in_order(value):
    """Sorts every list: resources, their dependencies and files come in no order."""
    if isinstance(value, list):
        return sorted(map(in_order, value), key=lambda item: json.dumps(item, sort_keys=True))
    return {k: in_order(v) for k, v in value.items()} if isinstance(value, dict) else value


class Orchestrator(BaseHTTPRequestHandler):
    def answer(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        body = json.loads(content or "{}")
        token = self.headers.get("Authorization")
        self.server.requests.append([f"{self.command} {self.path}", {"token": token, **body}])

        status, reply = 200, {"data": 7}
        if self.path == "/api/v1/file":
            reply = {"files": body["files"]}
        elif self.path == "/api/v1/parameter":
            fact = {"resource_id": "probe::Item[probe,name=base]", "name": "known", "value": "yes"}
            reply = {"parameters": [fact]}
        elif self.path.startswith("/api/v1/parameter/"):
            status, reply = 404, {"message": "no such fact"}
        elif "settings" in self.path:
            reply = {"data": None}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Orchestrator) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["-d", "--full", "--token", "t", "--metadata", "why"], "POST /api/v1/version/7"),
        (
            ["--partial", "--delete-resource-set", "old", "--soft-delete"],
            "PUT /api/v2/version/partial",
        ),
    ],
    ids=["full", "partial"],
)
def test_requests_are_equal(make_project, server, flags, expected):
    project = make_project(MODEL)
    address = ["--server_address", "127.0.0.1", "--server_port", server.server_port]
    recorded = {}
    for program in ("inmanta", "floe"):
        server.requests = recorded[program] = []
        run(program, "export", "-e", ENVIRONMENT, *address, *flags, cwd=project)
    assert in_order(recorded["floe"]) == in_order(recorded["inmanta"])

    requests = dict(recorded["floe"])
    assert expected in requests
    assert sum(name.startswith("PUT /api/v1/file/") for name in requests) > 6
    (version,) = (body for body in requests.values() if "resources" in body)
    assert len(version["resources"]) == 6
    assert version["resource_sets"]["probe::Item[probe,name=item1]"] == "set1"
    assert version["resource_state"]["probe::Item[probe,name=undefined]"] == "undefined"
    assert [unknown["parameter"] for unknown in version["unknowns"]] == ["missing"]


def test_compile_asks_the_server_for_facts(make_project, server):
    server.requests = []
    project = make_project('std::print(std::getfact(probe::Item(name="base"), "known"))')
    address = ["--server_address", "127.0.0.1", "--server_port", server.server_port]
    assert run("floe", "compile", "-e", ENVIRONMENT, *address, cwd=project).stdout == "yes\n"

"""PostgreSQL and an Inmanta server, on loopback and in one folder."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ENVIRONMENT = "00000000-0000-4000-8000-000000000001"
CONFIGURATION = """\
[config]
state-dir={folder}/state
log-dir={folder}/log
[database]
host=127.0.0.1
port={database}
[server]
bind-address=127.0.0.1
bind-port={port}
server_address=127.0.0.1
internal_server_address=127.0.0.1
enabled_extensions=trigger
[compiler_rest_transport]
host=127.0.0.1
port={port}
[agent_rest_transport]
host=127.0.0.1
port={port}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def database(folder):
    """Gives its port. PostgreSQL refuses to run as root."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    data, port = folder / "database", free_port()
    user = "postgres" if os.geteuid() == 0 else None
    data.mkdir()
    if user:
        folder.chmod(0o755)
        shutil.chown(data, user)

    def run(program, *arguments):
        subprocess.run(
            [programs / program, *arguments],
            user=user,
            cwd=data,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    run("initdb", "-D", data, "-A", "trust", "-U", "postgres", "-E", "UTF8", "-N")
    run("pg_ctl", "-w", "-D", data, "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
    try:
        run("createdb", "-h", "127.0.0.1", "-p", str(port), "-U", "postgres", "inmanta")
        yield port
    finally:
        run("pg_ctl", "-D", data, "-m", "fast", "stop")


@contextlib.contextmanager
def orchestrator(folder, database_port, variables):
    """Gives a function that calls its API."""
    port, opener = free_port(), urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for name in ("state", "log", "conf.d"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "server.cfg").write_text(
        CONFIGURATION.format(folder=folder, database=database_port, port=port)
    )

    def call(verb, path, **body):
        headers = {"X-Inmanta-tid": ENVIRONMENT, "Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/api/{path}", data, headers, method=verb
        )
        return json.loads(opener.open(request).read() or "{}")

    command = [
        Path(sys.executable).with_name("inmanta"),
        "-c",
        "server.cfg",
        "--config-dir",
        "conf.d",
        "server",
    ]
    variables = variables | {"PYTHONPATH": str(Path(__file__).with_name("extension").resolve())}
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | variables, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError):
                    call("GET", "v2/project")
                    break
                time.sleep(0.5)
            yield call
        finally:
            server.terminate()

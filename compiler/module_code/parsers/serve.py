"""Answers floe's requests to parse a file, until its standard input ends.

A request is a line `FUNCTION SIZE [ARGUMENT]`, then that many bytes. The answer is a line of JSON,
which is `null` if the function cannot tell. `define` has no answer: its bytes are another file of
this folder. The arguments of the process are the folders that hold Jinja and MarkupSafe.
"""

import gc
import json
import sys
from collections.abc import Callable


def serve() -> None:
    sys.path += sys.argv[1:]
    if sys.argv[1:]:
        # Jinja's `__init__.py` imports much that its parser does not need.
        jinja = sys.modules["jinja2"] = type(sys)("jinja2")
        jinja.__path__ = [f"{sys.argv[1]}/jinja2"]
    gc.set_threshold(100_000)  # The imports leave no garbage to collect.
    functions: dict[str, Callable[..., object]] = {}
    while line := sys.stdin.buffer.readline():
        name, size, *arguments = line.decode().split()
        content = sys.stdin.buffer.read(int(size))
        try:
            if name == "define":
                namespace: dict[str, Callable[..., object]] = {}
                exec(content, namespace)
                functions.update(namespace)
                continue
            answer = json.dumps(functions[name](content, *arguments))
        except (ImportError, KeyError, MemoryError, RecursionError, UnicodeError):
            answer = "null"
        if name != "define":
            print(answer, flush=True)


if __name__ == "__main__":
    serve()

"""Runs clang-tidy on the given files, skipping those that passed before in the same state.

That state is the file, the project's headers that it includes, the flags, the checks and the
version of clang-tidy. tools/lint.sh calls this from the top level.
"""

import functools
import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "floe")
PASSED = CACHE / "tidy-passed"
INCLUDE = re.compile(rb'^#\s*include "([^"]+)"', re.MULTILINE)


@functools.cache
def configuration() -> bytes:
    version = subprocess.check_output(["clang-tidy", "--version"])
    return version + Path(".clang-tidy").read_bytes() + Path("compile_flags.txt").read_bytes()


def state(source: Path) -> str:
    digest = hashlib.sha256(configuration())
    files = [source]
    for file in files:  # The list grows as includes are found.
        text = file.read_bytes()
        digest.update(bytes(file) + b"\0" + text)
        for name in INCLUDE.findall(text):
            if (path := Path(name.decode())).is_file() and path not in files:
                files.append(path)
    return digest.hexdigest()


def passes(source: Path) -> bool:
    mark = PASSED / state(source)
    if mark.exists():
        return True
    # Only the extension needs the headers of Python and pybind11, which come with the linters.
    extra = [f"--extra-arg=-isystem{path}" for path in CACHE.glob("lint-headers/include/python3*")]
    extra.append(f"--extra-arg=-idirafter{sys.prefix}/include")
    done = subprocess.run(["clang-tidy", "--quiet", *extra, source], capture_output=True, text=True)
    if done.returncode == 0:
        mark.touch()
    else:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, map(Path, sys.argv[1:])))) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Each folder of C++ has a row in docs/architecture.md, and includes only the folders above it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def folders_on_page():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return [name for row in rows for name in re.findall(r"`(?:compiler/)?(\w+)/`", row)]


def folder_of(path):
    return path.parts[1 if path.parts[0] in ("compiler", "python") else 0]


def faults():
    order = folders_on_page()
    for top in ("scheduler", "model", "compiler", "python"):
        for path in sorted([*ROOT.glob(f"{top}/**/*.cc"), *ROOT.glob(f"{top}/**/*.h")]):
            name = path.relative_to(ROOT)
            if folder_of(name) not in order:
                yield f"{name}: its folder has no row"
                continue
            allowed = order[: order.index(folder_of(name)) + 1]
            for used in re.findall(
                r'#include "((?:scheduler|model|compiler|python)/.*)"', path.read_text()
            ):
                if folder_of(Path(used)) not in allowed:
                    yield f"{name}: {used} is in a later folder"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)

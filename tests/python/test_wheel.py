"""What the installed wheel carries."""

import re
import sys
from importlib.metadata import distribution
from pathlib import Path

WHEEL = distribution("floe-inmanta")
CODE_BLOCK = re.compile(r"^```.*?^```", re.M | re.S)


def test_an_index_takes_its_tag():
    assert re.search(r"^Tag: cp3\d+-cp3\d+-manylinux_2_\d+_", WHEEL.read_text("WHEEL"), re.M)


def test_each_library_has_a_name_of_its_own_and_a_licence():
    names = [file.name for file in WHEEL.files if file.parts[0] == "floe_inmanta.libs"]
    assert any("unistring" in name for name in names)
    licences = {"absl": "abseil", "md": "libmd", "unistring": "libunistring", "yaml": "yaml-cpp"}
    for name in names:
        library = re.fullmatch(r"lib([a-z0-9]+).*-[0-9a-f]{8}\.so.*", name)[1]
        assert WHEEL.read_text(
            f"licenses/third_party/licenses/{licences.get(library, library)}.txt"
        )
    assert "LGPL" in WHEEL.read_text("licenses/NOTICE")


def test_the_links_of_its_manual_work():
    assert "](" not in WHEEL.metadata["Description"]
    manual = Path(sys.prefix, "share/doc/floe-inmanta")
    pages = {page.name: CODE_BLOCK.sub("", page.read_text()) for page in manual.glob("*.md")}
    assert "switching.md" in pages
    for name, text in pages.items():
        for target, anchor in re.findall(r"[^\[]\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            assert (manual / (target or name)).is_file(), (name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", pages[target or name], re.M)
                anchors = [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
                assert anchor in anchors, (name, target, anchor)

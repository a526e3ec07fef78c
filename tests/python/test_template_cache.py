"""Kept code of a template is what Jinja would compile, and its files can be lost or damaged."""

import inspect
import itertools

import jinja2
import pytest
from jinja2.compiler import CodeGenerator

from floe_inmanta import template_cache
from floe_inmanta.disk_cache import DiskCache


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    """Gives a function that starts as a new process would, and the sources that were compiled."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(template_cache, "DISK", DiskCache("templates"))
    original = inspect.unwrap(jinja2.Environment.compile)
    sources = []

    def counted(environment, source, *arguments):
        sources.append(source)
        return original(environment, source, *arguments)

    def start():
        template_cache.DISK.save()
        monkeypatch.setattr(jinja2.Environment, "compile", template_cache.cached(counted))

    start()
    return start, sources


def render(source, filters=(), **settings):
    environment = jinja2.Environment(**settings)
    environment.filters.update(filters)
    return environment.from_string(source).render(x="eth")


def test_a_template_is_compiled_once_for_all_processes(compiles, tmp_path):
    start, sources = compiles
    for _ in range(2):
        assert [render("{{ x | upper }} é"), render("{{ x | upper }} é")] == ["ETH é"] * 2
        start()
    assert len(sources) == 1
    for folder in ("floe", "floe/templates"):
        assert (tmp_path / folder).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("harm", ["cut", "changed", "deleted", "shared"])
def test_a_harmed_cache_is_not_used(compiles, tmp_path, harm):
    start, sources = compiles
    render("{{ x }} one")
    start()
    (file,) = (tmp_path / "floe/templates").iterdir()
    {
        "cut": lambda: file.write_bytes(file.read_bytes()[:-5]),
        "changed": lambda: file.write_bytes(file.read_bytes().replace(b" one", b" two")),
        "deleted": lambda: (file.unlink(), file.parent.rmdir()),
        "shared": lambda: file.parent.chmod(0o777),
    }[harm]()
    assert render("{{ x }} one") == "eth one"
    assert len(sources) == 2


@pytest.mark.parametrize(
    ("owner", "name", "patch"),
    [
        (jinja2.Environment, "preprocess", lambda *_: "patched"),
        (CodeGenerator, "visit_Name", lambda generator, *_: generator.write("'patched'")),
    ],
)
def test_code_follows_a_patch_of_jinja(compiles, owner, name, patch):
    start, _ = compiles
    for source in ("{{ x }}", "{{ x  }}"):
        with pytest.MonkeyPatch.context() as patches:
            patches.setattr(owner, name, patch)
            assert [render("{{ x }}"), render(source)] == ["patched"] * 2
        start()
        assert render(source) == "eth"


@pytest.mark.usefixtures("compiles")
def test_code_follows_its_filters_and_settings():
    numbers = itertools.count()
    in_context = jinja2.pass_context(lambda context, value: context["x"] * 2)
    assert render("{{ x | f }}", {"f": {"eth": "Ethernet"}.get}) == "Ethernet"
    assert render("{{ x | f }}", {"f": in_context}) == "etheth"
    assert [render("{{ 0 | f }}", {"f": lambda _: next(numbers)}) for _ in "ab"] == ["0", "1"]
    assert [render("{{ 'a' | upper }}", f) for f in ({}, {"upper": len})] == ["A", "1"]
    assert [render("{{ 'f' is filter }}", f) for f in ({}, {"f": len})] == ["False", "True"]
    assert [render("{{ '<' }}", autoescape=escapes) for escapes in (False, True)] == ["<", "&lt;"]
    assert render("{{ {}.a }}") == ""
    with pytest.raises(jinja2.UndefinedError):
        render("{{ {}.a }}", undefined=jinja2.StrictUndefined)

"""Under `pytest --floe`, faults and warnings have the classes that inmanta-core 20.1 gives them."""

import pytest
from inmanta import ast
from inmanta.plugins import PluginDeprecationWarning


def test_typedef_rejects_after_the_compile(project):
    project.compile("import m")
    with pytest.raises(ast.RuntimeException):
        project.types["std::port"].validate(70000)


def test_deprecated_plugin_warns_in_its_class(project):
    with pytest.warns(PluginDeprecationWarning):
        project.compile('std::select([], "name")')


@pytest.mark.parametrize("call", ['m::Box(name="a", size=1)', "m::Box()"])
def test_bad_constructor_is_a_typing_exception(project, call):
    with pytest.raises(ast.TypingException):
        project.compile(f"import m\n{call}")


def test_attribute_exception_has_its_fields(project):
    with pytest.raises(ast.AttributeException) as caught:
        project.compile('import m\nm::Box(name="a", port=70000)')
    assert caught.value.attribute == "port"


def test_not_found_exception_has_its_name(project):
    with pytest.raises(ast.NotFoundException) as caught:
        project.compile("std::print(missing)")
    assert caught.value.name == "missing"

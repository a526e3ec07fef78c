#include "compiler/module_code/module_code.h"

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace floe {
namespace {

namespace fs = std::filesystem;

const std::string kImports = R"(
import functools, typing, numbers, dataclasses
import inmanta.plugins
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Optional, Union
from inmanta.plugins import Context, ModelType, deprecated, plugin
from inmanta.references import Reference
)";

// The module `m`, read with the `python3` on PATH.
class ModuleCodeTest : public testing::Test {
 protected:
  ModuleCodeTest() {
    fs::remove_all(package_);
    project_.modules.push_back({"m", Module::Layout::kV1, package_.parent_path(), package_, true});
  }

  void write(const std::string& name, const std::string& text) {
    fs::create_directories((package_ / name).parent_path());
    std::ofstream(package_ / name, std::ios::binary) << text;
  }
  ModuleCode& reread() { return code_.emplace(*reader_, project_, sources_); }
  void lose_interpreter() { reader_.emplace(PythonEnvironment{"/there/is/no/python", {}}); }

  std::string signature_of(const std::string& code, const std::string& name = "f") {
    write("__init__.py", kImports + code);
    reread().read_plugins("m");
    const auto found = code_->signatures().find("m::" + name);
    return found == code_->signatures().end() ? "none" : spell(found->second);
  }
  bool may_make_any(const std::string& code) {
    write("__init__.py", kImports + code);
    return reread().may_make_plugin("m", "never_written");
  }

  const fs::path package_ = fs::path(testing::TempDir()) / "m/plugins";
  Project project_;
  SourceMap sources_;
  std::optional<CodeReader> reader_{PythonEnvironment{}};
  std::optional<ModuleCode> code_;
};

TEST_F(ModuleCodeTest, ReadsBothStylesOfAnnotation) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("string")", "string"},
      {R"("std::port[]?")", "std::port[]?"},
      {R"("list")", "list"},
      {R"("dict[]")", "dict[]"},
      {R"("expression")", "any"},
      {"None", "null"},
      {"str", "string"},
      {"numbers.Number", "number"},
      {"object | Reference", "any"},
      {"Any", "any"},
      {"int | None", "int?"},
      {"Optional[list[str]]", "string[]?"},
      {"Union[int, str | bool]", "int | string | bool"},
      {"Sequence[int | str]", "(int | string)[]"},
      {"Mapping[str, float]", "dict[float]"},
      {"typing.List", "list"},
      {"str | Reference[str]", "string | reference[string]"},
      {R"(Annotated[Any, ModelType["m::Host"]])", "m::Host"},
      {R"(Annotated[int, "a remark"])", "int"},
      {"Annotated[int, MARK]", "any"},
      {R"(list["string"])", "list"},
      {R"(typing.Literal["a"])", "any"},
      {"bytes", "any"},
  };
  for (const auto& [python, model] : cases) {
    EXPECT_EQ(signature_of("@plugin\ndef f() -> " + python + ": ..."), "() -> " + model) << python;
  }
}

TEST_F(ModuleCodeTest, ReadsEachKindOfParameter) {
  EXPECT_EQ(signature_of("@plugin\ndef f(a: int, c: Context, b: str = 'x', *rest: int, k: bool, "
                         "l: 'int?' = None, **more: 'any'):\n  '''Does it.'''"),
            "(a: int, b: string = 'x', *rest: int, k: bool, l: int? = None, **more: any) -> any");
  const PluginSignature& signature = code_->signatures().at("m::f");
  EXPECT_TRUE(signature.takes_context);
  EXPECT_EQ(signature.docstring, "Does it.");
  EXPECT_EQ(signature.place.file, package_ / "__init__.py");
  EXPECT_EQ(std::pair(signature.place.line, signature.place.column), std::pair(9U, 4U));
}

TEST_F(ModuleCodeTest, KnowsEachFormOfTheDecorator) {
  for (const char* code :
       {"@plugin()\ndef f(): ...", "@plugin('f')\ndef g(): ...",
        "@plugin(function='f', allow_unknown=True)\ndef g(): ...",
        "@inmanta.plugins.plugin\ndef f(): ...",
        "@deprecated(replaced_by='g')\n@plugin\ndef f(): ...",
        "from inmanta import plugins as p\n@p.plugin\ndef f(): ...",
        "from inmanta.plugins import plugin as export\n@export\ndef f(): ...",
        "try:\n  import x\nexcept ImportError:\n  pass\nelse:\n  @plugin\n  def f(): ..."}) {
    EXPECT_EQ(signature_of(code), "() -> any") << code;
    EXPECT_FALSE(may_make_any(code)) << code;
  }
  EXPECT_EQ(signature_of("@plugin('other')\ndef f(): ..."), "none");
  EXPECT_EQ(signature_of("def f(): ..."), "none");
}

TEST_F(ModuleCodeTest, GivesNoSignatureThatMayBeWrong) {
  for (const char* code :
       {"@plugin\n@functools.cache\ndef f(): ...",
        "if x:\n  @plugin\n  def f(): ...\nelse:\n  @plugin\n  def f(a: int): ...",
        "def make(int):\n  @plugin\n  def f(a: int): ..."}) {
    EXPECT_EQ(signature_of(code), "none") << code;
    EXPECT_EQ(code_->read_plugins("m"), std::vector<std::string>{"f"}) << code;
  }
  EXPECT_EQ(signature_of("T = int\nif x:\n  T = str\n@plugin\ndef f(a: T): ..."),
            "(a: any) -> any");
  EXPECT_EQ(signature_of("def list(): ...\n@plugin\ndef f(a: list): ..."), "(a: any) -> any");
}

TEST_F(ModuleCodeTest, FollowsAliasesThroughFiles) {
  write("kinds.py", kImports + R"(
Port = Annotated[Any, ModelType["m::Port"]]
Ctx = Context
Loop = int | list[Loop]
@dataclasses.dataclass(frozen=True)
class Point: ...
class Secret(Reference[str]): ...
)");
  EXPECT_EQ(signature_of(R"(
from .kinds import Ctx, Port
from inmanta_plugins.m import kinds
Ports = list[Port]
NAME = "string"
@plugin
def f(c: Ctx, a: Ports, b: kinds.Point, n: NAME, l: list[NAME]) -> kinds.Secret: ...
@plugin
def g(a: kinds.Loop): ...
)"),
            "(a: m::Port[], b: m::kinds::Point, n: string, l: list) -> reference[string]");
  EXPECT_EQ(spell(code_->signatures().at("m::g")), "(a: int | list) -> any");
}

TEST_F(ModuleCodeTest, AModuleMayMakePluginsAtRunTime) {
  for (const char* code : {"def f(): ...\nplugin(f)", "@plugin(NAME)\ndef f(): ...",
                           "import other\n@other.wrap\ndef f(): ...",
                           "from inmanta_plugins.n import add\ndef f(): ...\nadd(f)",
                           "class P(inmanta.plugins.Plugin): ..."}) {
    EXPECT_TRUE(may_make_any(code)) << code;
  }
  EXPECT_FALSE(may_make_any("@functools.cache\ndef f(x):\n  return x.plugin"));
  write("other.py", "def add(f):\n  from inmanta.plugins import plugin\n  plugin(f)");
  EXPECT_TRUE(may_make_any(""));
}

TEST_F(ModuleCodeTest, ChoosesTheFileThatPythonImports) {
  write("__init__.py", "");
  write("a/data.json", "{}");
  write("a.py", kImports + "@plugin\ndef of_file(): ...");
  EXPECT_EQ(reread().read_plugins("m::a"), std::vector<std::string>{"of_file"});
  write("a/__init__.py", kImports + "@plugin\ndef of_package(): ...");
  EXPECT_EQ(reread().read_plugins("m::a"), std::vector<std::string>{"of_package"});
}

TEST_F(ModuleCodeTest, ReadsFilesAsPeopleSaveThem) {
  for (const char* start : {"\xEF\xBB\xBF# \xC3\xA9\r\n", "# coding: latin-1\n# \xE9\n"}) {
    write("__init__.py", start + kImports + "@plugin\r\ndef f():\r\n\tpass\r\n");
    EXPECT_EQ(reread().read_plugins("m"), std::vector<std::string>{"f"});
  }
}

TEST_F(ModuleCodeTest, ParsesOnlyWhatIsAskedForOrHasChanged) {
  write("a.py", "x = 1");
  EXPECT_EQ(signature_of("@plugin\ndef f(): ..."), "() -> any");
  EXPECT_EQ(reader_->parses(), 1);
  EXPECT_EQ(reread().python_of(project_.modules[0]).size(), 2);
  EXPECT_EQ(reader_->parses(), 2);
  write("a.py", "x = 2");
  reread().python_of(project_.modules[0]);
  EXPECT_EQ(reader_->parses(), 3);
}

TEST_F(ModuleCodeTest, ReadsAnUnsavedBuffer) {
  EXPECT_EQ(signature_of("@plugin\ndef f(): ..."), "() -> any");
  project_.files.set_buffer(package_ / "__init__.py", kImports + "@plugin\ndef g(): ...");
  EXPECT_EQ(reread().read_plugins("m"), std::vector<std::string>{"g"});
}

TEST_F(ModuleCodeTest, GoesOnAfterAFileThatIsTooDeep) {
  EXPECT_EQ(signature_of("x = " + std::string(100000, '-') + "1"), "none");
  EXPECT_EQ(signature_of("@plugin\ndef f(): ..."), "() -> any");
}

TEST_F(ModuleCodeTest, WithoutAnInterpreterAnyNameInTheFileMayBeAPlugin) {
  lose_interpreter();
  EXPECT_EQ(signature_of("@plugin('twice')\ndef f(): ...", "twice"), "none");
  EXPECT_TRUE(code_->may_make_plugin("m", "twice"));
  EXPECT_FALSE(code_->may_make_plugin("m", "thrice"));
  EXPECT_TRUE(may_make_any("for f in all:\n  plugin(f)"));
}

TEST_F(ModuleCodeTest, TellsWhetherAModuleMayMakeUnknowns) {
  const auto may_give_unknown = [&](const std::string& line) {
    signature_of(line + "\n@plugin\ndef f(): ...");
    return code_->signatures().at("m::f").may_give_unknown;
  };
  EXPECT_FALSE(may_give_unknown("from inmanta_plugins.m import a"));
  EXPECT_TRUE(may_give_unknown("from inmanta_plugins.more import a"));
  EXPECT_TRUE(may_give_unknown("from inmanta.execute.util import Unknown"));
}

TEST_F(ModuleCodeTest, FindsWherePythonMayMeanAName) {
  write("__init__.py", R"("""The port of a host."""
@resource("m::Host", agent="port.name")
class Host:
    fields = ("port", "ports")
    def get_port(_, host): return host.port, "the port is closed", "m::port[]", port
)");
  const auto mentions = reader_->find_mentions(*reread().python_of("m"), "port");
  ASSERT_TRUE(mentions);
  std::string found;
  for (const auto& [kind, place, full_name] : *mentions) {
    absl::StrAppend(&found, static_cast<int>(kind), "@", place.line, ":", place.column, " ");
  }
  EXPECT_EQ(found, "1@2:28 1@4:15 3@5:12 2@5:39 0@5:71 ");
  EXPECT_EQ(mentions->back().full_name, "m::port");
}

TEST_F(ModuleCodeTest, KnowsTheResultsOfStd) {
  const Signatures& all = reread().signatures();
  EXPECT_EQ(spell(all.at("std::sequence")), "(i: int, start: int = ...) -> int[]");
  EXPECT_EQ(spell(all.at("std::template")), "(path: string, **kwargs: any) -> string");
  EXPECT_EQ(spell(all.at("std::create_int_reference")), "(value: any) -> reference[int]");
  EXPECT_TRUE(all.at("std::get_env").may_give_unknown);
  EXPECT_FALSE(all.at("std::upper").may_give_unknown);
}

}  // namespace
}  // namespace floe

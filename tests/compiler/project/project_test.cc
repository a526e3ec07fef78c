#include "compiler/project/project.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/project/project_loader.h"
#include "compiler/project/python_code.h"
#include "compiler/project/python_environment.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Examples = std::initializer_list<std::pair<std::string, std::string>>;

class ProjectTest : public testing::Test {
 protected:
  ProjectTest() {
    fs::remove_all(root_);
    write("project.yml", "name: test\nmodulepath: libs\n");
    write("main.cf", "import net");
    request_.path = root_;
  }

  void write(const fs::path& path, const std::string& text = "") const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  void add_v1(const fs::path& folder, const std::string& model = "") const {
    write(folder / "module.yml", "{version: 1, license: x, name: " + folder.stem().string() + "}");
    write(folder / "model/_init.cf", model);
  }

  void add_wheel(const std::string& name) {
    const fs::path package = fs::path("site/inmanta_plugins") / name;
    write(package / "__init__.py", "'''Only a docstring.'''\n");
    write(package / "setup.cfg", "[options]\nversion = 0\n[metadata]\nVersion = 8.7.1\n");
    write(package / "model/_init.cf");
    request_.python_path = {root_ / "site"};
  }

  // The names of the units, or else the errors.
  std::string load() {
    diagnostics_ = {};
    const std::shared_ptr<const Project> loaded =
        loader_.load(request_, 100, sources_, diagnostics_);
    project_ = loaded ? *loaded : Project{};
    std::string names;
    for (const Unit& unit : project_.units) names += (names.empty() ? "" : " ") + unit.name;
    return names + said(Severity::kError);
  }

  [[nodiscard]] std::string said(Severity severity) const {
    std::string text;
    for (const Diagnostic& found : diagnostics_.all()) {
      if (found.severity != severity) continue;
      text += (text.empty() ? "" : "\n") + sources_.location(found.span) + " " + found.message;
    }
    return text;
  }

  [[nodiscard]] const Module& module(std::string_view name) {
    return *std::ranges::find(project_.modules, name, &Module::name);
  }
  const Module& net() { return module("net"); }

  const fs::path root_ = fs::canonical(testing::TempDir()) / "floe-project";
  ProjectRequest request_;
  ProjectLoader loader_;
  SourceMap sources_;
  Diagnostics diagnostics_;
  Project project_;
};

TEST_F(ProjectTest, LoadsWhatIsImportedOnceAndNothingElse) {
  write("main.cf", "import net::ip::v6 as six\nimport std::testing");
  add_v1("libs/net", "import web");
  write("libs/net/model/ip/_init.cf");
  write("libs/net/model/ip/v6.cf");
  write("libs/net/model/unused.cf", "$");
  add_v1("libs/web", "import net");
  EXPECT_EQ(load(), "__config__ std std::testing net net::ip net::ip::v6 web");
  EXPECT_EQ(module("std").layout, Module::Layout::kBuiltIn);
  EXPECT_EQ(net().layout, Module::Layout::kV1);
}

TEST_F(ProjectTest, SearchesTheModulePathInOrder) {
  write("project.yml", "name: test\nmodulepath: [absent, second, libs]\npip: {a: b}\n");
  add_v1("libs/net");
  add_v1("second/net");
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_EQ(net().root, root_ / "second/net");
}

TEST_F(ProjectTest, PrefersInstalledModules) {
  add_v1("libs/net");
  add_wheel("net");
  add_wheel("std");
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_EQ(project_.dialect.std, Dialect::Std::kOther);
  EXPECT_EQ(net().root, root_ / "site/inmanta_plugins/net");
  EXPECT_EQ(said(Severity::kWarning),
            "main.cf:1:8 `libs/net` is ignored, because `net` is also installed as a v2 module");
}

TEST_F(ProjectTest, FindsTheSourceTreeOfAnEditableInstall) {
  write("src/inmanta_plugins/net/__init__.py");
  write("src/setup.cfg", "[metadata]\ndeprecated = True\n");
  write("src/model/_init.cf");
  request_.python_path = {root_ / "src"};
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_EQ(net().root, root_ / "src");
  EXPECT_EQ(said(Severity::kWarning), "main.cf:1:8 the module `net` is deprecated");
}

TEST_F(ProjectTest, TellsWhetherAModuleNeedsPython) {
  add_wheel("net");
  write("site/inmanta_plugins/net/files/script.py", "print(1)");
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_FALSE(net().has_python);
  write("site/inmanta_plugins/net/deep/code.py", "import os");
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_TRUE(net().has_python);

  EXPECT_FALSE(has_python_code("\xEF\xBB\xBF# a\r\nr'''\\''' b'''\n\"c\""));
  EXPECT_TRUE(has_python_code("'a'.join([])"));
  EXPECT_TRUE(has_python_code("'''unclosed"));
}

TEST_F(ProjectTest, CanStopAtTheFirstModuleThatNeedsPython) {
  add_v1("libs/net", "import web");
  add_v1("libs/web");
  request_.stops_at_python = true;
  EXPECT_EQ(load(), "__config__ net web std");
  write("libs/net/plugins/__init__.py", "import os");
  EXPECT_EQ(load().find("web"), std::string::npos);
  EXPECT_TRUE(net().has_python);
}

TEST_F(ProjectTest, OnlyWarnsOfAModuleInAFolderOfAnotherName) {
  add_v1("libs/net");
  write("libs/net/module.yml", "name: web\nversion: 1\nlicense: x\n");
  EXPECT_EQ(load(), "__config__ net std");
  EXPECT_EQ(diagnostics_.all().at(0).message, "the module in `libs/net` calls itself `web`");
}

TEST_F(ProjectTest, ReportsEachBadImport) {
  write("main.cf", "import nett\nimport net::pi\nimport bare\nimport broken\nimport vague");
  add_v1("libs/net");
  write("libs/net/model/ip.cf");
  write("libs/bare/setup.cfg");
  add_v1("libs/broken", "x = $");
  write("libs/vague/module.yml", "name: vague\nversion: 1\n");
  EXPECT_EQ(load(), R"(main.cf:1:8 cannot find the module `nett`
main.cf:2:8 cannot find the submodule `net::pi`
main.cf:3:8 `libs/bare` is not a v1 module: it has no `module.yml`
libs/broken/model/_init.cf:1:5 unexpected character `$`
libs/vague/module.yml:1:1 `libs/vague/module.yml` has no `license`)");
  EXPECT_EQ(diagnostics_.all().at(0).help,
            "did you mean `net`? If not, install it with `pip install inmanta-module-nett`");
  EXPECT_EQ(sources_.location(diagnostics_.last().notes.at(0).span), "main.cf:5:8");
}

TEST_F(ProjectTest, ReadsFilesHoweverAnEditorSavedThem) {
  add_v1("libs/net");
  write("main.cf", "\xEF\xBB\xBF\timport\tnet\r\n# no final newline");
  const std::string policy = "relation_precedence_policy:";
  for (const std::string& text : {
           "\xEF\xBB\xBFname: a\r\nmodulepath: libs\r\n" + policy + "\r\n- A.x before B.y\r\n",
           "name:\ta\nmodulepath:\n\t- libs\t\n\t\n" + policy + "\n\t- A.x\tbefore B.y",
           "base: &base\n  modulepath: libs\n  " + policy + " [A.x before B.y]\nname: a\n<<: *base",
           "a: &a {modulepath: libs}\nb: &b {modulepath: other, " + policy +
               " [A.x before B.y]}\nname: a\n<<: [*a, *b]",
           "name: a\ndescription: |\n  x\n  \ty\nmodulepath: libs\n" + policy + " [A.x before B.y]",
       }) {
    write("project.yml", text);
    ASSERT_EQ(load(), "__config__ net std") << text;
    EXPECT_EQ(project_.policy.at(0).first_entity, "A");
    EXPECT_EQ(project_.policy.at(0).then_relation, "y");
  }
}

TEST_F(ProjectTest, LocatesEachFaultInProjectYml) {
  for (const auto& [text, expected] : Examples{
           {"", "1:1 `project.yml` must hold keys with values, such as `name: example`"},
           {"modulepath: libs", "1:1 `project.yml` has no `name`"},
           {"name: [a]", "1:7 `name` must be a string"},
           {"name: a: b", "1:8 `project.yml` is not valid YAML"},
           {"name: caf\xE9", "1:10 `project.yml` is not UTF-8"},
           {"name: é\nmodulepath: {a: b}", "2:13 `modulepath` must be a list"},
           {"name: a\nmodulepath: [[b]]", "2:14 each item of `modulepath` must be a string"},
           {"name: a\nrelation_precedence_policy:\n- A.x after B.y",
            "3:3 this is not a precedence rule"},
       }) {
    write("project.yml", text);
    EXPECT_EQ(load(), "project.yml:" + expected);
  }
  write("project.yml", "name: " + std::string(200'000, '['));
  load();
  EXPECT_EQ(diagnostics_.all().at(0).label, "it is nested too deeply");
}

TEST_F(ProjectTest, SaysWhatIsMissing) {
  request_.main_file = "other.cf";
  EXPECT_EQ(load(), "<built-in> cannot read `other.cf`: No such file or directory");
  fs::remove(root_ / "project.yml");
  EXPECT_EQ(load(),
            "<built-in> `" + root_.string() + "` is not a project: it has no `project.yml`");
}

TEST_F(ProjectTest, ASingleFileNeedsNoProjectYml) {
  write("alone/model.cf", "x = 1");
  request_.path = root_ / "alone/model.cf";
  EXPECT_EQ(load(), "__config__ std");
  EXPECT_EQ(project_.root, root_ / "alone");
}

TEST_F(ProjectTest, SourcesInMemoryHideTheFiles) {
  add_v1("libs/net");
  request_.sources = {{"__config__", "import web::api"}, {"web", ""}, {"web::api", ""}};
  EXPECT_EQ(load(), "__config__ web web::api std");
  request_.sources = {{"__config__", "import net"}};
  EXPECT_EQ(load(), "main.cf:1:8 cannot find the module `net`");
}

TEST_F(ProjectTest, ParsesAFileAgainOnlyOnceItHasChanged) {
  add_v1("libs/net", "x = 1");
  ASSERT_EQ(load(), "__config__ net std");
  const uint64_t parses = loader_.parses();
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_EQ(loader_.parses(), parses);

  const fs::path model = root_ / "libs/net/model/_init.cf";
  const fs::file_time_type time = fs::last_write_time(model);
  write(model, "x = $");
  fs::last_write_time(model, time);
  EXPECT_EQ(load(), "libs/net/model/_init.cf:1:5 unexpected character `$`");
  EXPECT_EQ(loader_.parses(), parses + 1);
}

TEST_F(ProjectTest, ComesBackToTheSavedFileWithoutAParse) {
  add_v1("libs/net", "x = 1");
  ASSERT_EQ(load(), "__config__ net std");
  const std::shared_ptr<const ParsedFile> saved = project_.units[1].file;
  const fs::path model = root_ / "libs/net/model/_init.cf";

  request_.files.set_buffer(model, "x = 2");
  ASSERT_EQ(load(), "__config__ net std");
  const std::weak_ptr<const ParsedFile> edited = project_.units[1].file;
  EXPECT_EQ(project_.units[1].file->source->text, "x = 2");
  request_.files.drop_buffer(model);
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_EQ(project_.units[1].file, saved);
  EXPECT_TRUE(edited.expired());
}

TEST_F(ProjectTest, AFileThatChangedKeepsNoSyntaxOfAnotherAlive) {
  add_v1("libs/net", "x = 1");
  ASSERT_EQ(load(), "__config__ net std");
  write("main.cf", "import net\ny = 2");
  write("libs/net/model/_init.cf", "x = 2");
  ASSERT_EQ(load(), "__config__ net std");
  const std::weak_ptr<const Arena> syntax = project_.units[1].file->arena;
  write("libs/net/model/_init.cf", "x = 3");
  ASSERT_EQ(load(), "__config__ net std");
  EXPECT_TRUE(syntax.expired());
}

TEST_F(ProjectTest, TakesTheDialectFromWhatInmantaCoreHas) {
  add_wheel("net");
  for (const char* release : {"18.3.0", "19.0.0", "20.1.0"}) {
    write("site/inmanta/__init__.py", std::string("__version__ = '") + release + "'");
    write("site/inmanta/ast/entity.py", "def get_all_parent_entities(): ...");
    ASSERT_EQ(load(), "__config__ net std");
    EXPECT_EQ(project_.dialect.inheritance, Inheritance::kFirstParent);
    write("site/inmanta/ast/entity.py", "def get_all_parent_entities_sorted(): ...");
    ASSERT_EQ(load(), "__config__ net std");
    EXPECT_EQ(project_.dialect.inheritance, Inheritance::kAncestry);
  }
  for (const std::string release : {"17.0.0", "99.0.0"}) {
    write("site/inmanta/__init__.py", "__version__ = '" + release + "'");
    EXPECT_EQ(load(), "__config__ net std");
    const std::string refusal(check_release(std::vector{root_ / "site"}).message());
    EXPECT_NE(refusal.find("but here it is at " + release), std::string::npos);
  }
}

TEST_F(ProjectTest, FindsAPythonEnvironmentInOrder) {
  const auto interpreter = [&] {
    return find_python_environment(root_ / "own/bin/floe").interpreter;
  };
  setenv("VIRTUAL_ENV", (root_ / "venv").c_str(), 1);
  setenv("CONDA_PREFIX", (root_ / "conda").c_str(), 1);
  EXPECT_EQ(interpreter(), "");
  for (const fs::path prefix : {"conda", "venv", "own"}) {
    write(prefix / "bin/python");
    write(prefix / "lib/python3.13/site-packages/README");
    EXPECT_EQ(interpreter(), root_ / prefix / "bin/python");
  }
}

TEST_F(ProjectTest, FollowsWhatExtendsPythonsPath) {
  const fs::path site = "lib/python3.13/site-packages";
  write("env/bin/python3");
  write("env/pyvenv.cfg",
        "home = " + (root_ / "base/bin").string() + "\ninclude-system-site-packages = true\n");
  write("env" / site / "a.pth", "# listed\nimport os\n../../../../listed\r\n/absent\n");
  const std::string top = root_.string();
  write("env" / site / "__editable___b_finder.py",
        "MAPPING: dict[str, str] = {'other': '" + top + "/base/other', 'inmanta_plugins.a': \"" +
            top + "/o'neil/inmanta_plugins/a\", 'inmanta': '" + top + "/core/inmanta'}");
  for (const fs::path& folder : std::vector<fs::path>{"listed", "o'neil", "core", "base" / site}) {
    write(folder / "README");
  }
  EXPECT_EQ(find_python_environment(root_ / "env/bin/floe").python_path,
            (std::vector{root_ / "env" / site, root_ / "listed", root_ / "base" / site,
                         root_ / "o'neil", root_ / "core"}));
}

}  // namespace
}  // namespace floe

#include "compiler/driver/workspace.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string>

#include "compiler/diagnostics/render.h"
#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"
#include "model/dump/dump.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

// Each `$N` is a hole, with a few ways to fill it. The first ones give a valid model.
const std::map<std::string, std::string> kFiles = {
    {"project.yml", "name: test\nmodulepath: libs\n$0"},
    {"main.cf",
     "import net\nimport net::hosts\n$1\nweb = net::Host(name=\"web\")\n$2\nstd::print([f.path for "
     "f in web.files])\n"},
    {"libs/net/module.yml", "name: net\nversion: 1.0.0\nlicense: none\n"},
    {"libs/net/model/_init.cf", R"($3
typedef port as int matching self > $4
entity Host:
    string name
    port port = $5
end
entity File:
    string path
end
entity Spare:
end
Host.files [0:] -- File.host [1]
index Host(name)
implement File using std::none
implement Spare using std::none
limit = $6
)"},
    {"libs/net/model/hosts.cf", R"(import net
$7
implementation files for net::Host:
    $8
    net::File(host=self, path="/a")
end
implement net::Host using files when $9
)"},
};
const std::vector<std::vector<std::string>> kFillings = {
    {"", "# a comment\n",
     "relation_precedence_policy: [net::Host.files before std::Entity.requires]"},
    {"", "\n\n", "import std::testing", "x = 1"},
    {"", "std::print(net::limit)", "net::File(host=web, path=\"/m\")", "web.port = 1",
     "net::absent()", "std::print(web.requires)"},
    {"", "# moved\n\n", R"("""Text.""")"},
    {"0", "1 + 1", "100"},
    {"80", "81"},
    {"3", "4", "limit", "1\nlimit = 2"},
    {"", "\n", "std::print(net::limit)", "net::gone()", "= 1"},
    {"", "self.port = 1", "net::Spare()", "self.files += File(path=\"/i\")",
     "for n in std::sequence(net::limit):\nnet::File(host=self, path=\"{{n}}\")\nend",
     "std::print(nothing)",
     R"(other = net::Host(name="db")
if name == "web" and std::count(other.files) == 1:
net::File(host=self, path="/late")
end)"},
    {"true", "port > 1", "name != \"db\"", "port == 81"},
};

class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() { fs::remove_all(root_); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  // A file is planned again by itself only in a project that is far larger.
  void write_all(const std::vector<size_t>& choices) const {
    for (auto [name, text] : kFiles) {
      for (size_t hole = 0; hole < choices.size(); ++hole) {
        absl::StrReplaceAll({{absl::StrCat("$", hole), kFillings[hole][choices[hole]]}}, &text);
      }
      write(name, name == "main.cf" ? text + "import net::large" : text);
    }
    write("libs/net/model/large.cf", "#" + std::string(1 << 20, '-'));
  }

  // All that a user sees of it.
  [[nodiscard]] std::string compile(Workspace* workspace) const {
    const std::unique_ptr<PluginHost> host = make_std_host({});
    CompilationOptions options;
    options.project.path = root_;
    options.hosts = {host.get()};
    options.workspace = workspace;
    Compilation compilation;
    compilation.run(options);
    std::string seen =
        absl::StrCat(compilation.stats().scheduler.waiter_runs, "\n", compilation.output());
    for (const Diagnostic& diagnostic : compilation.diagnostics().all()) {
      seen += render(diagnostic, compilation.sources(), Colour::kOff);
    }
    if (compilation.model() != nullptr) {
      write_dump(*compilation.model(), [&](std::string_view part) { seen += part; });
    }
    return seen;
  }

  const fs::path root_ = fs::canonical(testing::TempDir()) / "floe-workspace";
  Workspace workspace_;
};

TEST_F(WorkspaceTest, GivesWhatANewCompileGivesAfterAnyEdit) {
  constexpr uint64_t kEdits = 500;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  std::vector<size_t> choices(kFillings.size());
  uint64_t valid = 0;
  for (uint64_t edit = 0; edit < kEdits; ++edit) {
    const size_t hole = random() % choices.size();
    choices[hole] = random() % 2 == 0 ? 0 : random() % kFillings[hole].size();
    write_all(choices);
    const std::string expected = compile(nullptr);
    ASSERT_EQ(compile(&workspace_), expected) << "at edit " << edit;
    valid += expected.find("error") == std::string::npos ? 1 : 0;
  }
  EXPECT_GT(valid, kEdits / 10);
  EXPECT_LT(valid, kEdits * 9 / 10);
  EXPECT_LT(workspace_.plans(), kEdits / 2);
}

TEST_F(WorkspaceTest, PlansAnewOnlyForWhatOtherFilesCanSee) {
  std::vector<size_t> choices(kFillings.size());
  const auto plans_after = [&](size_t hole, size_t filling) {
    const uint64_t before = workspace_.plans();
    choices[hole] = filling;
    write_all(choices);
    EXPECT_EQ(compile(&workspace_), compile(nullptr));
    return workspace_.plans() - before;
  };
  EXPECT_EQ(plans_after(0, 0), 1);
  EXPECT_EQ(plans_after(0, 1), 0);
  EXPECT_EQ(plans_after(3, 1), 0) << "definitions that only move";
  EXPECT_EQ(plans_after(8, 4), 0) << "another body";
  EXPECT_EQ(plans_after(9, 1), 0) << "another condition";
  EXPECT_EQ(plans_after(5, 1), 1) << "another default";
  EXPECT_EQ(plans_after(8, 2), 1) << "a first constructor";
}

TEST_F(WorkspaceTest, SeesFilesComeAndGo) {
  write_all(std::vector<size_t>(kFillings.size()));
  const std::string first = compile(&workspace_);
  write("libs/net/model/hosts/_init.cf", "std::print(\"a folder wins\")");
  EXPECT_EQ(compile(&workspace_), compile(nullptr));
  EXPECT_NE(compile(&workspace_), first);
  fs::remove_all(root_ / "libs/net/model/hosts");
  EXPECT_EQ(compile(&workspace_), first);
  fs::rename(root_ / "libs/net", root_ / "libs/moved");
  EXPECT_NE(compile(&workspace_).find("cannot find the module"), std::string::npos);
}

}  // namespace
}  // namespace floe

// Loading and planning where errors are tolerated, as `floe check` and an editor ask for them.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <iterator>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/render.h"
#include "compiler/driver/compilation.h"
#include "compiler/plan/program.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

const std::map<std::string, std::string> kFiles = {
    {"main.cf", R"(import net
import net::hosts

web = net::Host(name="web", port=net::limit)
for n in std::sequence(2):
    net::File(host=web, path="/{{n}}")
end
db = net::Host(
    name="db",
    files=[File(path="/a"), File(path="/b")],
)
std::print([f.path for f in web.files if f.path != "/0"])
)"},
    {"libs/net/model/_init.cf", R"(typedef port as int matching self > 0
entity Named:
    """It has a name."""
    string name
end
entity Host extends Named:
    port port = 80
    dict tags = {"a": 1}
end
entity File:
    string path
end
Host.files [0:] -- File.host [1]
index Host(name)
index File(host, path)
implement File using std::none
limit = 3
)"},
    {"libs/net/model/hosts.cf", R"(import net

implementation files for net::Host:
    motd = net::File(host=self, path="/motd")
    if port == 80:
        std::print(motd.path)
    elif name == "db":
        std::print(self.files[path="/a"])
    else:
        std::print(net::Host[name="db"])
    end
end
implement net::Host using files when port > 1
)"},
};

struct Analysis {
  std::set<uint32_t> lines;  // Of the errors, and of the variables that the plan does not know.
  std::string text;          // The diagnostics, and each node of the plan with its place.
  size_t sites = 0;
  size_t scopes = 0;
};

void describe(const Node& node, const Compilation& compilation, Analysis& analysis) {
  const Span span = compilation.span(node.site);
  absl::StrAppend(&analysis.text, static_cast<int>(node.op), "@",
                  compilation.sources().location(span), " ");
  if (node.op == Op::kUndefined &&
      !node.as<UndefinedNode>().scope->space->unit.file->is_broken_at(span)) {
    analysis.lines.insert(compilation.sources().position(span.begin).line);
  }
  for (const Node* operand : node.operands) describe(*operand, compilation, analysis);
}

class FrontEndTest : public testing::Test {
 protected:
  FrontEndTest() {
    fs::remove_all(root_);
    write("project.yml", "name: test\nmodulepath: libs\n");
    write("libs/net/module.yml", "name: net\nversion: 1.0.0\nlicense: none\n");
    for (const auto& [name, text] : kFiles) {
      write(name, text);
      type(name, text);
    }
    request_.path = root_;
    request_.tolerates_errors = true;
    request_.disk_is_unchanged = true;
  }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }
  void type(const std::string& name, const std::string& text) {
    request_.files.set_buffer(root_ / name, text);
  }

  Analysis analyse(Workspace* workspace = nullptr) const {
    const std::unique_ptr<PluginHost> host = make_std_host({});
    CompilationOptions options;
    options.project = request_;
    options.hosts = {host.get()};
    options.stops_after_plan = true;
    options.runs_python = true;
    options.workspace = workspace;
    Compilation compilation;
    compilation.run(options);
    Analysis analysis;
    for (const Diagnostic& found : compilation.diagnostics().all()) {
      analysis.text += render(found, compilation.sources(), Colour::kOff);
      if (found.severity == Severity::kError) {
        analysis.lines.insert(
            found.span.is_located() ? compilation.sources().position(found.span.begin).line : 0);
      }
    }
    for (const Body& body : compilation.program().bodies) {
      describe(*body.root, compilation, analysis);
    }
    analysis.sites = compilation.program().spans.size();
    analysis.scopes = compilation.program().scopes.size();
    return analysis;
  }

  std::string lines_in(const std::string& main) {
    type("main.cf", main);
    return absl::StrJoin(analyse().lines, " ");
  }

  const fs::path root_ = fs::canonical(testing::TempDir()) / "floe-front-end";
  ProjectRequest request_;
  Workspace workspace_;
};

using Examples = std::initializer_list<std::pair<const char*, const char*>>;

TEST_F(FrontEndTest, AnErrorHidesNoOther) {
  for (const auto& [text, lines] : Examples{
           {"y = ;\nNope()\nz = nope", "1 2 3"},
           {"entity A:\n  nope q\nend\nNope()\nA(r=1)", "2 4 5"},
           {"import nope\nNope()\nstd::nope()", "1 2 3"},
           {"Nope(a=\n  std::nope())", "1 2"},
           {"entity A:\nend\nA(\n  a=1,\n  b=2,\n)", "4 5"},
           {"entity A extends A:\nend\nindex Nope(a)", "1 3"},
           {"if 1 = 2:\n  Nope()\nend", "1 2"},
       }) {
    EXPECT_EQ(lines_in(text), lines) << text;
  }
}

TEST_F(FrontEndTest, AnErrorCausesNoOther) {
  for (const auto& [text, lines] : Examples{
           {"x = ;\ny = x", "1"},
           {"x: 1\ny = x", "1"},
           {"x = Nope(a=1 b=nope)\ny = x", "1"},
           {"import nope\nnope::A(b=B())\nx = nope::f(nope::v)", "1"},
           {"import net::nope as n\nentity A extends n::B:\nend\nA(z=1)\nindex A(z)", "1"},
           {"import net.hosts\nx = net::hosts::v", "1"},
           {"entity A:\n  nope q\nend\nA(q=1)\nindex A(q)", "2"},
           {"entity A:\n  q\nend\nA(q=1)", "3"},
           {"entity A:\n  int Q\nend\nA(q=1)", "2"},
           {"entity a:\nend\nA()", "1"},
           {"entiy A:\n  int q\nend\nA(q=1)\nimplement A using std::none", "1"},
           {"entity A:\nend\nA.b [0:] -- Nope.a [1]\nA(b=[Nope2()])", "3"},
           {"entity A:\nend\nAa.b [0:] -- A.a [1]\nA(b=[], a=1)", "3"},
           {"entity A:\nend\nA.b [0:] - A.a [1]\nA(b=[], a=1)", "3"},
           {"entity A:\n  int k\nend\nindex A(k)\nA(kk=1)", "5"},
           {"implementation i for Nope:\n  x = self.a + b\nend", "1"},
           {"implement Nope using std::none when a", "1"},
           {"typedef t as t matching self > 0\nentity A:\n  t a = 1\nend\nA()", "1"},
           {"entity A extends B:\nend\nentity B extends A:\n  int b\nend\nA(b=1)\nB()", "1"},
           {"implementation i for std::Entity:\n  if true:\n  x = self\nend\ny = 1", "5"},
       }) {
    EXPECT_EQ(lines_in(text), lines) << text;
  }
}

TEST_F(FrontEndTest, GivesAProgramForAnyProject) {
  type("libs/net/model/_init.cf", "\xFF");
  EXPECT_EQ(absl::StrJoin(analyse().lines, " "), "1");
  type("project.yml", "modulepath: [");
  EXPECT_EQ(lines_in("\n\nimport elsewhere\nNope()"), "1 4");
  request_.path = root_ / "nowhere";
  EXPECT_EQ(absl::StrJoin(analyse().lines, " "), "0");
}

TEST_F(FrontEndTest, ReadsAFileThatIsOnlyABuffer) {
  EXPECT_EQ(lines_in("import net::fresh\nnet::fresh::A()"), "1");
  type("libs/net/model/fresh.cf", "entity A:\nend");
  EXPECT_EQ(lines_in("import net::fresh\nnet::fresh::A()"), "");
}

TEST_F(FrontEndTest, FindsPythonThatIsOnlyABuffer) {
  write("libs/net/plugins/__init__.py", "");
  bool has_python = false;
  request_.on_module = [&](const Module& module) { has_python |= module.has_python; };
  analyse();
  EXPECT_FALSE(has_python);
  type("libs/net/plugins/fresh.py", "import os");
  analyse();
  EXPECT_TRUE(has_python);
}

TEST_F(FrontEndTest, ParsesAnUnchangedBufferOnceWhateverItsLineEnds) {
  type("main.cf", "\xEF\xBB\xBFx = 1\r\ny = 2\r\n");
  request_.disk_is_unchanged = false;
  analyse(&workspace_);
  const uint64_t parses = workspace_.parses();
  analyse(&workspace_);
  EXPECT_EQ(workspace_.parses(), parses);
}

TEST_F(FrontEndTest, GivesWhatANewWorkspaceGivesWhileTheAuthorTypes) {
  constexpr uint64_t kEdits = 1500;
  const std::vector<std::string> keys = {
      ".", "(", ")",  ",",  "=",   ":",         "\n",         " ",           "x",
      "A", "[", "\"", "::", "end", "\nif a:\n", "\nv = web.", "\nimport b\n"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  std::map<std::string, std::string> texts = kFiles;
  auto file = texts.begin();
  for (uint64_t edit = 0; edit < kEdits; ++edit) {
    if (random() % 8 == 0)
      file = std::next(texts.begin(), static_cast<int>(random() % texts.size()));
    std::string& text = file->second;
    const size_t place = random() % text.size();
    if (const auto action = random() % 4; action == 0) {
      text = kFiles.at(file->first);
    } else if (action == 1) {
      text.erase(place, 1 + random() % 5);
    } else {
      text.insert(place, keys[random() % keys.size()]);
    }
    type(file->first, text);
    request_.disk_is_unchanged = random() % 10 != 0;
    ASSERT_EQ(analyse(&workspace_).text, analyse().text) << "at edit " << edit << ":\n" << text;
  }
  EXPECT_LT(workspace_.plans(), kEdits * 3 / 4);
}

TEST_F(FrontEndTest, TypingAStatementParsesOneFilePlansNoOtherAndTakesNoRoom) {
  const std::string line = R"(other = std::replace(web.name, old="a", new="b"))";
  const auto type_line = [&] {
    Analysis last;
    for (size_t size = 1; size <= line.size(); ++size) {
      type("main.cf", kFiles.at("main.cf") + line.substr(0, size));
      last = analyse(&workspace_);
    }
    return last;
  };
  analyse(&workspace_);
  const uint64_t parses = workspace_.parses();
  const Analysis first = type_line();
  const Analysis second = type_line();
  EXPECT_EQ(workspace_.parses() - parses, 2 * line.size());
  EXPECT_EQ(workspace_.plans(), 1);
  EXPECT_EQ(second.sites, first.sites);
  EXPECT_EQ(second.scopes, first.scopes);
}

TEST_F(FrontEndTest, LooksAtTheDiskUnlessItIsPromisedToBeUnchanged) {
  request_.files = {};
  analyse(&workspace_);
  write("main.cf", "Nope()");
  EXPECT_TRUE(analyse(&workspace_).lines.empty());
  request_.disk_is_unchanged = false;
  EXPECT_FALSE(analyse(&workspace_).lines.empty());
}

TEST_F(FrontEndTest, GoesOnAfterACancellationAtAnyPoint) {
  const std::string expected = analyse().text;
  int cancelled = 0;
  for (bool is_done = false; !is_done;) {
    Workspace workspace;
    std::atomic<int> questions = 0;
    request_.cancellation = Cancellation([&] { return questions++ == cancelled; });
    try {
      analyse(&workspace);
      is_done = true;
    } catch (const Cancelled&) {
      ++cancelled;
    }
    request_.cancellation = {};
    ASSERT_EQ(analyse(&workspace).text, expected) << "after question " << cancelled;
  }
  EXPECT_GE(cancelled, 20);
}

}  // namespace
}  // namespace floe

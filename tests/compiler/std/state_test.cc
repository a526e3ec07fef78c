// The plugins that read or write outside the model, and what a restart does to them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <utility>

#include "tests/compiler/std/compiled.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kPasswords = "data/std/passwordfile.txt";

// The first attempt freezes `early.items` too soon, and so finds `is_wrong` true.
constexpr const char* kNeedsRestart = R"cf(
entity Bag:
end
Bag.items [0:] -- Bag
implement Bag using std::none
early = Bag()
late = Bag()
is_wrong = std::count(early.items) == 0
if std::count(late.items) == 0:
    for bag in [early]:
        bag.items += Bag()
    end
end
)cf";

// Adds `std::note(x)`, which keeps x over all attempts, and acts between two attempts.
class Witness final : public PluginHost {
 public:
  void load(const Project& /*project*/, Plugins& plugins, Diagnostics& /*found*/) override {
    plugins["std::note"].push_back(std::make_unique<Note>(notes));
  }
  void begin_attempt(Attempt& /*attempt*/) override {
    if (attempts++ > 0) {
      between_attempts();
    }
  }

  std::function<void()> between_attempts;
  std::multiset<std::string> notes;
  int attempts = 0;

 private:
  class Note final : public Plugin {
   public:
    explicit Note(std::multiset<std::string>& notes) : notes_(notes) {}
    Value call(PluginCall& call) override {
      notes_.insert(describe(call.positional()[0]));
      return Value::null();
    }

   private:
    std::multiset<std::string>& notes_;
  };
};

class StdState : public testing::Test {
 protected:
  StdState() {
    fs::remove_all(root);
    write("project.yml", "name: test\nmodulepath: libs\n");
  }

  void write(const fs::path& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name, std::ios::binary) << text;
  }

  [[nodiscard]] std::string read(const fs::path& name) const {
    std::ostringstream text;
    text << std::ifstream(root / name).rdbuf();
    return text.str();
  }

  [[nodiscard]] CompilationOptions project(const std::string& main) const {
    write("main.cf", main);
    CompilationOptions options;
    options.project.path = root;
    return options;
  }

  [[nodiscard]] std::string evaluate(const std::string& expression) const {
    return Compiled(project("result = " + expression)).result();
  }

  fs::path root = fs::path(testing::TempDir()) / "std_state";
};

TEST_F(StdState, FilesAreReadAsPythonReadsThem) {
  write("files/a.txt", "one\r\ntwo\r");
  write("files/deep/latin.txt", "\xe9");
  EXPECT_EQ(evaluate("std::source('/a.txt')"), R"('one\ntwo\n')");
  EXPECT_EQ(evaluate("std::list_files('/')"), "['a.txt']");
  EXPECT_EQ(evaluate("std::file('/deep/../a.txt')"),
            "'imp-module-source:file://" + (root / "files/a.txt").string() + "'");
  EXPECT_THAT(evaluate("std::source('/deep/latin.txt')"), HasSubstr("is not UTF-8"));
  EXPECT_THAT(evaluate("std::source('/deep')"), HasSubstr("there is no file"));
  EXPECT_THAT(evaluate("std::file('absent/a.txt')"), HasSubstr("is in no imported module"));
}

TEST_F(StdState, AModuleFindsItsOwnFiles) {
  write("libs/web/module.yml", "name: web\nversion: 1.0.0\nlicense: none\n");
  write("libs/web/model/_init.cf", "own = std::source('./a.txt')\n");
  write("libs/web/files/a.txt", "a");
  EXPECT_EQ(evaluate("web::own + std::source('web/a.txt')\nimport web"), "'aa'");
}

TEST_F(StdState, APasswordIsMadeOnceAndKept) {
  write(kPasswords, " old = se=cret");
  const std::string made = evaluate("std::generate_password('new', 12)");
  ASSERT_THAT(made, testing::MatchesRegex("'[A-Za-z0-9]{12}'"));
  EXPECT_EQ(read(kPasswords), " old = se=cret\nnew=" + made.substr(1, 12) + "\n");
  EXPECT_EQ(evaluate("std::generate_password('new', 10 ** 12)"), made);
  EXPECT_EQ(evaluate("std::password('old')"), "'se=cret'");
  EXPECT_THAT(evaluate("std::password('other')"), HasSubstr("has no password \"other\""));
  EXPECT_THAT(evaluate("std::generate_password('a=b')"), HasSubstr("must not hold `=`"));
}

TEST_F(StdState, OverlappingCompilesKeepEveryPasswordThatTheyGive) {
  std::array<CompilationOptions, 8> options;
  for (size_t i = 0; i < options.size(); ++i) {
    const std::string name = "main" + std::to_string(i) + ".cf";
    write(name, "result = [std::generate_password(id) for id in ['all', '" + name + "']]");
    options[i].project.path = root;
    options[i].project.main_file = name;
  }
  std::array<std::future<std::string>, options.size()> results;
  for (size_t i = 0; i < options.size(); ++i) {
    results[i] = std::async(std::launch::async, [&, i] { return Compiled(options[i]).result(); });
  }
  for (const auto& result : results) result.wait();

  for (size_t i = 0; i < options.size(); ++i) {
    const std::string ids = "['all', 'main" + std::to_string(i) + ".cf']";
    EXPECT_EQ(results[i].get(), evaluate("[std::password(id) for id in " + ids + "]"));
  }
}

TEST_F(StdState, EveryAttemptGetsTheSameAnswersAndOnlyTheLastWrites) {
  write("files/a.txt", "first");
  CompilationOptions options = project(std::string(kNeedsRestart) + R"cf(
std::note([std::source("/a.txt"), std::list_files("/"), std::generate_password("kept")])
std::note(std::timestamp())
if is_wrong:
    std::note(std::length(std::generate_password("dropped")))
end
)cf");
  Witness witness;
  witness.between_attempts = [&] {
    EXPECT_FALSE(fs::exists(root / kPasswords));
    write("files/a.txt", "second");
    write("files/b.txt", "");
  };
  const std::unique_ptr<PluginHost> std_host = make_std_host({});
  options.hosts = {std_host.get(), &witness};
  Compilation compilation;
  compilation.run(options);

  ASSERT_NE(compilation.model(), nullptr);
  ASSERT_EQ(witness.attempts, 2);
  const std::string stored = read(kPasswords);
  ASSERT_THAT(stored, testing::MatchesRegex("kept=[A-Za-z0-9]{20}\n"));
  EXPECT_EQ(witness.notes.count(R"(["first", "a.txt", ")" + stored.substr(5, 20) + "\"]"), 2);
  EXPECT_EQ(witness.notes.count("20"), 1) << "the first attempt takes the wrong branch";
  EXPECT_EQ(std::set(witness.notes.begin(), witness.notes.end()).size(), 3);
  EXPECT_EQ(fs::status(root / kPasswords).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(StdState, TheTimestampIsNow) {
  const std::time_t before = std::time(nullptr);
  const std::time_t stamp = std::stoll(evaluate("std::timestamp()"));
  EXPECT_GE(stamp, before);
  EXPECT_LE(stamp, std::time(nullptr));
}

TEST_F(StdState, TheEnvironmentIsTheGivenOneOrLeftToInmantaCore) {
  write(".inmanta", "[config]\nenvironment=other\n");
  const CompilationOptions options = project("result = std::environment()");
  EXPECT_EQ(Compiled(options, {.environment = "given"}).result(), "'given'");
  EXPECT_EQ(Compiled(options).result(), "needs Python");
  for (const char* id : {"0C111D30-FEAF-4F5B-B2D6-83D589480A4A", "0c111d30feaf4f5bb2d683d589480a4a",
                         "{0c111d30-feaf-4f5b-b2d6-83d589480a4a}",
                         "urn:uuid:0c111d30-feaf-4f5b-b2d6-83d589480a4a"}) {
    EXPECT_EQ(Compiled(options, {.environment = id}).result(),
              "'0c111d30-feaf-4f5b-b2d6-83d589480a4a'");
  }
}

}  // namespace
}  // namespace floe

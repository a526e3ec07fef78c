// Compiles the cases in each *.txt of this folder, and compares what they print and report. A case:
//
//   === its title
//   the text of main.cf
//   --- libs/net/model/_init.cf
//   the text of any other file
//   ---
//   the expected output
//
// tools/update_cases.sh rewrites the expected output.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics/render.h"
#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = "tests/compiler/cases";

struct Case {
  std::string title;
  std::string input;  // As written, up to the expected output.
  std::map<std::string, std::string> files = {{"project.yml", "name: case\nmodulepath: libs\n"}};
  std::string expected;
};

std::vector<Case> read_cases(const fs::path& path) {
  std::vector<Case> cases;
  std::ifstream file(path);
  std::string* section = nullptr;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("=== ")) {
      cases.emplace_back().title = line.substr(4);
      section = &cases.back().files["main.cf"];
    } else if (line == "---") {
      section = &cases.back().expected;
    } else if (line.starts_with("--- ")) {
      section = &(cases.back().files[line.substr(4)] = "");
    } else {
      *section += line + "\n";
    }
    if (section != &cases.back().expected) {
      cases.back().input += line + "\n";
    }
  }
  return cases;
}

// The output ends in an empty line, which sets the cases apart.
std::string compile(const Case& test, std::optional<uint64_t> shuffle_seed) {
  const fs::path home = fs::current_path();
  const fs::path project = fs::path(testing::TempDir()) / "floe-case";
  fs::remove_all(project);
  for (const auto& [name, text] : test.files) {
    fs::create_directories((project / name).parent_path());
    std::ofstream(project / name) << text;
  }
  const auto std_host = make_std_host({});
  CompilationOptions options;
  options.hosts = {std_host.get()};
  options.shuffle_seed = shuffle_seed;
  Compilation compilation;
  fs::current_path(project);
  compilation.run(options);
  fs::current_path(home);

  std::string output = compilation.output();
  for (const Diagnostic& diagnostic : compilation.diagnostics().all()) {
    output += render(diagnostic, compilation.sources(), Colour::kOff);
  }
  return output + "\n";
}

std::set<fs::path> case_files() {
  std::set<fs::path> paths;
  for (const fs::path& path : fs::directory_iterator(kFolder)) {
    if (path.extension() == ".txt") {
      paths.insert(path);
    }
  }
  return paths;
}

bool has_error(const std::string& output) {
  return output.starts_with("error: ") || output.find("\nerror: ") != std::string::npos;
}

TEST(Cases, GiveTheExpectedOutput) {
  const char* checkout = std::getenv("FLOE_UPDATE_CASES_IN");
  ASSERT_FALSE(case_files().empty());
  for (const fs::path& path : case_files()) {
    std::string updated;
    for (const Case& test : read_cases(path)) {
      const std::string output = compile(test, std::nullopt);
      updated += test.input + "---\n" + output;
      if (checkout == nullptr) {
        EXPECT_EQ(output, test.expected) << path << ": " << test.title;
      }
    }
    if (checkout != nullptr) {
      std::ofstream(checkout / path) << updated;
    }
  }
}

TEST(Cases, PassOrFailInAnyOrderOfStatements) {
  for (const fs::path& path : case_files()) {
    for (const Case& test : read_cases(path)) {
      for (const uint64_t seed : {1, 2}) {
        EXPECT_EQ(has_error(compile(test, seed)), has_error(test.expected))
            << path << ": " << test.title << ", seed " << seed;
      }
    }
  }
}

}  // namespace
}  // namespace floe

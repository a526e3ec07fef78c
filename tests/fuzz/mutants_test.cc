// A short seeded run of the fuzzers' checks, which needs no libFuzzer.

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "tests/fuzz/checks.h"
#include "tests/fuzz/mutate.h"

namespace floe::fuzz {
namespace {

// In the format that tests/differential/case.py reads.
std::vector<std::string> read_probes() {
  std::vector<std::string> models;
  for (const std::string topic : {"relations", "strings", "syntax", "types", "values"}) {
    std::ifstream file("tests/differential/probes/" + topic + ".txt");
    const std::string text(std::istreambuf_iterator<char>(file), {});
    std::string prelude;
    for (const auto part : absl::StrSplit(text, "\n\n")) {
      const std::string paragraph = std::string(part) + "\n";
      if (paragraph.starts_with("# prelude")) {
        prelude = paragraph;
      } else {
        models.push_back(prelude + paragraph);
      }
    }
  }
  return models;
}

TEST(Mutants, GiveATreeOrAnError) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the run must repeat.
  int accepted = 0;
  int rejected = 0;
  for (std::string model : read_probes()) {
    for (int round = 0; round < 5; ++round) {
      model[random() % model.size()] = round == 4 ? static_cast<char>(random()) : model[round];
      SCOPED_TRACE(model);
      ++(check_parse(model) == Verdict::kAccepted ? accepted : rejected);
    }
  }
  EXPECT_GT(accepted, 200);
  EXPECT_GT(rejected, 200);
}

TEST(Mutants, GiveAModelOrAnError) {
  uint32_t seed = 0;
  int accepted = 0;
  int rejected = 0;
  for (const std::string& model : read_probes()) {
    const std::string mutant = mutate(model, ++seed);
    SCOPED_TRACE(mutant);
    ++(check_compile(mutant) == Verdict::kAccepted ? accepted : rejected);
  }
  EXPECT_GT(accepted, 50);
  EXPECT_GT(rejected, 50);
}

}  // namespace
}  // namespace floe::fuzz

// The same graphs, written in the Inmanta language and given to the compiler.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <string>

#include "compiler/api/compiler.h"
#include "tests/scheduler/graphs/brute_force.h"
#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/inmanta_text.h"

namespace floe::graphs {
namespace {

// GRAPHS=20000 makes a long run.
uint64_t graph_count() {
  const char* count = std::getenv("GRAPHS");
  return count != nullptr ? std::stoull(count) : 75;
}

compiler::Result compile(const Program& program, const Answer* expected) {
  compiler::Request request;
  request.project = testing::TempDir() + "graph";
  std::filesystem::create_directories(request.project);
  std::ofstream(request.project / "project.yml") << write_project_file(program);
  std::ofstream(request.project / "main.cf") << write_model(program, expected);
  return compiler::compile(request);
}

Answer answer_in(const std::string& output, size_t lists) {
  Answer answer(lists);
  std::istringstream lines(output);
  for (uint32_t list = 0, item = 0; lines >> list >> item;) answer.at(list).insert(item);
  return answer;
}

TEST(CompiledGraphs, GiveAnAnswerOfBruteForce) {
  uint64_t solved = 0;
  uint64_t missed = 0;
  uint64_t unsolvable = 0;
  for (uint64_t seed = 0; seed < graph_count(); ++seed) {
    Choices choices(seed);
    const Program program = random_program(choices, kMaxBruteForceLists);
    if (!can_write_model(program)) continue;
    const std::set<Answer> answers = brute_force(program);
    const compiler::Result result = compile(program, nullptr);
    if (result.model) {
      ++solved;
      EXPECT_TRUE(answers.contains(answer_in(result.output, program.lists.size())))
          << "seed " << seed << '\n'
          << to_string(program) << result.output;
    } else if (answers.empty()) {
      ++unsolvable;
    } else {
      ++missed;
      std::cout << "seed " << seed << " is missed: " << result.diagnostics.back().message << '\n';
    }
  }
  std::cout << solved << " solved, " << missed << " missed, " << unsolvable << " unsolvable\n";
  EXPECT_GT(unsolvable, 0);
  EXPECT_GT(solved, 0);
  EXPECT_LE(missed * 999, solved);
}

TEST(CompiledGraphs, LayeredOnesPassTheirOwnAssertions) {
  for (uint64_t seed = 0; seed < graph_count() / 25; ++seed) {
    Choices choices(seed);
    const auto [program, answer] = layered_program(choices, {100, seed % 2 == 1});
    const compiler::Result result = compile(program, &answer);
    EXPECT_TRUE(result.model) << "seed " << seed << '\n' << result.diagnostics.back().rendered;
  }
}

}  // namespace
}  // namespace floe::graphs

// Long runs over seeded random graphs. The tests run a small sample of the same.
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/inmanta_text.h"

namespace floe::graphs {
namespace {

constexpr const char* kUsage = R"(usage: random_graphs check FIRST_SEED COUNT MAX_LISTS
       random_graphs show SEED MAX_LISTS
       random_graphs layered FIRST_SEED COUNT LISTS REACH BACKWARD_PERCENT
       random_graphs model SEED LISTS REACH BACKWARD_PERCENT

check    runs every check on each graph. It fails on a fault, or if fewer than 99.9% of those
         that brute force can solve are solved.
show     prints one of those graphs.
layered  counts the restarts on graphs that are valid by construction.
model    prints one of those as an Inmanta model. An odd seed gives each list its own relation.
)";

void print(const std::string& text) { std::fputs(text.c_str(), stdout); }

int check_graphs(uint32_t first, uint32_t count, uint32_t max_lists) {
  std::map<Verdict, uint64_t> tally;
  for (uint64_t seed = first; seed < uint64_t{first} + count; ++seed) {
    Choices choices(seed);
    const Program program = random_program(choices, max_lists);
    const Report report = check(program);
    if (report.fault) {
      print(absl::StrCat("seed ", seed, ": ", describe_fault(program)));
      return 1;
    }
    if (report.verdict == Verdict::kMissed) print(absl::StrCat("seed ", seed, ": missed\n"));
    if (report.verdict == Verdict::kOtherError)
      print(absl::StrCat("seed ", seed, ": ended in an error\n"));
    ++tally[report.verdict];
  }
  const uint64_t solved = tally[Verdict::kSolved] + tally[Verdict::kSolvedBySearch];
  const uint64_t solvable = solved + tally[Verdict::kMissed] + tally[Verdict::kOtherError];
  print(absl::StrCat(
      count, " graphs pass: ", tally[Verdict::kUnsolvable], " unsolvable, ",
      tally[Verdict::kTooLarge], " too large for brute force, ", solvable, " solvable\n", solved,
      " solved (", tally[Verdict::kSolvedBySearch], " by search), ", tally[Verdict::kMissed],
      " missed, ", tally[Verdict::kOtherError], " ended in an error under another valid order\n"));
  return solved * 1000 >= solvable * 999 ? 0 : 1;
}

LayeredProgram layered(uint64_t seed, uint32_t lists, uint32_t reach, uint32_t backward_percent) {
  Choices choices(seed);
  return layered_program(choices, {lists, seed % 2 == 1, reach, backward_percent});
}

int count_restarts(uint32_t first, uint32_t count, uint32_t lists, uint32_t reach,
                   uint32_t backward_percent) {
  std::map<uint64_t, uint64_t> by_restarts;
  uint64_t searched = 0;
  uint64_t missed = 0;
  for (uint64_t seed = first; seed < uint64_t{first} + count; ++seed) {
    const Solution solution = solve(layered(seed, lists, reach, backward_percent).program);
    if (solution.failure) {
      ++missed;
    } else if (solution.stats.search_attempts > 0) {
      ++searched;
    } else {
      ++by_restarts[solution.stats.restarts];
    }
  }
  for (const auto& [restarts, graphs] : by_restarts) {
    print(absl::StrCat(restarts, " restarts: ", graphs, "; "));
  }
  print(absl::StrCat("by search: ", searched, "; missed: ", missed, "\n"));
  return 0;
}

int run(std::string_view command, const std::vector<uint32_t>& n) {
  if (command == "check" && n.size() == 3 && n[2] > 0) return check_graphs(n[0], n[1], n[2]);
  if (command == "show" && n.size() == 2 && n[1] > 0) {
    Choices choices(n[0]);
    print(to_string(random_program(choices, n[1])));
    return 0;
  }
  if (command == "layered" && n.size() == 5 && n[3] > 0) {
    return count_restarts(n[0], n[1], n[2], n[3], n[4]);
  }
  if (command == "model" && n.size() == 4 && n[2] > 0) {
    const auto [program, answer] = layered(n[0], n[1], n[2], n[3]);
    print(write_model(program, &answer));
    return 0;
  }
  std::fputs(kUsage, stderr);
  return 2;
}

}  // namespace
}  // namespace floe::graphs

int main(int argc, char** argv) {
  std::string_view command = argc > 1 ? argv[1] : "";
  std::vector<uint32_t> numbers;
  for (int index = 2; index < argc; ++index) {
    if (!absl::SimpleAtoi(argv[index], &numbers.emplace_back())) command = "";
  }
  return floe::graphs::run(command, numbers);
}

// Long runs over seeded random graphs. The tests run a small sample of the same.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/inmanta_text.h"
#include "tests/scheduler/graphs/oracle.h"

namespace floe::graphs {
namespace {

constexpr const char* kUsage = R"(usage: random_graphs check FIRST_SEED COUNT MAX_LISTS
       random_graphs solve FIRST_SEED COUNT MAX_LISTS
       random_graphs show SEED MAX_LISTS
       random_graphs calls FIRST_SEED COUNT
       random_graphs layered FIRST_SEED COUNT LISTS REACH BACKWARD_PERCENT [MAX_RESTARTS]
       random_graphs model SEED LISTS REACH BACKWARD_PERCENT

check    runs every check on each graph. It fails on a fault, or if a graph that brute force can
         solve is missed.
solve    is the same without the slow comparison with the oracle.
show     prints one of those graphs.
calls    compares the scheduler with the oracle on random calls that form no program.
layered  counts the restarts on graphs that are valid by construction. With MAX_RESTARTS, it fails
         if one needs more, or needs the search.
model    prints one of those as an Inmanta model. An odd seed gives each list its own relation.
)";

void print(const std::string& text) { std::fputs(text.c_str(), stdout); }

// False if one is missed, or too many end in an error.
bool print_tally(Discipline discipline, std::map<Verdict, uint64_t>& tally) {
  const uint64_t solved = tally[Verdict::kSolved] + tally[Verdict::kSolvedBySearch];
  const uint64_t solvable = solved + tally[Verdict::kMissed] + tally[Verdict::kOtherError];
  print(absl::StrCat(name_of(discipline), ": ", tally[Verdict::kNotJudged], " not judged, ",
                     tally[Verdict::kUnsolvable] + tally[Verdict::kRefuted], " unsolvable (",
                     tally[Verdict::kRefuted], " proved), ", solvable, " solvable; ", solved,
                     " solved (", tally[Verdict::kSolvedBySearch], " by search), ",
                     tally[Verdict::kMissed], " missed, ", tally[Verdict::kOtherError],
                     " ended in an error under another valid order\n"));
  return tally[Verdict::kMissed] == 0 && solved * 1000 >= solvable * 999;
}

int check_graphs(uint32_t first, uint32_t count, uint32_t max_lists, bool asks_oracle) {
  std::vector<uint64_t> refusals;  // Their attempts.
  std::map<Discipline, std::map<Verdict, uint64_t>> tallies;
  std::string unsolved;
  for (uint64_t seed = first; seed < uint64_t{first} + count; ++seed) {
    Choices choices(seed);
    const Program program = random_program(choices, max_lists);
    const Report report = check(program, asks_oracle);
    if (report.fault) {
      print(absl::StrCat("seed ", seed, ": ", describe_fault(program)));
      return 1;
    }
    if (report.verdicts.begin()->second == Verdict::kRefuted) refusals.push_back(report.attempts);
    for (const auto& [discipline, verdict] : report.verdicts) {
      ++tallies[discipline][verdict];
      if (verdict != Verdict::kMissed && verdict != Verdict::kOtherError) continue;
      absl::StrAppend(&unsolved, "seed ", seed, ", ", name_of(discipline),
                      verdict == Verdict::kMissed ? ": missed\n" : ": ended in an error\n");
    }
  }
  print(absl::StrCat(unsolved, count, " graphs pass\n"));
  if (!refusals.empty()) {
    std::ranges::sort(refusals);
    print(absl::StrCat("attempts for a proof: median ", refusals[refusals.size() / 2],
                       ", 99% within ", refusals[refusals.size() * 99 / 100], ", most ",
                       refusals.back(), "\n"));
  }
  bool solves_enough = true;
  for (auto& [discipline, tally] : tallies) solves_enough &= print_tally(discipline, tally);
  return solves_enough ? 0 : 1;
}

int check_calls(uint32_t first, uint32_t count) {
  for (uint64_t seed = first; seed < uint64_t{first} + count; ++seed) {
    if (const std::optional<std::string> fault = compare_random_calls(seed)) {
      print(absl::StrCat("seed ", seed, ": ", *fault, "\n"));
      return 1;
    }
  }
  print(absl::StrCat(count, " runs of calls pass\n"));
  return 0;
}

LayeredProgram layered(uint64_t seed, uint32_t lists, uint32_t reach, uint32_t backward_percent) {
  Choices choices(seed);
  return layered_program(choices, {lists, seed % 2 == 1, reach, backward_percent});
}

// The most that any graph needed, or UINT64_MAX if learning alone did not solve one.
uint64_t count_restarts(Discipline discipline, uint32_t first, uint32_t count, uint32_t lists,
                        uint32_t reach, uint32_t backward_percent) {
  std::map<uint64_t, uint64_t> by_restarts;
  uint64_t searched = 0;
  uint64_t missed = 0;
  for (uint64_t seed = first; seed < uint64_t{first} + count; ++seed) {
    const Solution solution =
        solve(layered(seed, lists, reach, backward_percent).program, {.discipline = discipline});
    if (solution.failure) {
      ++missed;
    } else if (solution.stats.search_attempts > 0) {
      ++searched;
    } else {
      ++by_restarts[solution.stats.restarts];
    }
  }
  print(absl::StrCat(name_of(discipline), ": "));
  for (const auto& [restarts, graphs] : by_restarts) {
    print(absl::StrCat(restarts, " restarts: ", graphs, "; "));
  }
  print(absl::StrCat("by search: ", searched, "; missed: ", missed, "\n"));
  return searched + missed > 0 ? UINT64_MAX : by_restarts.rbegin()->first;
}

int run(std::string_view command, const std::vector<uint32_t>& n) {
  if ((command == "check" || command == "solve") && n.size() == 3 && n[2] > 0) {
    return check_graphs(n[0], n[1], n[2], /*asks_oracle=*/command == "check");
  }
  if (command == "show" && n.size() == 2 && n[1] > 0) {
    Choices choices(n[0]);
    print(to_string(random_program(choices, n[1])));
    return 0;
  }
  if (command == "calls" && n.size() == 2) return check_calls(n[0], n[1]);
  if (command == "layered" && (n.size() == 5 || n.size() == 6) && n[1] > 0 && n[3] > 0) {
    uint64_t most = 0;
    for (const Discipline discipline : kDisciplines) {
      most = std::max(most, count_restarts(discipline, n[0], n[1], n[2], n[3], n[4]));
    }
    return n.size() == 6 && most > n[5] ? 1 : 0;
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

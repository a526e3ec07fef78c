#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "scheduler/freeze_order.h"
#include "tests/scheduler/graphs/interpreter.h"
#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

inline constexpr uint32_t kMaxBruteForceLists = 8;
inline constexpr std::array kDisciplines = {Discipline::kArrival, Discipline::kLine};

constexpr const char* name_of(Discipline discipline) {
  return discipline == Discipline::kLine ? "line" : "arrival";
}

struct Solution {
  [[nodiscard]] uint64_t attempts() const { return 1 + stats.restarts + stats.search_attempts; }

  Execution execution;  // Of the last attempt.
  std::optional<OrderFailure> failure;
  PolicySuggestion suggestion;
  SchedulerStats stats;
};

// Runs attempts until FreezeOrder is done. The program's rules replace those in `options`.
Solution solve(const Program& program, FreezeOrderOptions options = {},
               std::optional<uint32_t> max_search_attempts = {});

enum class Verdict : uint8_t {
  kSolved,
  kSolvedBySearch,
  kMissed,      // Brute force has an answer, but no order was found.
  kOtherError,  // Brute force has an answer, but another valid order ended in an ordinary error.
  kRefuted,     // It has no answer, and the scheduler has proved that.
  kUnsolvable,  // It has no answer, and the scheduler gave up or ended in an ordinary error.
  kNotJudged,   // It is too large for brute force, or holds statements back until all is frozen.
};

struct Report {
  std::optional<std::string> fault;          // A bug in the scheduler.
  std::map<Discipline, Verdict> verdicts{};  // Empty after a fault.
  uint64_t attempts = 0;                     // The most, under any discipline.
};

// Every check, under each discipline: the oracle, the replay, brute force, the failure's story, the
// suggested policy. The oracle takes most of the time.
Report check(const Program& program, bool asks_oracle = true);

// The fault of a program that has one, with a minimal program that shows it.
std::string describe_fault(const Program& program);

}  // namespace floe::graphs

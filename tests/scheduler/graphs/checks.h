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
  Execution execution;  // Of the last attempt.
  std::optional<OrderFailure> failure;
  PolicySuggestion suggestion;
  SchedulerStats stats;
};

// Runs attempts until FreezeOrder is done. The program's rules replace those in `options`.
Solution solve(const Program& program, FreezeOrderOptions options = {});

enum class Verdict : uint8_t {
  kSolved,
  kSolvedBySearch,
  kMissed,      // Brute force has an answer, but no order was found.
  kOtherError,  // Brute force has an answer, but another valid order ended in an ordinary error.
  kUnsolvable,
  kNotJudged,  // It is too large for brute force, or holds statements back until all is frozen.
};

struct Report {
  std::optional<std::string> fault;          // A bug in the scheduler.
  std::map<Discipline, Verdict> verdicts{};  // Empty after a fault.
};

// Every check, under each discipline: the oracle, the replay, brute force, the failure's story, the
// suggested policy.
Report check(const Program& program);

// The fault of a program that has one, with a minimal program that shows it.
std::string describe_fault(const Program& program);

}  // namespace floe::graphs

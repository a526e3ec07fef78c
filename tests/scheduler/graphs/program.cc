#include "tests/scheduler/graphs/program.h"

#include <array>

#include "absl/strings/str_cat.h"

namespace floe::graphs {
namespace {

std::string to_string(const Guard& guard) {
  constexpr std::array kTests = {" >= ", " != ", " counted in a loop >= ", " has a member",
                                 " is empty"};
  return absl::StrCat("if L", guard.list, guard.plus ? absl::StrCat(" + L", *guard.plus) : "",
                      kTests.at(static_cast<size_t>(guard.test)),
                      guard.demands() ? "" : absl::StrCat(guard.number), ": ");
}

std::string to_string(const Manner& manner) {
  constexpr std::array kStarts = {"", ", when idle"};
  constexpr std::array kWaits = {"", ", pausing"};
  return absl::StrCat(kStarts.at(static_cast<size_t>(manner.start)),
                      kWaits.at(static_cast<size_t>(manner.wait)),
                      manner.is_fed_by_host ? ", fed by the host" : "",
                      manner.seniority ? absl::StrCat(", seniority ", *manner.seniority) : "");
}

}  // namespace

bool Guard::holds(size_t count) const {
  if (demands()) return (count > 0) == (test == Test::kHasMember);
  return test == Test::kIsNot ? count != number : count >= number;
}

std::vector<uint32_t> Guard::lists() const {
  return plus ? std::vector{list, *plus} : std::vector{list};
}

std::vector<bool> Program::born_late() const {
  std::vector<bool> late(lists.size());
  for (const Statement& statement : statements) {
    if (statement.action == Statement::Action::kCreate) late[statement.target] = true;
  }
  return late;
}

std::string to_string(const Program& program) {
  constexpr std::array kActions = {"append to",
                                   "add by inverse to",
                                   "add by lookup to",
                                   "add by implementation to",
                                   "copy to",
                                   "count",
                                   "close",
                                   "create"};
  std::string text = absl::StrCat(program.names_members ? "" : "members have no identity\n",
                                  program.foresees ? "writes are foreseen\n" : "");
  for (uint32_t list = 0; list < program.lists.size(); ++list) {
    const auto [lower, upper, is_reserved] = program.relation_of(list);
    absl::StrAppend(&text, "L", list, ": R", static_cast<uint32_t>(program.lists[list]), " [",
                    lower, ":", upper == kUnbounded ? "" : absl::StrCat(upper), "]",
                    is_reserved ? ", reserved\n" : "\n");
  }
  for (const auto [first, then] : program.rules) {
    absl::StrAppend(&text, "R", static_cast<uint32_t>(first), " before R",
                    static_cast<uint32_t>(then), "\n");
  }
  for (const Statement& statement : program.statements) {
    for (const Guard& guard : statement.guards) text += to_string(guard);
    absl::StrAppend(&text, kActions.at(static_cast<size_t>(statement.action)), " L",
                    statement.target);
    if (statement.action == Statement::Action::kCopy) {
      absl::StrAppend(&text, " from L", statement.source);
    }
    absl::StrAppend(&text, to_string(statement.manner), "\n");
  }
  return text;
}

}  // namespace floe::graphs

#include "tests/scheduler/graphs/brute_force.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace floe::graphs {
namespace {

using Action = Statement::Action;
// By list: the count that its readers are given, once it is frozen.
using Frozen = std::vector<std::optional<size_t>>;

// All that follows from freezing some lists at given counts.
class Consequences {
 public:
  Consequences(const Program& program, const Frozen& frozen)
      : members(program.lists.size()),
        exists(program.born_late()),
        closed(program.lists.size()),
        awaited(program.lists.size()),
        done(program.statements.size()),
        frozen_(frozen) {
    exists.flip();
    while (std::exchange(changed_, false)) {
      awaited.assign(awaited.size(), false);
      for (uint32_t index = 0; index < done.size(); ++index) {
        done[index] = step(program.statements[index], index);
      }
    }
  }

  Answer members;
  std::vector<bool> exists;
  std::vector<bool> closed;
  std::vector<bool> awaited;  // Freezing it would let some statement go on.
  std::vector<bool> done;     // By statement.

 private:
  std::optional<size_t> count(uint32_t list) {
    if (exists[list] && !frozen_[list]) awaited[list] = true;
    return exists[list] ? frozen_[list] : std::nullopt;
  }

  std::optional<bool> evaluate(const Guard& guard) {
    if (guard.demands() && !frozen_[guard.list] && !members[guard.list].empty()) {
      return guard.holds(1);
    }
    const std::optional<size_t> first = count(guard.list);
    const std::optional<size_t> second = guard.plus ? count(*guard.plus) : 0;
    return first && second ? std::optional(guard.holds(*first + *second)) : std::nullopt;
  }

  bool step(const Statement& statement, uint32_t index) {
    for (const Guard& guard : statement.guards) {
      const std::optional<bool> verdict = evaluate(guard);
      if (verdict != true) return verdict.has_value();
    }
    const uint32_t target = statement.target;
    if (statement.action == Action::kCreate && !exists[target]) exists[target] = changed_ = true;
    if (!exists[target]) return false;
    if (statement.action == Action::kCount) return count(target).has_value();
    if (statement.action == Action::kClose) closed[target] = true;
    if (statement.adds_item()) changed_ |= members[target].insert(index).second;
    if (statement.action != Action::kCopy) return true;
    for (const uint32_t item : members[statement.source]) {
      changed_ |= members[target].insert(item).second;
    }
    return exists[statement.source];
  }

  const Frozen& frozen_;
  bool changed_ = true;
};

// No further freeze can mend a late write, or a list that is too long.
bool is_spoiled(const Program& program, const Frozen& frozen, const Consequences& state) {
  for (uint32_t list = 0; list < frozen.size(); ++list) {
    const size_t size = state.members[list].size();
    if (size != frozen[list].value_or(size)) return true;
    if (size > (state.closed[list] ? 0 : program.relation_of(list).upper)) return true;
  }
  return false;
}

bool is_finished(const Program& program, const Consequences& state) {
  for (uint32_t list = 0; list < program.lists.size(); ++list) {
    if (state.exists[list] && state.members[list].size() < program.relation_of(list).lower) {
      return false;
    }
  }
  return std::ranges::find(state.done, false) == state.done.end();
}

}  // namespace

std::set<Answer> brute_force(const Program& program) {
  std::set<Answer> answers;
  std::set<Frozen> seen;  // Orders that freeze the same lists at the same counts end alike.
  std::vector<Frozen> pending{Frozen(program.lists.size())};
  while (!pending.empty()) {
    const Frozen frozen = std::move(pending.back());
    pending.pop_back();
    const Consequences state(program, frozen);
    if (is_spoiled(program, frozen, state)) continue;
    if (is_finished(program, state)) answers.insert(state.members);
    for (uint32_t list = 0; list < frozen.size(); ++list) {
      if (!state.awaited[list]) continue;
      Frozen next = frozen;
      next[list] = state.members[list].size();
      if (seen.insert(next).second) pending.push_back(std::move(next));
    }
  }
  return answers;
}

std::optional<std::string> replay(const Program& program, const Execution& execution) {
  if (execution.wrote_late) return "the final attempt has a late write";
  for (const auto [list, members] : execution.reads) {
    if (members != execution.answer[list].size()) {
      return absl::StrCat("a reader did not see all of L", list);
    }
  }
  if (std::ranges::any_of(execution.completions, [](uint32_t runs) { return runs > 1; })) {
    return "a statement ran twice";
  }
  // What a broken bound leaves undone depends on the order, and the program is in error anyway.
  if (execution.broke_bounds) return std::nullopt;

  Frozen final_counts;
  for (const std::set<uint32_t>& members : execution.answer) {
    final_counts.emplace_back(members.size());
  }
  const Consequences expected(program, final_counts);
  for (size_t index = 0; index < expected.done.size(); ++index) {
    if (expected.done[index] != (execution.completions[index] == 1)) {
      return absl::StrCat("statement ", index, expected.done[index] ? " never ran" : " ran early");
    }
  }
  if (is_finished(program, expected) != execution.is_clean()) return "a stall is misreported";
  if (expected.members != execution.answer) return "a member was lost or invented";
  return std::nullopt;
}

}  // namespace floe::graphs

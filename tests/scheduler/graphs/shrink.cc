#include "tests/scheduler/graphs/shrink.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace floe::graphs {
namespace {

template <typename T>
void erase_at(std::vector<T>& items, size_t index) {
  items.erase(items.begin() + static_cast<ptrdiff_t>(index));
}

std::vector<uint32_t*> lists_named(Statement& statement) {
  std::vector<uint32_t*> lists{&statement.target};
  if (statement.action == Statement::Action::kCopy) lists.push_back(&statement.source);
  for (Guard& guard : statement.guards) {
    lists.push_back(&guard.list);
    if (guard.plus) lists.push_back(&*guard.plus);
  }
  return lists;
}

void remove_list(Program& program, uint32_t list) {
  erase_at(program.lists, list);
  for (Statement& statement : std::exchange(program.statements, {})) {
    const std::vector<uint32_t*> named = lists_named(statement);
    if (std::ranges::any_of(named, [&](const uint32_t* other) { return *other == list; })) continue;
    for (uint32_t* other : named) *other -= *other > list ? 1 : 0;
    program.statements.push_back(std::move(statement));
  }
}

// Every program that is one step simpler, the largest steps first.
std::vector<Program> simplifications(const Program& program) {
  std::vector<Program> simpler;
  const auto copy = [&]() -> Program& { return simpler.emplace_back(program); };
  for (uint32_t list = 0; list < program.lists.size(); ++list) remove_list(copy(), list);
  for (size_t rule = 0; rule < program.rules.size(); ++rule) erase_at(copy().rules, rule);
  for (size_t index = 0; index < program.relations.size(); ++index) {
    if (program.relations[index].lower > 0) copy().relations[index].lower = 0;
    if (program.relations[index].upper < kUnbounded) copy().relations[index].upper = kUnbounded;
    if (program.relations[index].is_reserved) copy().relations[index].is_reserved = false;
  }
  for (size_t index = 0; index < program.statements.size(); ++index) {
    erase_at(copy().statements, index);
    if (program.statements[index].manner != Manner{}) copy().statements[index].manner = {};
    const std::vector<Guard>& guards = program.statements[index].guards;
    for (size_t guard = 0; guard < guards.size(); ++guard) {
      erase_at(copy().statements[index].guards, guard);
      if (guards[guard].plus) copy().statements[index].guards[guard].plus.reset();
      if (guards[guard].number > 0) --copy().statements[index].guards[guard].number;
    }
  }
  return simpler;
}

}  // namespace

Program shrink(Program program, const std::function<bool(const Program&)>& fails) {
  for (;;) {
    std::vector<Program> simpler = simplifications(program);
    const auto found = std::ranges::find_if(simpler, fails);
    if (found == simpler.end()) return program;
    program = std::move(*found);
  }
}

}  // namespace floe::graphs

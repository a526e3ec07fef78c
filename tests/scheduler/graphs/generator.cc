#include "tests/scheduler/graphs/generator.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace floe::graphs {
namespace {

using Action = Statement::Action;
using Test = Guard::Test;

enum class Shape : uint8_t { kChain, kTree, kLayers, kDiamonds, kCycles };

// std::shuffle differs between standard libraries, and a seed must mean one program everywhere.
template <typename T>
void shuffle(Choices& choices, std::vector<T>& items) {
  for (size_t size = items.size(); size > 1; --size) {
    std::swap(items[size - 1], items[choices.below(size)]);
  }
}

std::vector<uint32_t> permutation(Choices& choices, size_t size) {
  std::vector<uint32_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  shuffle(choices, order);
  return order;
}

Action random_add(Choices& choices) { return static_cast<Action>(choices.below(4)); }

// A place in the hidden order on which `place` may depend.
std::optional<uint32_t> dependency(Choices& choices, Shape shape, uint32_t place, uint32_t size) {
  if (shape == Shape::kCycles) {
    if (size == 1 || choices.percent(4)) return place;
    return (place + 1 + choices.below(size - 1)) % size;
  }
  if (shape == Shape::kTree) {  // Place 0 is the root, which depends on its children.
    const uint32_t child = 2 * place + 1 + choices.below(2);
    return child < size ? std::optional(child) : std::nullopt;
  }
  if (place == 0) return std::nullopt;
  if (shape == Shape::kChain) return place - 1;
  if (shape == Shape::kLayers) return choices.below(place);
  return place % 3 == 0 ? place - 1 - choices.below(2) : place - place % 3;
}

void add_random_relations(Choices& choices, uint32_t lists, Program& program) {
  const bool one_each = choices.percent(40);
  const bool has_bounds = choices.percent(25);
  program.relations.resize(one_each ? lists : 1 + choices.below(3));
  for (Relation& relation : program.relations) {
    if (has_bounds && choices.percent(30)) relation.lower = 1;
    if (has_bounds && choices.percent(40)) relation.upper = 1 + choices.below(3);
  }
  const size_t relations = program.relations.size();
  for (uint32_t list = 0; list < lists; ++list) {
    program.lists.push_back(static_cast<RelationId>(one_each ? list : choices.below(relations)));
  }
  const std::vector<uint32_t> ranked = permutation(choices, relations);
  for (uint32_t rules = choices.percent(30) ? 1 + choices.below(3) : 0; rules > 0; --rules) {
    const uint32_t a = choices.below(relations);
    const uint32_t b = choices.below(relations);
    if (a == b) continue;
    program.rules.push_back({static_cast<RelationId>(ranked[std::min(a, b)]),
                             static_cast<RelationId>(ranked[std::max(a, b)])});
  }
}

Guard layered_guard(Choices& choices, uint32_t list) {
  constexpr std::array kTests = {Test::kAtLeast, Test::kIsNot, Test::kHasMember, Test::kIsEmpty};
  return {kTests.at(choices.below(kTests.size())), list, choices.below(4)};
}

// Half of the programs keep to the plainest operations.
void add_random_manners(Choices& choices, Program& program) {
  if (choices.percent(50)) return;
  const bool uses_idle = choices.percent(8);
  for (Statement& statement : program.statements) {
    Manner& manner = statement.manner;
    if (uses_idle && choices.percent(25)) manner.start = Manner::Start::kWhenIdle;
    if (choices.percent(25)) manner.wait = Manner::Wait::kPauses;
    if (choices.percent(50)) manner.seniority = choices.below(program.statements.size());
    manner.is_fed_by_host = choices.percent(50);
  }
  for (Relation& relation : program.relations) relation.is_reserved = choices.percent(40);
}

}  // namespace

Program random_program(Choices& choices, uint32_t max_lists) {
  const uint32_t size = 1 + std::max(choices.below(max_lists), choices.below(max_lists));
  // Half have cycles, as only those can be unsolvable or mislead the learning.
  const Shape shape = choices.percent(50) ? Shape::kCycles : static_cast<Shape>(choices.below(4));
  Program program;
  add_random_relations(choices, size, program);
  const std::vector<uint32_t> list_at = permutation(choices, size);

  for (uint32_t place = 0; place < size; ++place) {
    const uint32_t target = list_at[place];
    const auto pick = [&]() -> std::optional<uint32_t> {
      const std::optional<uint32_t> other = dependency(choices, shape, place, size);
      return other ? std::optional(list_at[*other]) : std::nullopt;
    };
    for (uint32_t count = 1 + choices.below(3); count > 0; --count) {
      Statement statement{.guards = {}, .action = random_add(choices), .target = target};
      for (uint32_t chance = 70; choices.percent(chance); chance /= 4) {
        const std::optional<uint32_t> list = pick();
        if (!list) break;
        Guard& guard = statement.guards.emplace_back(layered_guard(choices, *list));
        if (choices.percent(8)) guard.test = Test::kLoopAtLeast;
        if (guard.blocks() && choices.percent(10)) guard.plus = pick();
      }
      if (const std::optional<uint32_t> source = pick(); source && choices.percent(20)) {
        statement.action = Action::kCopy;
        statement.source = *source;
      } else if (choices.percent(1)) {
        statement.action = Action::kClose;
      }
      program.statements.push_back(std::move(statement));
    }
    if (choices.percent(50)) program.statements.push_back({{}, Action::kCount, target});
    if (const std::optional<uint32_t> parent = pick(); parent && choices.percent(12)) {
      const Guard guard{Test::kAtLeast, *parent, choices.percent(15) ? 1U : 0U};
      program.statements.push_back({{guard}, Action::kCreate, target});
    }
  }
  shuffle(choices, program.statements);
  add_random_manners(choices, program);
  program.names_members = choices.percent(70);
  program.foresees = choices.percent(50);
  return program;
}

LayeredProgram layered_program(Choices& choices, const LayeredOptions& options) {
  Program program;
  program.relations.resize(options.relation_per_list ? options.lists : 1);
  for (uint32_t list = 0; list < options.lists; ++list) {
    program.lists.push_back(static_cast<RelationId>(options.relation_per_list ? list : 0));
  }
  const std::vector<uint32_t> list_at = permutation(choices, options.lists);
  std::vector<Statement> statements;
  Answer answer(options.lists);  // For now, an item is its statement's index in `statements`.

  for (uint32_t place = 0; place < options.lists; ++place) {
    const uint32_t target = list_at[place];
    const auto earlier = [&] {
      return list_at[place - 1 - choices.below(std::min(place, options.reach))];
    };
    std::set<uint32_t>& members = answer[target];
    for (uint32_t count = 1 + choices.below(3); count > 0; --count) {
      Statement statement{.guards = {}, .action = random_add(choices), .target = target};
      bool runs = true;
      if (place > 0 && choices.percent(70)) {
        const Guard& guard = statement.guards.emplace_back(layered_guard(choices, earlier()));
        runs = guard.holds(answer[guard.list].size());
      }
      if (place > 0 && choices.percent(25)) {
        statement.action = Action::kCopy;
        statement.source = earlier();
        if (runs) members.insert(answer[statement.source].begin(), answer[statement.source].end());
      } else if (runs) {
        members.insert(static_cast<uint32_t>(statements.size()));
      }
      statements.push_back(std::move(statement));
    }
    statements.push_back({{}, Action::kCount, target});
    if (place > 0 && choices.percent(options.backward_percent)) {
      const Guard wrong_count{Test::kIsNot, target, static_cast<uint32_t>(members.size())};
      statements.push_back({{wrong_count}, random_add(choices), earlier()});
    }
  }

  const std::vector<uint32_t> moved_to = permutation(choices, statements.size());
  program.statements.resize(statements.size());
  for (size_t index = 0; index < statements.size(); ++index) {
    program.statements[moved_to[index]] = std::move(statements[index]);
  }
  for (std::set<uint32_t>& members : answer) {
    for (const uint32_t item : std::exchange(members, {})) members.insert(moved_to[item]);
  }
  return {std::move(program), std::move(answer)};
}

}  // namespace floe::graphs

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scheduler/precedence.h"
#include "scheduler/scheduler.h"

// A dependency graph, written as the smallest language that uses all of the scheduler.
namespace floe::graphs {

struct Guard {
  enum class Test : uint8_t {
    kAtLeast,      // Blocks: the count is at least `number`.
    kIsNot,        // Blocks: the count is not `number`.
    kLoopAtLeast,  // As kAtLeast, but it counts member by member and never blocks.
    kHasMember,    // Gradual, with demand.
    kIsEmpty,      // Gradual, with demand.
  };

  [[nodiscard]] bool holds(size_t count) const;
  [[nodiscard]] bool blocks() const { return test == Test::kAtLeast || test == Test::kIsNot; }
  [[nodiscard]] bool demands() const { return test == Test::kHasMember || test == Test::kIsEmpty; }
  [[nodiscard]] std::vector<uint32_t> lists() const;

  Test test;
  uint32_t list;
  uint32_t number = 0;
  std::optional<uint32_t> plus{};  // A second list to count. Only if it blocks.
};

// Which of the scheduler's operations run a statement. That changes the order, not the meaning.
struct Manner {
  enum class Start : uint8_t { kAtOnce, kWhenIdle };
  enum class Wait : uint8_t { kEndsItsRun, kPauses };

  bool operator==(const Manner&) const = default;

  Start start = Start::kAtOnce;
  Wait wait = Wait::kEndsItsRun;
  bool is_fed_by_host = false;  // Its gradual reads use block and wait_for_end.
  std::optional<uint32_t> seniority{};
};

struct Statement {
  enum class Action : uint8_t {
    // These four add the item whose number is the statement's index. Only the first promises to.
    kAppend,
    kAddByInverse,
    kAddByLookup,
    kAddByImplementation,
    kCopy,    // Every member of `source`, gradually, under a promise.
    kCount,   // Blocks on the target, and writes nothing.
    kClose,   // An error if the target has or gets a member.
    kCreate,  // Until then the target does not exist. At most one for a list.
  };

  [[nodiscard]] bool adds_item() const { return action <= Action::kAddByImplementation; }
  [[nodiscard]] bool promises() const {
    return action == Action::kAppend || action == Action::kCopy || action == Action::kClose;
  }

  std::vector<Guard> guards;  // Nested: each is read only if those before it hold.
  Action action;
  uint32_t target;
  uint32_t source = 0;
  Manner manner{};
};

struct Relation {
  uint32_t lower = 0;
  uint32_t upper = kUnbounded;
  bool is_reserved = false;  // Its lists are added once they matter, unless it precedes another.
};

struct Program {
  [[nodiscard]] const Relation& relation_of(uint32_t list) const {
    return relations[static_cast<size_t>(lists[list])];
  }
  [[nodiscard]] std::vector<bool> born_late() const;

  std::vector<Relation> relations;
  std::vector<RelationId> lists;
  std::vector<Statement> statements;
  std::vector<PrecedenceRule> rules;  // Never contradictory.
  bool names_members = true;          // Its host gives each an identity.
  bool foresees = false;              // The writes that it does not promise, after a restart.
};

// The members of each list.
using Answer = std::vector<std::set<uint32_t>>;

std::string to_string(const Program& program);

}  // namespace floe::graphs

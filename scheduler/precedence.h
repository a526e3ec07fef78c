#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "scheduler/ids.h"

namespace floe {

// Within a tier, the lists of `first` freeze before those of `then`.
struct PrecedenceRule {
  RelationId first;
  RelationId then;

  bool operator==(const PrecedenceRule&) const = default;
};

// Rules that contradict each other.
struct PrecedenceCycle {
  std::vector<size_t> rules;  // Indexes. Each rule's `then` is the next one's `first`.
};

// Precedence rules, turned into integer ranks once.
class Precedence {
 public:
  Precedence() = default;  // No rules.
  static std::variant<Precedence, PrecedenceCycle> from_rules(
      std::span<const PrecedenceRule> rules);

  // Lower ranks freeze first. A relation that no rule names has rank 0.
  [[nodiscard]] uint32_t rank(RelationId relation) const { return place(relation).rank; }
  // If so, its lists are candidates from their creation, even with no waiter.
  [[nodiscard]] bool precedes_another(RelationId relation) const {
    return place(relation).precedes_another;
  }
  [[nodiscard]] std::span<const PrecedenceRule> rules() const { return rules_; }

 private:
  struct Place {
    uint32_t rank = 0;
    bool precedes_another = false;
  };

  [[nodiscard]] Place place(RelationId relation) const {
    const auto index = static_cast<size_t>(relation);
    return index < places_.size() ? places_[index] : Place{};
  }

  std::vector<PrecedenceRule> rules_;
  std::vector<Place> places_;  // By relation.
};

}  // namespace floe

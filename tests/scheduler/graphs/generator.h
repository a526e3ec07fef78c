#pragma once

#include <cstdint>
#include <span>

#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

// Where a generator's decisions come from: a fuzzer's bytes while they last, then a seed.
class Choices {
 public:
  explicit Choices(uint64_t seed, std::span<const uint8_t> bytes = {})
      : seed_(derive_identity(0, seed)), bytes_(bytes) {}

  uint32_t below(size_t bound) {
    const size_t draw = draws_++;
    const uint64_t value = draw < bytes_.size() ? bytes_[draw] : derive_identity(seed_, draw);
    return static_cast<uint32_t>(value % bound);
  }
  bool percent(uint32_t chance) { return below(100) < chance; }

 private:
  uint64_t seed_;
  std::span<const uint8_t> bytes_;
  size_t draws_ = 0;
};

// A chain, tree, layers, diamonds or cycles, with any feature of the language. It may be invalid.
Program random_program(Choices& choices, uint32_t max_lists);

struct LayeredOptions {
  uint32_t lists = 8;
  bool relation_per_list = false;
  // Statements depend on one of this many lists before their own. A small one makes a deep model.
  uint32_t reach = UINT32_MAX;
  // For this share of the lists, a branch that only a wrong count takes writes an earlier list.
  uint32_t backward_percent = 0;
};

struct LayeredProgram {
  Program program;
  Answer answer;  // In the order that it was built for. The only one without backward branches.
};

// Valid by construction: each list depends only on earlier ones. That order is then shuffled away.
LayeredProgram layered_program(Choices& choices, const LayeredOptions& options);

}  // namespace floe::graphs

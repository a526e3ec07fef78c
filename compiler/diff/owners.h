#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/snapshot.h"

namespace floe {

// What each instance without an index belongs to. Finding that takes one pass over all relations.
class Owners {
 public:
  struct Owner {
    Instance* instance = nullptr;  // Null if there is none.
    std::string_view relation;     // Empty if the owner does not hold the instance.
  };

  explicit Owners(const Snapshot& model);

  [[nodiscard]] Owner of(const Instance& instance) const { return owners_[instance.id]; }

 private:
  // Why one instance is taken for the owner of another. A later reason is the stronger.
  enum class Reason : uint8_t {
    kNone,
    kHolds,
    kIsReferredTo,
    kHoldsWithIndex,
    kMade,
    kIsOnlyHolder,
    kMadeAndHolds,
  };

  void offer(const Instance& instance, Owner owner, Reason reason);

  std::vector<Owner> owners_;  // By id, as is the next.
  std::vector<Reason> reasons_;
};

}  // namespace floe

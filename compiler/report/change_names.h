#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/compare/comparison.h"

namespace floe {

// What the instances of a comparison stand for.
enum class Subject : uint8_t { kInstances, kResources };

// Such as `Host[name="web"]`, or a resource's id.
std::string name_of(Instance& instance, Subject subject);

struct NamedChange {
  std::string name;
  const Change* change;
};

// By name, so that the order says nothing of ids.
std::vector<NamedChange> sorted_changes(const Comparison& comparison, Subject subject);

struct ChangeCounts {
  size_t added = 0;
  size_t removed = 0;
  size_t changed = 0;
  size_t reordered = 0;  // Those of the changed ones that differ in order alone.
  size_t unchanged = 0;
};

ChangeCounts count_changes(const Comparison& comparison);

}  // namespace floe

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/snapshot.h"

// Hashes that compare the models of two compiles. None depends on instance ids, or on the order in
// a relation, a list of instances or a dict.

namespace floe {

// What stands for each instance in a hash, by id.
using Labels = std::vector<uint64_t>;

uint64_t fingerprint(Value value, const Labels& labels);
// In any order.
uint64_t fingerprint(std::span<const Value> members, const Labels& labels);
// Of its entity and all its fields.
uint64_t fingerprint(const Instance& instance, const Labels& labels);

// Whether the models are the same but for instance ids. Instances are told apart by what lies
// within 32 relations of them.
bool have_same_shape(const Snapshot& left, const Snapshot& right);

}  // namespace floe

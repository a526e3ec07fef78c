#pragma once

#include <cstdint>
#include <vector>

#include "model/compare/model_pair.h"

namespace floe {

// By node, a hash of the entity and its key. Only instances of one sort can be partners. An
// instance in a key stands for its own sort, so a sort is unique unless a key leads to one that has
// none.
std::vector<uint64_t> find_sorts(const ModelPair& models);

}  // namespace floe

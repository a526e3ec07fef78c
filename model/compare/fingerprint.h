#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>

#include "model/value.h"

// Hashes that stand for values of two models at once. 1, 1.0 and true differ, all unknowns are the
// same, and the order in a dict never counts.
namespace floe {

// Whose order counts.
enum class Order : uint8_t {
  kOfAll,
  kOfValues,  // Not that of a relation or a list of instances.
  kOfNone,    // Nor that of any list, or of the lines in a text and the words in a line.
};

// What stands for each instance, by id. If it is empty, all instances are alike.
using Labels = std::span<const uint64_t>;

// Going through a lighter value again costs less than remembering the result.
inline constexpr uint64_t kLightestCached = 256;

// With it, a value that many instances share is read once. Labels must not change while it lives.
struct FingerprintCache {
  absl::flat_hash_map<std::tuple<uint64_t, const uint64_t*, Order>, uint64_t> hashes;
  uint64_t reads = 0;  // How many values were read.
};

uint64_t fingerprint(std::string_view text);
uint64_t fingerprint(Value value, Labels labels, Order order, FingerprintCache& cache);

// Whether the texts differ at most in the order of their lines, and of the words in a line.
bool have_same_words(std::string_view left, std::string_view right);

// Whether the places of these items count.
bool is_ordered(std::span<const Value> items, Order order);

}  // namespace floe

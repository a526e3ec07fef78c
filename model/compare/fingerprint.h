#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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

uint64_t fingerprint(std::string_view text);
uint64_t fingerprint(Value value, Labels labels, Order order);

// Whether the texts differ at most in the order of their lines, and of the words in a line.
bool have_same_words(std::string_view left, std::string_view right);

// Whether the places of these items count.
bool is_ordered(std::span<const Value> items, Order order);

}  // namespace floe

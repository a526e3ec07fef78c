#include "model/operations/equality.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <string_view>

#include "model/instance.h"
#include "model/operations/arithmetic.h"
#include "scheduler/ids.h"

namespace floe {
namespace {

using Tag = Value::Tag;

class Equality {
 public:
  // Without `meter`, it charges nothing.
  explicit Equality(ValueArena* meter) : meter_(meter) {}

  [[nodiscard]] bool of(Value left, Value right) const {
    if (left.foreign() != nullptr || right.foreign() != nullptr) [[unlikely]] {
      return left.foreign() != nullptr ? left.foreign()->equals(right)
                                       : right.foreign()->equals(left);
    }
    if (left.tag() != right.tag()) {
      return left.is_number() && right.is_number() && std::is_eq(compare_numbers(left, right));
    }
    if (left.is_same(right)) {
      return !left.is(Tag::kFloat) || !std::isnan(left.as_float());
    }
    switch (left.tag()) {
      case Tag::kString:
        return of_strings(left.as_string(), right.as_string());
      case Tag::kBigInteger:
      case Tag::kFloat:
        return std::is_eq(compare_numbers(left, right));
      case Tag::kList:
        return of_lists(left.as_list(), right.as_list());
      case Tag::kDict:
        return of_dicts(left.as_dict(), right.as_dict());
      default:
        return false;
    }
  }

 private:
  static constexpr size_t kBytesPerStep = 1024;
  static constexpr size_t kItemsPerStep = 16;

  void charge(uint64_t steps) const {
    if (meter_ != nullptr) {
      meter_->charge(steps);
    }
  }

  // Inside a list or dict Python first tries identity, so there a NaN equals itself.
  [[nodiscard]] bool of_items(Value left, Value right) const {
    return left.is_same(right) || of(left, right);
  }

  [[nodiscard]] bool of_strings(std::string_view left, std::string_view right) const {
    for (; left.size() == right.size() && left.size() > kBytesPerStep; charge(1)) {
      if (!left.starts_with(right.substr(0, kBytesPerStep))) {
        return false;
      }
      left.remove_prefix(kBytesPerStep);
      right.remove_prefix(kBytesPerStep);
    }
    return left == right;
  }

  [[nodiscard]] bool of_lists(std::span<const Value> left, std::span<const Value> right) const {
    size_t same = 0;
    while (left.size() == right.size() && same < left.size() && of_items(left[same], right[same])) {
      ++same;
    }
    charge(1 + (same / kItemsPerStep));
    return same == left.size() && same == right.size();
  }

  [[nodiscard]] bool of_dicts(const Dict& left, const Dict& right) const {
    return left.size == right.size && std::ranges::all_of(left.entries(), [&](Dict::Entry entry) {
             charge(1);
             const Value* other = right.find(entry.key.as_string());
             return other != nullptr && of_items(entry.value, *other);
           });
  }

  ValueArena* meter_;
};

bool same_entry(Dict::Entry left, Dict::Entry right) {
  return same_key(left.key, right.key) && same_key(left.value, right.value);
}

// All NaNs are spelled alike, while 0.0 and -0.0 are not.
uint64_t spelling_bits(double number) {
  return std::isnan(number) ? ~uint64_t{0} : std::bit_cast<uint64_t>(number);
}

// Unlike absl::Hash, std::hash has no seed that changes between processes.
uint64_t hash_text(std::string_view text) { return std::hash<std::string_view>{}(text); }

}  // namespace

bool equal(Value left, Value right) { return Equality(nullptr).of(left, right); }

bool equal(Value left, Value right, ValueArena& values) {
  return Equality(&values).of(left, right);
}

bool same_key(Value left, Value right) {
  if (left.is_same(right)) {
    return true;
  }
  if (left.tag() != right.tag()) {
    return false;
  }
  switch (left.tag()) {
    case Tag::kString:
      return left.as_string() == right.as_string();
    case Tag::kBigInteger:
      return std::is_eq(compare_numbers(left, right));
    case Tag::kFloat:
      return spelling_bits(left.as_float()) == spelling_bits(right.as_float());
    case Tag::kList:
      return std::ranges::equal(left.as_list(), right.as_list(), same_key);
    case Tag::kDict:
      return std::ranges::equal(left.as_dict().entries(), right.as_dict().entries(), same_entry);
    case Tag::kOpaque:
      return left.as_opaque().repr() == right.as_opaque().repr();
    default:
      return false;
  }
}

uint64_t stable_hash(Value value) {
  auto hash = static_cast<uint64_t>(value.tag());
  switch (value.tag()) {
    case Tag::kString:
      return hash_text(value.as_string());
    case Tag::kInstance:
      return value.as_instance().identity;
    case Tag::kBool:
    case Tag::kInteger:
      return derive_identity(hash, value.bits());
    case Tag::kBigInteger:
      hash = derive_identity(hash, value.as_big_integer().is_negative ? 1 : 0);
      for (const uint64_t word : value.as_big_integer().words()) {
        hash = derive_identity(hash, word);
      }
      return hash;
    case Tag::kFloat:
      return derive_identity(hash, spelling_bits(value.as_float()));
    case Tag::kList:
      for (const Value item : value.as_list()) {
        hash = derive_identity(hash, stable_hash(item));
      }
      return hash;
    case Tag::kDict:
      for (const auto& [key, item] : value.as_dict().entries()) {
        hash = derive_identity(derive_identity(hash, stable_hash(key)), stable_hash(item));
      }
      return hash;
    default:
      // An unknown's serial number and an opaque value's repr() can differ between attempts.
      return derive_identity(hash, 0);
  }
}

bool is_truthy(Value value) {
  switch (value.tag()) {
    case Tag::kNull:
      return false;
    case Tag::kBool:
    case Tag::kInteger:
      return value.as_integer() != 0;
    case Tag::kFloat:
      return value.as_float() != 0;
    case Tag::kString:
      return !value.as_string().empty();
    case Tag::kList:
      return !value.as_list().empty();
    case Tag::kDict:
      return value.as_dict().size != 0;
    case Tag::kOpaque:
      return value.as_opaque()
          .apply("bool", {&value, 1})
          .value_or(Value())
          .is_same(Value::boolean(true));
    default:
      return true;
  }
}

}  // namespace floe

#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/diff/owners.h"
#include "model/compare/comparison.h"
#include "model/secrets.h"
#include "model/value_arena.h"

namespace floe {

// What the instances of a comparison stand for.
enum class Subject : uint8_t { kInstances, kResources };

// The texts that an exporter has uploaded, by the hash that stands for each in a resource.
using Uploads = absl::flat_hash_map<std::string, std::string>;

// A value, and whether it lies under a name that says it is secret.
struct Shown {
  Value value;
  bool is_secret = false;
};

// The smallest part of two values that holds one of their differences.
struct DifferingPart {
  std::vector<Value> path;  // Keys and indexes. An index is the right list's, if that has the item.
  std::array<Shown, 2> sides{};  // Unset where a side lacks the part.
};

struct TextLine {
  uint64_t hash;  // The hash of the line before it was masked.
  std::string text;
};

// Names the instances and spells the values of a comparison, for `diff`, `crosscheck` and
// `check-order`. No text that it returns holds a secret.
class Wording {
 public:
  using Parts = std::vector<DifferingPart>;

  // All arguments must outlive it. Without `secrets`, it masks nothing.
  Wording(const Comparison& comparison, Subject subject, const Secrets* secrets,
          const Uploads* uploads = nullptr);

  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  [[nodiscard]] Subject subject() const { return subject_; }

  // Such as `Host[name="web"]`, or a resource's id.
  [[nodiscard]] std::string name(Instance& instance) const;
  // Such as `Host[name="web"].limits`. Empty if the instance has an index, or belongs to none.
  std::string owner(Side side, Instance& instance);
  // Both of those.
  std::string title(Side side, Instance& instance);

  // The value of the field or key with this name.
  [[nodiscard]] Shown under(std::string_view name, Shown value) const;
  Value masked(Shown shown);
  std::string spell(Shown shown);
  [[nodiscard]] std::string mask(std::string_view text) const;

  // The text that a value is the hash of, if one was uploaded.
  [[nodiscard]] const std::string* upload(Value value) const;
  // That, or the value itself if it is a string. Empty for a secret.
  [[nodiscard]] std::optional<std::string_view> text(Shown shown) const;
  [[nodiscard]] std::vector<TextLine> lines(std::string_view text) const;

  // `field` is no relation. A list of a few plain items is not taken apart.
  Parts parts(const FieldChange& field);

 private:
  Value mask_anew(Shown shown);
  // These give paths from the two values on.
  Parts parts_of(Shown left, Shown right);
  Parts parts_of_dicts(Shown left, Shown right);
  Parts parts_of_lists(Shown left_list, Shown right_list);

  const Comparison& comparison_;
  Subject subject_;
  const Secrets* secrets_;
  const Uploads* uploads_;
  ValueArena values_;
  // Of large values, which many instances may share.
  absl::flat_hash_map<std::pair<uint64_t, bool>, Value> masked_;
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, bool>, Parts> parts_;
  std::array<std::optional<Owners>, 2> owners_;
};

// Limits that the values of a model which has compiled cannot reach.
Limits without_limits();

}  // namespace floe

#include "compiler/report/differences.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "compiler/report/fingerprint.h"
#include "compiler/report/text_difference.h"
#include "compiler/report/wording.h"
#include "model/operations/text.h"

namespace floe {
namespace {

// One of the two models. Instances that correspond have the same label.
struct Side {
  explicit Side(const Compilation& finished)
      : compilation(finished),
        model(*finished.model()),
        labels(model.instances.size()),
        partners(model.instances.size()) {}

  const Compilation& compilation;
  const Snapshot& model;
  Labels labels;
  std::vector<Instance*> partners;  // By id. Null if the other model has no such instance.
};

// Pairs the instances that have no partner yet and agree in `key_of`.
template <typename KeyOf>
void pair_by(Side& left, Side& right, const KeyOf& key_of) {
  const auto key = [&](const Side& side, const Instance& instance) {
    return std::pair(instance.entity->id, key_of(side, instance));
  };
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, std::vector<Instance*>> unpaired;
  for (Instance* instance : left.model.instances) {
    if (left.partners[instance->id] == nullptr) {
      unpaired[key(left, *instance)].push_back(instance);
    }
  }
  for (size_t id = right.model.instances.size(); id-- > 0;) {
    Instance* instance = right.model.instances[id];
    const auto found =
        right.partners[id] == nullptr ? unpaired.find(key(right, *instance)) : unpaired.end();
    if (found != unpaired.end() && !found->second.empty()) {
      right.partners[id] = found->second.back();
      left.partners[found->second.back()->id] = instance;
      found->second.pop_back();
    }
  }
}

void pair_instances(Side& left, Side& right) {
  pair_by(left, right, [](const Side&, const Instance& instance) { return instance.identity; });
  // The labels are all still zero, so this looks at attributes and the sizes of relations.
  pair_by(left, right, [](const Side& side, const Instance& instance) {
    return fingerprint(instance, side.labels);
  });
  std::iota(left.labels.begin(), left.labels.end(), 0);
  for (size_t id = 0; id < right.labels.size(); ++id) {
    const Instance* partner = right.partners[id];
    right.labels[id] = partner != nullptr ? partner->id : left.labels.size() + id;
  }
}

// The members that the other side lacks.
std::vector<Value> extra_members(std::span<const Value> members, const Side& side,
                                 std::span<const Value> others, const Side& other_side) {
  absl::flat_hash_map<uint64_t, int64_t> available;
  for (const Value other : others) {
    ++available[fingerprint(other, other_side.labels)];
  }
  std::vector<Value> extra;
  std::ranges::copy_if(members, std::back_inserter(extra), [&](Value member) {
    return --available[fingerprint(member, side.labels)] < 0;
  });
  return extra;
}

std::string describe_members(size_t count, std::span<const Value> extra) {
  const std::string size = "has " + counted(count, "member");
  return extra.empty() ? size : fmt::format("{}, including `{}`", size, describe(extra.front()));
}

std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  std::ranges::sort(lines);
  return lines;
}

std::vector<std::string> extra_lines(const std::vector<std::string>& lines,
                                     const std::vector<std::string>& others) {
  std::vector<std::string> extra;
  std::ranges::set_difference(lines, others, std::back_inserter(extra));
  return extra;
}

std::string describe_line(const std::vector<std::string>& extra, std::string_view other) {
  return extra.empty() ? "has no line that the other lacks"
                       : fmt::format("has the line `{}`", differing_part(extra.front(), other));
}

// As describe(), but in full.
void append_spelled(std::string& out, Value value) {
  if (value.is(Value::Tag::kString)) {
    out += '"' + absl::Utf8SafeCEscape(std::string(value.as_string())) + '"';
  } else if (value.is(Value::Tag::kList)) {
    out += '[';
    for (const Value& item : value.as_list()) {
      out += &item == value.as_list().data() ? "" : ", ";
      append_spelled(out, item);
    }
    out += ']';
  } else if (value.is(Value::Tag::kDict)) {
    out += '{';
    for (const Dict::Entry& entry : value.as_dict().entries()) {
      out += &entry == value.as_dict().entries().data() ? "" : ", ";
      append_spelled(out, entry.key);
      out += ": ";
      append_spelled(out, entry.value);
    }
    out += '}';
  } else {
    out += describe(value);
  }
}

class Comparison {
 public:
  Comparison(const Compilation& left, const Compilation& right) : left_(left), right_(right) {}

  std::vector<Difference> run() && {
    pair_instances(left_, right_);
    compare_existence(left_, "is made", "is not made");
    compare_existence(right_, "is not made", "is made");
    for (Instance* instance : left_.model.instances) {
      if (const Instance* partner = left_.partners[instance->id]) {
        compare_fields(*instance, *partner);
      }
    }
    compare_variables();
    // Instances that are alike may have been paired the wrong way round.
    if (!found_.empty() && have_same_shape(left_.model, right_.model)) {
      found_.clear();
    }
    compare_output();
    return std::move(found_);
  }

 private:
  // Null if there already is one of this kind. Otherwise the caller fills it in.
  Difference* add(const std::string& topic, Span span) {
    std::string kind = fmt::format("{}@{}", topic, span.begin);
    const auto [known, is_new] = index_by_kind_.try_emplace(kind, found_.size());
    if (!is_new) {
      ++found_[known->second].repeats;
      return nullptr;
    }
    Difference& difference = found_.emplace_back();
    difference.kind = std::move(kind);
    difference.span = span;
    return &difference;
  }

  void compare_existence(const Side& side, const char* left, const char* right) {
    for (Instance* instance : side.model.instances) {
      if (side.partners[instance->id] != nullptr) {
        continue;
      }
      if (Difference* added = add(instance->entity->name, side.compilation.span(instance->site))) {
        added->subject = fmt::format("`{}`", describe(Value::of(instance)));
        added->left = left;
        added->right = right;
      }
    }
  }

  void compare_fields(Instance& left, const Instance& right) {
    for (const Field& field : left.entity->fields) {
      Difference* added = field.attribute->is_relation() ? compare_relation(left, right, field)
                                                         : compare_attribute(left, right, field);
      if (added != nullptr) {
        added->subject = fmt::format("`{}.{}`", describe(Value::of(&left)), field.attribute->name);
      }
    }
  }

  Difference* compare_attribute(Instance& left, const Instance& right, const Field& field) {
    const Span written = left_.compilation.span(left.written_at(field.slot));
    return compare_values(left.slot(field.slot), right.slot(field.slot), field.attribute->name,
                          written.is_located() ? written : left_.compilation.span(left.site));
  }

  Difference* compare_relation(const Instance& left, const Instance& right, const Field& field) {
    const std::span<const Value> ours = left.members(field.slot);
    const std::span<const Value> theirs = right.members(field.slot);
    if (fingerprint(ours, left_.labels) == fingerprint(theirs, right_.labels)) {
      return nullptr;
    }
    Difference* added = add(field.attribute->name, left_.compilation.span(field.attribute->site));
    if (added != nullptr) {
      added->left = describe_members(ours.size(), extra_members(ours, left_, theirs, right_));
      added->right = describe_members(theirs.size(), extra_members(theirs, right_, ours, left_));
    }
    return added;
  }

  Difference* compare_values(Value left, Value right, const std::string& topic, Span span) {
    if (fingerprint(left, left_.labels) == fingerprint(right, right_.labels)) {
      return nullptr;
    }
    Difference* added = add(topic, span);
    if (added != nullptr) {
      std::string ours;
      std::string theirs;
      append_spelled(ours, left);
      append_spelled(theirs, right);
      added->left = fmt::format("is `{}`", differing_part(ours, theirs));
      added->right = fmt::format("is `{}`", differing_part(theirs, ours));
      const bool are_texts = left.is(Value::Tag::kString) && right.is(Value::Tag::kString);
      if (are_texts || left.weight() != 0) {
        trace_order(*added, are_texts ? left.as_string() : ours,
                    are_texts ? right.as_string() : theirs);
      }
    }
    return added;
  }

  static std::map<std::string, Value> variables(const Snapshot& model) {
    std::map<std::string, Value> all;
    for (const Snapshot::Namespace& space : model.namespaces) {
      const bool is_main = &space == &model.namespaces.front();
      for (const auto& [name, value] : space.variables) {
        all[is_main ? std::string(name) : fmt::format("{}::{}", space.name, name)] = value;
      }
    }
    return all;
  }

  // The text fixes which variables there are.
  void compare_variables() {
    const std::map<std::string, Value> theirs = variables(right_.model);
    for (const auto& [name, value] : variables(left_.model)) {
      const auto other = theirs.find(name);
      if (other == theirs.end()) {
        continue;
      }
      if (Difference* added = compare_values(value, other->second, name, {})) {
        added->subject = fmt::format("the variable `{}`", name);
      }
    }
  }

  void compare_output() {
    const std::vector<std::string> ours = sorted_lines(left_.compilation.output());
    const std::vector<std::string> theirs = sorted_lines(right_.compilation.output());
    if (ours == theirs) {
      return;
    }
    const std::vector<std::string> only_ours = extra_lines(ours, theirs);
    std::vector<std::string> only_theirs = extra_lines(theirs, ours);
    const std::string line = only_ours.empty() ? "" : only_ours.front();
    const auto twin = std::ranges::find_if(
        only_theirs, [&](const std::string& other) { return have_same_words(line, other); });
    if (twin != only_theirs.end()) {
      std::iter_swap(only_theirs.begin(), twin);
    }
    const std::string other = only_theirs.empty() ? "" : only_theirs.front();
    found_.push_back({.kind = "output",
                      .subject = "the printed output",
                      .span = {},
                      .left = describe_line(only_ours, other),
                      .right = describe_line(only_theirs, line)});
    trace_order(found_.back(), line, other);
  }

  void trace_order(Difference& difference, std::string_view left, std::string_view right) {
    difference.is_order_alone = have_same_words(left, right);
    difference.source =
        find_order_source(left_.compilation, left_.partners, left, right, difference.span);
  }

  Side left_;
  Side right_;
  std::vector<Difference> found_;
  absl::flat_hash_map<std::string, size_t> index_by_kind_;
};

}  // namespace

std::vector<Difference> find_differences(const Compilation& left, const Compilation& right) {
  return Comparison(left, right).run();
}

}  // namespace floe

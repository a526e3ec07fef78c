#include "compiler/report/fingerprint.h"

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "model/operations/text.h"
#include "scheduler/ids.h"

namespace floe {
namespace {

constexpr int kMostRounds = 32;

uint64_t hash_text(std::string_view text) { return std::hash<std::string_view>()(text); }

uint64_t hash_list(std::span<const Value> items, const Labels& labels) {
  if (std::ranges::any_of(items, [](Value item) { return item.is(Value::Tag::kInstance); })) {
    return fingerprint(items, labels);
  }
  uint64_t hash = 0;
  for (const Value item : items) {
    hash = derive_identity(hash, fingerprint(item, labels));
  }
  return hash;
}

uint64_t hash_contents(Value value, const Labels& labels) {
  switch (value.tag()) {
    case Value::Tag::kNull:
    case Value::Tag::kUnknown:
      return 0;
    case Value::Tag::kBool:
    case Value::Tag::kInteger:
      return value.bits();
    case Value::Tag::kString:
      return hash_text(value.as_string());
    case Value::Tag::kInstance:
      return labels[value.as_instance().id];
    case Value::Tag::kList:
      return hash_list(value.as_list(), labels);
    case Value::Tag::kDict: {
      uint64_t sum = 0;
      for (const auto& [key, item] : value.as_dict().entries()) {
        sum += derive_identity(hash_text(key.as_string()), fingerprint(item, labels));
      }
      return sum;
    }
    default: {
      std::string text;
      append_repr(text, value);
      return hash_text(text);
    }
  }
}

// Labels each instance by its contents and the earlier labels of its neighbours.
Labels refine(const Snapshot& model, const Labels& labels) {
  Labels refined;
  refined.reserve(labels.size());
  for (const Instance* instance : model.instances) {
    refined.push_back(derive_identity(labels[instance->id], fingerprint(*instance, labels)));
  }
  return refined;
}

uint64_t hash_variables(const Snapshot& model, const Labels& labels) {
  uint64_t sum = 0;
  for (const Snapshot::Namespace& space : model.namespaces) {
    for (const auto& [name, value] : space.variables) {
      sum += derive_identity(derive_identity(hash_text(space.name), hash_text(name)),
                             fingerprint(value, labels));
    }
  }
  return sum;
}

Labels sorted(Labels labels) {
  std::ranges::sort(labels);
  return labels;
}

}  // namespace

uint64_t fingerprint(Value value, const Labels& labels) {
  return derive_identity(hash_contents(value, labels), static_cast<uint64_t>(value.tag()));
}

uint64_t fingerprint(std::span<const Value> members, const Labels& labels) {
  uint64_t sum = 0;
  for (const Value member : members) {
    sum += fingerprint(member, labels);
  }
  return sum;
}

uint64_t fingerprint(const Instance& instance, const Labels& labels) {
  uint64_t hash = hash_text(instance.entity->name);
  for (const Field& field : instance.entity->fields) {
    hash = derive_identity(hash, field.attribute->is_relation()
                                     ? fingerprint(instance.members(field.slot), labels)
                                     : fingerprint(instance.slot(field.slot), labels));
  }
  return hash;
}

// Colour refinement: it ends once a round splits no class of instances.
bool have_same_shape(const Snapshot& left, const Snapshot& right) {
  Labels left_labels(left.instances.size());
  Labels right_labels(right.instances.size());
  size_t classes = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    left_labels = refine(left, left_labels);
    right_labels = refine(right, right_labels);
    Labels all = sorted(left_labels);
    if (all != sorted(right_labels)) {
      return false;
    }
    const size_t distinct = std::ranges::unique(all).begin() - all.begin();
    if (std::exchange(classes, distinct) == distinct) {
      break;
    }
  }
  return hash_variables(left, left_labels) == hash_variables(right, right_labels);
}

}  // namespace floe

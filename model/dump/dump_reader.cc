#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/dump/readers.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Tag = Value::Tag;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Value require(Value value, Tag tag, std::string_view what) {
  if (!value.is(tag)) {
    throw Malformed(fmt::format("{} cannot be {}", what, describe_type(value)));
  }
  return value;
}

// Unset if an optional one is absent.
Value part(Value object, std::string_view key, Tag tag, bool is_optional = false) {
  const Value* found = object.as_dict().find(key);
  if (found == nullptr && !is_optional) throw Malformed(fmt::format("`{}` is missing", key));
  if (found != nullptr && !found->is(tag)) require(*found, tag, fmt::format("`{}`", key));
  return found == nullptr ? Value() : *found;
}

std::span<const Value> optional_list(Value object, std::string_view key) {
  const Value list = part(object, key, Tag::kList, /*is_optional=*/true);
  return list.is_ready() ? list.as_list() : std::span<const Value>();
}

class DumpReader {
 public:
  DumpReader(Value document, StoredModel& model) : document_(document), model_(model) {}

  void read() {
    const Value format = part(document_, "format", Tag::kInteger, /*is_optional=*/true);
    if (format.is_ready() && format.as_integer() != 1) {
      throw Malformed(
          fmt::format("its format is {}, which is newer than this floe", describe(format)));
    }
    const std::span<const Value> entries = part(document_, "instances", Tag::kList).as_list();
    object_texts_ = optional_list(document_, "objects");
    create_instances(entries);
    for (const Value value : optional_list(document_, "shared")) shared_.push_back(decode(value));
    for (const auto& [name, value] : part(document_, "variables", Tag::kDict).as_dict().entries()) {
      model_.add_variable(name.as_string(), decode(value));
    }
    for (size_t i = 0; i < entries.size(); ++i) fill(*instances_[i], entries[i]);
    read_indexes();
    const std::span<const Value> creators = optional_list(document_, "creators");
    for (size_t i = 0; i < std::min(creators.size(), instances_.size()); ++i) {
      instances_[i]->creator = creators[i].is(Tag::kNull) ? nullptr : instance(creators[i]);
    }
  }

 private:
  void create_instances(std::span<const Value> entries) {
    std::vector<const Entity*> entities;
    for (const Value entry : entries) {
      require(entry, Tag::kDict, "an instance");
      Entity& entity = model_.entity(part(entry, "type", Tag::kString).as_string());
      entities.push_back(&entity);
      for (const bool is_relation : {false, true}) {
        const Value fields = part(entry, is_relation ? "relations" : "attributes", Tag::kDict);
        for (const auto& [name, value] : fields.as_dict().entries()) {
          if (model_.field(entity, name.as_string(), is_relation).attribute->is_relation() !=
              is_relation) {
            throw Malformed(fmt::format("`{}` is an attribute and a relation", name.as_string()));
          }
        }
      }
    }
    for (size_t i = 0; i < entries.size(); ++i) {
      instances_.push_back(&model_.add_instance(*entities[i]));
      const auto id = static_cast<uint64_t>(part(entries[i], "id", Tag::kInteger).as_integer());
      if (id != i) displaced_[id] = instances_.back();
    }
  }

  void fill(Instance& target, Value entry) {
    const Entity& entity = *target.entity;
    for (const auto& [name, value] : part(entry, "attributes", Tag::kDict).as_dict().entries()) {
      target.slot(entity.find(name.as_string())->slot) = decode(value);
    }
    for (const auto& [name, list] : part(entry, "relations", Tag::kDict).as_dict().entries()) {
      members_.clear();
      for (const Value member : require(list, Tag::kList, "a relation").as_list()) {
        members_.push_back(member.is(Tag::kDict) ? decode(member) : Value::of(instance(member)));
      }
      model_.set_members(target, *entity.find(name.as_string()), members_);
    }
  }

  void read_indexes() {
    const Value indexes = part(document_, "indexes", Tag::kDict, /*is_optional=*/true);
    if (!indexes.is_ready()) return;
    for (const auto& [entity, names] : indexes.as_dict().entries()) {
      std::vector<std::string_view> key;
      for (const Value name : require(names, Tag::kList, "an index").as_list()) {
        key.push_back(require(name, Tag::kString, "a part of an index").as_string());
      }
      model_.add_index(model_.entity(entity.as_string()), key);
    }
  }

  [[nodiscard]] Instance* instance(Value id) const {
    const auto number = static_cast<uint64_t>(require(id, Tag::kInteger, "an id").as_integer());
    if (const auto found = displaced_.find(number); found != displaced_.end()) return found->second;
    if (number >= instances_.size()) {
      throw Malformed(fmt::format("no instance has the id {}", describe(id)));
    }
    return instances_[number];
  }

  Value decode(Value value) {
    ValueArena& values = model_.values();
    if (value.is(Tag::kList)) {
      std::vector<Value> items;
      for (const Value item : value.as_list()) items.push_back(decode(item));
      return std::ranges::equal(items, value.as_list(), &Value::is_same) ? value
                                                                         : values.list(items);
    }
    if (!value.is(Tag::kDict)) return value;
    std::vector<Dict::Entry> entries;
    bool is_plain = true;
    for (const auto& [key, item] : value.as_dict().entries()) {
      const std::string_view name = key.as_string();
      if (name.starts_with('$') && !name.starts_with("$$")) return decode_marker(name, item);
      entries.push_back(
          {name.starts_with('$') ? values.string(name.substr(1)) : key, decode(item)});
      is_plain = is_plain && entries.back().key.is_same(key) && entries.back().value.is_same(item);
    }
    return is_plain ? value : values.dict(entries);
  }

  Value decode_marker(std::string_view name, Value argument) {
    if (name == "$ref") return Value::of(instance(argument));
    if (name == "$shared") {
      const auto number =
          static_cast<uint64_t>(require(argument, Tag::kInteger, name).as_integer());
      if (number >= shared_.size()) throw Malformed("a shared value is missing");
      return shared_[number];
    }
    if (name == "$unknown") return model_.values().unknown();
    const std::string_view text = require(argument, Tag::kString, name).as_string();
    if (name == "$float")
      return model_.values().real(std::strtod(std::string(text).c_str(), nullptr));
    if (name != "$opaque") throw Malformed(fmt::format("`{}` means nothing", name));
    if (object_texts_.empty()) return model_.add_object(text, "");
    const Value repr = require(object_texts_.front(), Tag::kString, "an object's text");
    object_texts_ = object_texts_.subspan(1);
    return model_.add_object(text, repr.as_string());
  }

  Value document_;
  StoredModel& model_;
  std::vector<Instance*> instances_;
  std::vector<Value> shared_;
  absl::flat_hash_map<uint64_t, Instance*> displaced_;  // By id, where that is not their place.
  std::span<const Value> object_texts_;                 // The texts that are still to come.
  std::vector<Value> members_;                          // Scratch.
};

}  // namespace

absl::Status read_dump(Value document, StoredModel& model) try {
  DumpReader(require(document, Tag::kDict, "a dump"), model).read();
  return absl::OkStatus();
} catch (const Malformed& fault) {
  return absl::InvalidArgumentError(fault.what());
}

}  // namespace floe

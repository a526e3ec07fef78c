#include "model/dump/dump.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/dump/json_writer.h"
#include "model/dump/value_writer.h"

namespace floe {
namespace {

// The text that all instances of an entity share. Names are identifiers, so none needs escaping.
struct Layout {
  struct Column {
    std::string key;  // With a comma before it.
    uint32_t slot;
  };

  explicit Layout(const Entity& entity) : type(R"(,"type":")" + entity.name + '"') {
    for (const Field& field : entity.fields) {
      if (!field.attribute->is_hidden()) {
        (field.attribute->is_relation() ? relations : attributes)
            .push_back({",\"" + field.attribute->name + "\":", field.slot});
      }
    }
  }

  std::string type;
  std::vector<Column> attributes;
  std::vector<Column> relations;
};

// The large values that the model holds more than once.
std::vector<Value> find_shared(const Snapshot& model) {
  constexpr uint64_t kLightestShared = 256;
  absl::flat_hash_map<uint64_t, size_t> uses;
  std::vector<Value> shared;
  std::vector<Value> pending;
  const auto note = [&](Value value) {
    const size_t count = value.weight() < kLightestShared ? 0 : ++uses[value.bits()];
    if (count == 1 || count == 2) (count == 1 ? pending : shared).push_back(value);
  };
  for (const Snapshot::Variable& variable : model.namespaces.front().variables)
    note(variable.value);
  for (const Instance* instance : model.instances) {
    for (const Field& field : instance->entity->fields) note(instance->slot(field.slot));
  }
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (value.is(Value::Tag::kList)) std::ranges::for_each(value.as_list(), note);
    if (value.is(Value::Tag::kDict))
      std::ranges::for_each(value.as_dict().entries(), note, &Dict::Entry::value);
  }
  return shared;
}

class DumpWriter {
 public:
  explicit DumpWriter(const Sink& sink) : json_(sink) {}

  void write(const Snapshot& model, Sharing sharing) {
    json_.verbatim("{\"format\":1,\n");
    if (sharing == Sharing::kKept) write_shared(model);
    json_.verbatim("\"variables\":");
    json_.begin_object();
    for (const auto& [name, value] : model.namespaces.front().variables) {
      json_.key(name);
      write(value);
    }
    json_.end_object();
    json_.verbatim(",\n\"instances\":[");
    std::string_view separator = "\n";
    for (const Instance* instance : model.instances) {
      json_.verbatim(std::exchange(separator, ",\n"));
      write(*instance);
    }
    json_.verbatim("],\n\"indexes\":");
    write_indexes();
    json_.verbatim(",\n\"creators\":");
    json_.begin_array();
    for (const Instance* instance : model.instances) {
      instance->creator == nullptr ? json_.null() : json_.count(instance->creator->id);
    }
    json_.end_array();
    json_.verbatim(",\n\"objects\":");
    json_.begin_array();
    for (const Opaque* object : objects_) {
      json_.string(object->contents());
    }
    json_.end_array();
    json_.verbatim("}\n");
    json_.flush();
  }

 private:
  // Each comes after those that it holds, as it is heavier.
  void write_shared(const Snapshot& model) {
    std::vector<Value> shared = find_shared(model);
    std::ranges::stable_sort(shared, {}, &Value::weight);
    json_.verbatim("\"shared\":");
    json_.begin_array();
    for (const Value value : shared) {
      write(value);
      shared_numbers_.emplace(value.bits(), shared_numbers_.size());
    }
    json_.end_array();
    json_.verbatim(",\n");
  }

  void write(Value value) {
    const auto is_shared = [this](Value item) {
      return !shared_numbers_.empty() && shared_numbers_.contains(item.bits());
    };
    const auto write_marker = [&](Value marked) {
      if (is_shared(marked)) return json_.key("$shared").count(shared_numbers_[marked.bits()]);
      if (marked.is(Value::Tag::kInstance)) {
        return json_.key("$ref").count(marked.as_instance().id);
      }
      objects_.push_back(&marked.as_opaque());
      json_.key("$opaque").string(marked.as_opaque().type_name());
    };
    if (!is_shared(value)) return write_value(value, json_, write_marker, is_shared);
    json_.begin_object();
    write_marker(value);
    json_.end_object();
  }

  void write(std::span<const Value> members) {
    json_.begin_array();
    for (const Value member : members) {
      member.is(Value::Tag::kInstance) ? json_.count(member.as_instance().id) : write(member);
    }
    json_.end_array();
  }

  void write(const Instance& instance) {
    const auto [entry, is_new] = layouts_.try_emplace(instance.entity, *instance.entity);
    if (is_new && !instance.entity->indexes.empty()) {
      indexed_.push_back(instance.entity);
    }
    const Layout& layout = entry->second;
    json_.verbatim(R"({"id":)");
    json_.count(instance.id);
    json_.verbatim(layout.type);

    json_.verbatim(R"(,"attributes":{)");
    bool is_first = true;
    const auto write_key = [&](std::string_view key) {
      json_.verbatim(key.substr(std::exchange(is_first, false) ? 1 : 0));
    };
    for (const auto& [key, slot] : layout.attributes) {
      write_key(key);
      write(instance.slot(slot));
    }

    json_.verbatim(R"(},"relations":{)");
    is_first = true;
    for (const auto& [key, slot] : layout.relations) {
      if (const std::span<const Value> members = instance.members(slot); !members.empty()) {
        write_key(key);
        write(members);
      }
    }
    json_.verbatim("}}");
  }

  void write_indexes() {
    json_.begin_object();
    for (const Entity* entity : indexed_) {
      json_.key(entity->name).begin_array();
      for (const uint32_t slot : entity->indexes.front().slots) {
        json_.string(entity->fields[slot].attribute->name);
      }
      json_.end_array();
    }
    json_.end_object();
  }

  JsonWriter json_;
  absl::flat_hash_map<const Entity*, Layout> layouts_;
  std::vector<const Entity*> indexed_;
  std::vector<const Opaque*> objects_;
  absl::flat_hash_map<uint64_t, size_t> shared_numbers_;
};

}  // namespace

void write_dump(const Snapshot& model, const Sink& sink, Sharing sharing) {
  DumpWriter(sink).write(model, sharing);
}

}  // namespace floe

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "model/dump/readers.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr std::array<std::string_view, 1> kKey = {"id"};

// `type[agent,name=value],v=3` without its `,v=3`.
Value without_version(Value id, ValueArena& values) {
  if (!id.is(Tag::kString)) return id;
  const std::string_view text = id.as_string();
  const size_t end = text.rfind(']') + 1;
  return text.substr(end).starts_with(",v=") ? values.string(text.substr(0, end)) : id;
}

// A requirement is an id itself. A reference has one.
std::string_view id_of(Value item) {
  const Value* id = item.is(Tag::kDict) ? item.as_dict().find("id") : &item;
  return id != nullptr && id->is(Tag::kString) ? id->as_string() : "";
}

Value normalise(std::string_view field, Value value, ValueArena& values) {
  if (field == "id") return without_version(value, values);
  if (!value.is(Tag::kList) || (field != "requires" && field != "references")) return value;
  std::vector<Value> items;
  for (const Value item : value.as_list()) items.push_back(without_version(item, values));
  std::ranges::stable_sort(items, {}, id_of);
  return values.list(items);
}

}  // namespace

absl::Status read_export(Value document, ExportDetail detail, StoredModel& model) {
  if (!document.is(Tag::kList)) return absl::InvalidArgumentError("it is not a list of resources");
  const bool is_exact = detail == ExportDetail::kExact;
  std::vector<const Entity*> entities;
  for (const Value resource : document.as_list()) {
    const std::string_view id = resource.is(Tag::kDict) ? id_of(resource) : "";
    if (id.empty()) {
      return absl::InvalidArgumentError(fmt::format("resource {} has no id", entities.size() + 1));
    }
    Entity& entity = model.entity(id.substr(0, id.find('[')));
    entities.push_back(&entity);
    for (const auto& [name, value] : resource.as_dict().entries()) {
      if (is_exact || name.as_string() != "version") model.field(entity, name.as_string(), false);
    }
    if (entity.indexes.empty()) model.add_index(entity, kKey);
  }
  for (size_t i = 0; i < entities.size(); ++i) {
    Instance& instance = model.add_instance(*entities[i]);
    for (const auto& [name, value] : document.as_list()[i].as_dict().entries()) {
      if (const Field* field = entities[i]->find(name.as_string())) {
        instance.slot(field->slot) =
            is_exact ? value : normalise(name.as_string(), value, model.values());
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace floe

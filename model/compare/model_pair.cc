#include "model/compare/model_pair.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

namespace floe {
namespace {

using Entities = std::array<const Entity*, 2>;  // By side. Null where there is no instance.

std::vector<Column> line_up_fields(const Entities& entities) {
  std::vector<Column> columns;
  absl::flat_hash_map<std::pair<std::string_view, bool>, size_t> places;
  for (const Side side : {kRight, kLeft}) {
    if (entities[side] == nullptr) continue;
    for (const Field& field : entities[side]->fields) {
      const Attribute& attribute = *field.attribute;
      if (attribute.is_hidden()) continue;
      const auto [place, is_new] =
          places.try_emplace({attribute.name, attribute.is_relation()}, columns.size());
      if (is_new) {
        columns.push_back({attribute.name, fingerprint(attribute.name), attribute.is_relation()});
      }
      columns[place->second].fields[side] = &field;
    }
  }
  return columns;
}

std::vector<const Column*> find_key(const Entities& entities, const std::vector<Column>& columns) {
  for (const Side side : {kRight, kLeft}) {
    if (entities[side] == nullptr || entities[side]->indexes.empty()) continue;
    const std::vector<uint32_t>& slots = entities[side]->indexes.front().slots;
    const Side other = side == kLeft ? kRight : kLeft;
    std::vector<const Column*> key;
    for (const Column& column : columns) {
      const Field* field = column.fields[side];
      if (field != nullptr && std::ranges::count(slots, field->slot) != 0 &&
          (entities[other] == nullptr || column.fields[other] != nullptr)) {
        key.push_back(&column);
      }
    }
    if (key.size() == slots.size()) return key;
  }
  return {};
}

}  // namespace

ModelPair::ModelPair(const Snapshot& left, const Snapshot& right, Criteria criteria)
    : models_{&left, &right}, criteria_(criteria) {
  line_up_entities();
  if (criteria.has_variables) line_up_variables();
}

void ModelPair::line_up_entities() {
  absl::flat_hash_map<std::string_view, Entities> by_name;
  for (const Side side : {kLeft, kRight}) {
    std::vector<bool> is_met;
    for (const Instance* instance : model(side).instances) {
      const Entity& entity = *instance->entity;
      if (entity.id >= is_met.size()) is_met.resize(entity.id + 1);
      if (!is_met[entity.id]) by_name[entity.name][side] = &entity;
      is_met[entity.id] = true;
    }
    kind_by_entity_[side].resize(is_met.size());
  }
  for (const auto& [name, entities] : by_name) {
    Kind& kind = kinds_.emplace_back(Kind{fingerprint(name), line_up_fields(entities), {}});
    kind.key = find_key(entities, kind.columns);
    for (const Side side : {kLeft, kRight}) {
      if (entities[side] != nullptr) kind_by_entity_[side][entities[side]->id] = &kind;
    }
  }
}

void ModelPair::line_up_variables() {
  for (const Side side : {kLeft, kRight}) {
    const std::vector<Snapshot::Namespace>& spaces = model(side).namespaces;
    // A dump has only the main file's.
    const size_t shared = std::min(model(kLeft).namespaces.size(), model(kRight).namespaces.size());
    for (const Snapshot::Namespace& space : std::span(spaces).first(shared)) {
      const std::string prefix = &space == spaces.data() ? "" : std::string(space.name) + "::";
      for (const auto& [name, value] : space.variables) {
        variables_[prefix + std::string(name)][side] = value;
      }
    }
  }
}

}  // namespace floe

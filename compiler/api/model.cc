#include "compiler/api/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "compiler/api/bridge.h"
#include "model/dump/dump.h"

namespace floe::compiler {

Value Model::variable(std::string_view name) const {
  const size_t split = name.rfind("::");
  const bool is_qualified = split != std::string_view::npos;
  const std::string_view space_name = is_qualified ? name.substr(0, split) : "__config__";
  const std::string_view own_name = is_qualified ? name.substr(split + 2) : name;

  const std::vector<Snapshot::Namespace>& spaces = state_->compilation.model()->namespaces;
  const auto space = std::ranges::find(spaces, space_name, &Snapshot::Namespace::name);
  if (space != spaces.end()) {
    const auto found = std::ranges::find(space->variables, own_name, &Snapshot::Variable::name);
    if (found != space->variables.end()) {
      return Bridge::wrap(found->value);
    }
  }
  throw Error(fmt::format("the model has no variable `{}`", name));
}

std::vector<Value> Model::instances(std::string_view entity) const {
  const std::deque<Entity>& entities = state_->compilation.schema().entities;
  const auto wanted = std::ranges::find(entities, entity, &Entity::name);
  if (wanted == entities.end()) {
    throw Error(fmt::format("the model has no entity `{}`", entity));
  }
  std::vector<Value> found;
  for (Instance* instance : state_->compilation.model()->instances) {
    if (instance->entity->is_a(*wanted)) {
      found.push_back(Bridge::wrap(floe::Value::of(instance)));
    }
  }
  return found;
}

Value Model::attribute(Value instance, std::string_view name) const {
  const Field& field = Bridge::field(instance, name);
  if (!field.attribute->is_relation()) {
    return Bridge::wrap(Bridge::unwrap(instance).as_instance().slot(field.slot));
  }
  if (field.attribute->shape == Attribute::Shape::kMany) {
    throw Error(fmt::format("`{}` can have many members", field.attribute->full_name()));
  }
  const std::vector<Value> held = members(instance, name);
  return held.empty() ? Value() : held.front();
}

std::vector<Value> Model::members(Value instance, std::string_view relation) const {
  const Field& field = Bridge::field(instance, relation);
  if (!field.attribute->is_relation()) {
    throw Error(fmt::format("`{}` is not a relation", field.attribute->full_name()));
  }
  return Bridge::wrap(Bridge::unwrap(instance).as_instance().members(field.slot));
}

void Model::dump(std::ostream& out) const {
  if (state_->compilation.model()->greatest_weight() > state_->memory_mib << 20) {
    throw Error(fmt::format("written out in full, a value would take more than {} MiB",
                            state_->memory_mib));
  }
  write_dump(*state_->compilation.model(), [&](std::string_view text) {
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
  });
}

}  // namespace floe::compiler

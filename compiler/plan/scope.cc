#include "compiler/plan/scope.h"

namespace floe {

std::string Namespace::full_name(std::string_view bare_name) const {
  std::string result;
  result.reserve(name().size() + 2 + bare_name.size());
  result.append(name()).append("::").append(bare_name);
  return result;
}

const Namespace* Namespace::qualifier_of(std::string_view path) const {
  const auto found = visible.find(qualifier(path));
  return found == visible.end() ? nullptr : found->second;
}

Place find_in_blocks(const Scope& scope, std::string_view name) {
  uint32_t hops = 0;
  for (const Scope* block = &scope; block != nullptr; block = block->parent) {
    if (const Scope::Variable* variable = block->find_here(name)) {
      return {variable, block->is_global, hops};
    }
    hops += block->kind == Scope::Kind::kLoop ? 1 : 0;
  }
  return {};
}

Place find_at_top_level(const Scope& scope, std::string_view path) {
  const Namespace* space = is_qualified(path) ? scope.space->qualifier_of(path) : scope.space;
  if (space == nullptr) {
    return {};
  }
  return {space->scope.find_here(without_qualifier(path)), true, 0};
}

std::vector<std::string_view> visible_names(const Scope& scope, std::string_view path) {
  std::vector<std::string_view> names;
  const auto add_variables = [&](const Scope& block) {
    for (const Scope::Variable& variable : block.variables) {
      names.push_back(variable.name);
    }
  };
  if (is_qualified(path)) {
    if (const Namespace* space = scope.space->qualifier_of(path)) {
      add_variables(space->scope);
    }
    return names;
  }
  if (scope.entity != nullptr) {
    names = scope.entity->attribute_names();
    names.emplace_back("self");
    add_variables(scope.space->scope);
  }
  for (const Scope* block = &scope; block != nullptr; block = block->parent) {
    add_variables(*block);
  }
  return names;
}

}  // namespace floe

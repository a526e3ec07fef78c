#include "compiler/lsp/declarations.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>

namespace floe::lsp {

Span span_of(const Declaration& declaration, const Program& program) {
  return std::visit(
      [&](auto meaning) {
        if constexpr (requires { meaning->site; }) {
          return program.span(meaning->site);
        } else if constexpr (requires { meaning->span; }) {
          return meaning->span;
        } else {
          return Span{};
        }
      },
      declaration);
}

bool is_built_in_type(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"string", "int", "float", "number", "bool", "list", "dict"});
  return std::ranges::count(kNames, name) != 0;
}

std::vector<const Attribute*> attributes_named(std::string_view name, const Program& program) {
  std::vector<const Attribute*> found;
  for (const Attribute& attribute : program.schema.attributes) {
    if (attribute.name == name && attribute.owner != nullptr) found.push_back(&attribute);
  }
  return found;
}

bool Member::is_required() const {
  return default_from == nullptr && (!attribute->is_delayed() || attribute->lower != 0);
}

Member member_of(const Entity& entity, const Attribute& attribute) {
  const Field* field = entity.is_laid_out() ? entity.find(attribute.name) : nullptr;
  const Value value = field != nullptr ? field->default_value : attribute.default_value;
  if (!value.is_ready()) return {&attribute, nullptr};
  for (const Entity* ancestor : entity.lineage()) {
    const Attribute* declared = ancestor->declared(attribute.name);
    if (declared != nullptr && declared->default_value.is_same(value)) {
      return {&attribute, declared};
    }
  }
  return {&attribute, &attribute};
}

std::vector<Member> members_of(const Entity& entity, Analysis& analysis) {
  std::vector<Member> members;
  absl::flat_hash_set<std::string_view> seen;
  for (const Entity* ancestor : entity.lineage()) {
    for (const Attribute* declared : ancestor->attributes) {
      if (declared->is_hidden() || !seen.insert(declared->name).second) continue;
      const Attribute* winner = analysis.types().hierarchy().find_exactly(entity, declared->name);
      members.push_back(member_of(entity, winner == nullptr ? *declared : *winner));
    }
  }
  // Each entity has `requires` and `provides`, which belong last.
  std::ranges::stable_sort(members, {}, [](const Member& member) {
    return member.is_required() ? 0 : member.attribute->owner->id != 0 ? 1 : 2;
  });
  return members;
}

std::vector<Member> keys_of(const Entity& entity, Analysis& analysis) {
  absl::flat_hash_set<std::string_view> keys;
  for (const Entity* ancestor : entity.lineage()) {
    for (const Index* index : ancestor->own_indexes) {
      keys.insert(index->attributes.begin(), index->attributes.end());
    }
  }
  std::vector<Member> members = members_of(entity, analysis);
  std::erase_if(members,
                [&](const Member& member) { return !keys.contains(member.attribute->name); });
  return members;
}

std::optional<std::string> file_named_by(const TypedNode& argument, Analysis& analysis) {
  const TypedNode* call = argument.parent;
  if (call == nullptr || call->op != Op::kCall || !argument.type.literal.is(Value::Tag::kString)) {
    return std::nullopt;
  }
  const std::string_view plugin = analysis.types().callee(call->as<CallNode>());
  const bool is_template = plugin == "std::template";
  if (!is_template && plugin != "std::source" && plugin != "std::file") return std::nullopt;
  const auto path =
      analysis.code().locate(is_template ? "templates" : "files", argument.type.literal.as_string(),
                             argument.scope->space->name());
  if (!path || !is_present(*path) || is_folder(*path)) return std::nullopt;
  return *path;
}

}  // namespace floe::lsp

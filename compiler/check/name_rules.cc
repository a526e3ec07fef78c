#include "compiler/check/name_rules.h"

#include <fmt/core.h>

#include "compiler/check/operator_rules.h"
#include "compiler/check/words.h"
#include "compiler/plan/errors.h"

namespace floe {
namespace {

// A module's entity may count on what its users' descendants add. Its docstring then says so.
bool is_left_to_users(const Entity& entity, std::string_view attribute, const Program& program) {
  const ast::EntityDefinition* definition = program.definitions.entities[entity.id];
  if (definition == nullptr || !definition->docstring.is_located()) return false;
  const Namespace& home = *program.namespace_by_name.at(qualifier(entity.name));
  return home.number != 0 &&
         has_word(home.unit.file->source->text_of(definition->docstring), attribute);
}

}  // namespace

bool lacks_attribute(Inspection& in, const ValueType& owner, std::string_view name) {
  if (name == "self" || !owner.may_be(kind::kInstance) ||
      in.program.definitions.lost_names.contains(name)) {
    return false;
  }
  const Entity* entity = owner.entity;
  if (entity == nullptr || entity->id == 0) {
    return !in.is_library() && !in.lacks_modules && !in.types.hierarchy().is_declared(name);
  }
  if (in.types.member(owner, name).attribute != nullptr || in.program.may_hide(*entity, name)) {
    return false;
  }
  return owner.is_exact || !is_left_to_users(*entity, name, in.program);
}

void check_variable_exists(Inspection& in, const TypedNode& node) {
  in.fault(Lint::kUndefinedName, undefined_error(node.as<UndefinedNode>(), in.span(node)), node);
}

void check_expression_is_valid(Inspection& in, const TypedNode& node) {
  in.fault(Lint::kInvalidExpression, *node.as<InvalidNode>().error, node);
}

void check_attribute_exists(Inspection& in, const TypedNode& node) {
  if (node.attribute != nullptr) return;
  const AttributeNode& path =
      node.op == Op::kRelationLookup ? *node.as<LookupNode>().relation : node.as<AttributeNode>();
  const TypedNode& owner = node.operand(0);
  // An unknown has no attributes either.
  const Doubts doubts = owner.type.doubts & doubt::kChanged;
  if (!owner.type.may_be(kind::kInstance)) {
    if (is_tested_setting(owner)) return;
    in.fault(
        Lint::kWrongType,
        wrong_kind_error(in, owner, fmt::format("`.{}` needs one instance before it", path.name))
            .with_help(owner.type.is(kind::kList) ? "go through the list with `for`" : ""),
        node, doubts);
  } else if (lacks_attribute(in, owner.type, path.name)) {
    const Entity* entity = owner.type.entity;
    in.fault(Lint::kUndefinedAttribute,
             entity != nullptr
                 ? no_attribute_error(*entity, path.name, path.name_span)
                 : Diagnostic::error(Fault::kNotFound, path.name_span,
                                     fmt::format("no entity has an attribute `{}`", path.name)),
             node, entity == nullptr || in.is_library() ? doubt::kAlways : doubts);
  }
}

}  // namespace floe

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

void check_named_attribute(Inspection& in, const TypedNode& call) {
  const auto& plan = call.as<CallNode>();
  const std::string_view plugin = in.types.callee(plan);
  const bool takes_list = plugin == "std::key_sort" || plugin == "std::select";
  if ((!takes_list && plugin != "std::attr") || plan.positional != 2) return;
  const ValueType owner = takes_list ? call.operand(0).type.item() : call.operand(0).type;
  const TypedNode& key = call.operand(1);
  if (owner.entity == nullptr || !owner.is(kind::kInstance) ||
      !key.type.literal.is(Value::Tag::kString) || is_tested_setting(key)) {
    return;
  }
  const std::string_view path = key.type.literal.as_string();
  const std::string_view name = path.substr(0, path.find('.'));
  // The proxy of an instance has private members of its own.
  if (name.starts_with('_') || !lacks_attribute(in, owner, name)) return;
  // The list may be empty, and the instance an unknown.
  in.findings.warn(Lint::kUndefinedAttribute,
                   no_attribute_error(*owner.entity, name, in.span(key)));
}

}  // namespace floe

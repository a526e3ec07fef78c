#include "compiler/check/statement_rules.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "compiler/check/text_rules.h"
#include "compiler/types/fit.h"

namespace floe {
namespace {

// As a statement. A string is a comment there, and a lookup demands that its instance exists.
bool has_no_effect(const TypedNode& node) {
  switch (node.op) {
    case Op::kConstant:
      return !node.type.is(kind::kString);
    case Op::kChain:
    case Op::kNot:
    case Op::kIsDefined:
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kOwn:
    case Op::kAttribute:
      return true;
    default:
      return false;
  }
}

// A template may read any variable that its call can see.
absl::flat_hash_set<const Scope*> scopes_of_templates(TypedFile file) {
  absl::flat_hash_set<const Scope*> scopes;
  for (const TypedNode* node : file) {
    if (node->op != Op::kCall || !renders_template(node->as<CallNode>())) continue;
    const Scope* scope = node->scope;
    while (scope != nullptr && scopes.insert(scope).second) scope = scope->parent;
  }
  return scopes;
}

// Whether the attribute could take the value, and the variable is not just a copy of it.
bool suits(Inspection& in, const Attribute& attribute, const ValueType& value) {
  if (value.source == &attribute ||
      fit(accepted_by(attribute), value, in.types.hierarchy()) != Fit::kMaybe) {
    return false;
  }
  return attribute.is_relation() || !value.literal.is_ready() ||
         ValueType::of(attribute).is_any() || !in.literals.refusal(attribute.type, value.literal);
}

// A module may leave it to its users to implement an entity, or to choose what it offers for
// another module's.
bool is_left_to_users(Inspection& in, const Body& implementation, const Module& module) {
  return module_name(implementation.entity->name) != module.name ||
         !in.facts.is_implemented_at_home(*implementation.entity) ||
         in.facts.is_in_unread_file(module, in.project, without_qualifier(implementation.name));
}

}  // namespace

void check_effects(Inspection& in, const TypedNode& block) {
  for (const TypedNode& statement : block.operands) {
    if (!has_no_effect(statement)) continue;
    Finding& finding =
        in.findings.warn(Lint::kNoEffect, in.span(statement), "nothing uses this value");
    if (statement.op != Op::kChain) continue;
    const ChainNode::Link& link = statement.as<ChainNode>().links.front();
    if (link.op != ast::Operator::kEqual) continue;
    finding.diagnostic.with_help("write `=` to assign");
    finding.fix = {"write `=`", {{in.program.span(link.site), "="}}};
  }
}

void check_locals_for_attributes(Inspection& in, TypedFile file) {
  const absl::flat_hash_set<const Scope*> rendered = scopes_of_templates(file);
  for (const TypedNode* node : file) {
    const Scope& scope = *node->scope;
    const TypedVariable* variable = node->variable;
    if (node->op != Op::kAssignVariable || scope.entity == nullptr || variable == nullptr ||
        variable->scope != &scope || variable->is_read || variable->loop != nullptr ||
        rendered.contains(&scope)) {
      continue;
    }
    const std::string_view name = variable->declaration->name;
    const Attribute* meant = in.types.hierarchy().find_exactly(*scope.entity, name);
    if (meant == nullptr || !suits(in, *meant, node->operand(0).type)) continue;
    const Span span = in.span(*node);
    Finding& finding =
        in.findings.warn(Lint::kLocalForAttribute, span,
                         fmt::format("this sets a local variable that nothing reads, and not `{}`",
                                     meant->full_name()));
    finding.diagnostic.with_help(fmt::format("write `self.{}`", name));
    finding.fix = {finding.diagnostic.help, {{{span.begin, span.begin}, "self."}}};
  }
}

void check_implementations_are_used(Inspection& in, const Namespace& space) {
  const Definitions& definitions = in.program.definitions;
  if (in.lacks_modules || definitions.has_lost_implement) return;
  for (const Body* body : in.types.bodies(space)) {
    if (body->id >= definitions.implementations.size() || body->entity == nullptr ||
        in.facts.is_used(*body)) {
      continue;
    }
    const Module* module = in.project.module_of(space.name());
    if (module != nullptr && is_left_to_users(in, *body, *module)) continue;
    const ast::Implementation& syntax = *definitions.implementations[body->id];
    in.findings
        .warn(Lint::kUnusedImplementation, syntax.name.span,
              fmt::format("no `implement` uses `{}`, so it never runs", syntax.name.text))
        .diagnostic.with_help(fmt::format("add `implement {} using {}`, or remove it",
                                          syntax.entity.text, syntax.name.text));
  }
}

}  // namespace floe

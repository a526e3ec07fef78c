#include "compiler/types/typed_trees.h"

namespace floe {
namespace {

// The scope of an implementation, a file or the condition of an `implement`.
const Scope* scope_of(const Node& root) {
  return root.op == Op::kSelect  ? root.as<SelectNode>().scope
         : root.op == Op::kBlock ? root.as<BlockNode>().scope
                                 : nullptr;
}

// `d[k] is defined` is lowered to terms that share their site.
bool tests_entry(const Node& node) {
  return node.op == Op::kAnd && node.operands.size() == 3 &&
         node.operand(0).site == node.operand(1).site;
}

}  // namespace

std::span<const Body* const> TypedTrees::bodies(const Namespace& space) {
  if (bodies_.empty()) {
    bodies_.resize(program_.namespaces.size());
    const auto add = [&](const Body& body, const Namespace& home) {
      ++steps_;
      bodies_[home.number].push_back(&body);
    };
    for (const Body* file : program_.files) add(*file, *scope_of(*file->root)->space);
    for (const Body& body : program_.bodies) {
      const Scope* scope = body.root == nullptr ? nullptr : scope_of(*body.root);
      if (scope != nullptr && scope->kind == Scope::Kind::kInstance) add(body, *scope->space);
    }
    for (const Body* constraint : program_.constraints) {
      add(*constraint, *program_.namespace_by_name.at(qualifier(constraint->name)));
    }
  }
  return bodies_[space.number];
}

std::span<TypedNode* const> TypedTrees::nodes(const Namespace& space) {
  if (const auto known = files_.find(&space); known != files_.end()) return known->second;
  std::vector<TypedNode*> all;
  for (const Body* body : bodies(space)) {
    if (body->root->operands.empty()) continue;
    const Scope* scope = scope_of(*body->root);
    all.push_back(arena_->make(make(*body->root, scope == nullptr ? space.scope : *scope, nullptr,
                                    /*always_runs=*/scope == &space.scope)));
  }
  // It goes breadth first, since a run of `elif` nests to any depth.
  for (size_t i = 0; i < all.size(); ++i) {
    add_operands(*all[i]);
    for (TypedNode& operand : all[i]->operands) all.push_back(&operand);
  }
  steps_ += all.size();
  return all.empty() ? std::span<TypedNode*>() : files_[&space] = arena_->copy(all);
}

TypedNode TypedTrees::make(const Node& written, const Scope& scope, const TypedNode* parent,
                           bool always_runs) {
  const Node* node = written.op == Op::kItemOr ? &written.operand(0) : &written;
  if (node->op == Op::kSelfOr &&
      hierarchy_.find(*scope.entity, node->as<AttributeNode>().name).attribute == nullptr) {
    node = &node->operand(1);
  }
  TypedNode typed;
  typed.op = tests_entry(*node) ? Op::kIsDefined : node->op;
  typed.always_runs = always_runs;
  typed.node = node;
  typed.scope = &scope;
  typed.parent = parent;
  return typed;
}

void TypedTrees::add_operands(TypedNode& node) {
  if ((node.node->operands.empty() && node.op != Op::kConstruct) || node.op == Op::kSelfOr) return;
  operands_.clear();
  list_operands(node);
  node.operands = arena_->copy(operands_);
  if (node.op == Op::kBlock) {
    declare(*node.as<BlockNode>().scope);
  } else if (LoopNode::describes(node.op)) {
    const Scope& inner = *node.as<LoopNode>().scope;
    declare(inner);
    if (!inner.variables.empty()) variables_.at(Slot{&inner, 0}).loop = &node;
  } else if (node.op == Op::kAssignVariable) {
    const VariableNode& target = *node.as<AssignNode>().target;
    const auto found =
        variables_.find(slot_of(*node.scope, target.op == Op::kGlobal, target.hops, target.slot));
    if (found == variables_.end()) return;
    found->second.values.push_back(&node.operands.front());
    // What is left of a broken literal may be of another type than was meant.
    const Op value = node.operand(0).op;
    if ((value == Op::kConstant || value == Op::kList || value == Op::kDict) &&
        node.scope->space->unit.file->is_broken_at(program_.span(node.node->site))) {
      found->second.is_typed = true;
    }
  }
}

void TypedTrees::list_operands(const TypedNode& node) {
  const Node& plan = *node.node;
  if (node.op == Op::kConstruct) return list_arguments(node);
  if (tests_entry(plan)) {
    operands_.push_back(
        make(plan.operand(1).operand(0), *node.scope, &node, /*always_runs=*/false));
    return;
  }
  const bool is_loop = LoopNode::describes(node.op);
  const bool chooses = is_loop || node.op == Op::kIf || node.op == Op::kConditional ||
                       node.op == Op::kAnd || node.op == Op::kOr;
  const bool runs = node.always_runs && node.op != Op::kError;
  for (size_t i = 0; i < plan.operands.size(); ++i) {
    const Scope& scope = node.op == Op::kBlock ? *plan.as<BlockNode>().scope
                         : is_loop && i == 1   ? *plan.as<LoopNode>().scope
                                               : *node.scope;
    operands_.push_back(make(plan.operand(i), scope, &node, runs && (i == 0 || !chooses)));
  }
}

void TypedTrees::list_arguments(const TypedNode& constructor) {
  const auto& plan = constructor.as<ConstructNode>();
  const auto add = [&](size_t index, const Field* field) {
    const Node& value = plan.operand(index);
    if (field != nullptr && value.site == field->attribute->site) return;  // It is the default.
    operands_.push_back(make(value, *constructor.scope, &constructor, constructor.always_runs));
    operands_.back().receiver = field == nullptr ? nullptr : field->attribute;
  };
  for (size_t i = 0; i < plan.keys.size(); ++i) add(i, plan.keys[i]);
  for (size_t i = 0; i < plan.spreads; ++i) add(plan.keys.size() + i, nullptr);
  for (size_t i = 0; i < plan.others.size(); ++i) add(plan.strict + i, plan.others[i]);
  for (const Node* stray : plan.strays) {
    operands_.push_back(make(*stray, *constructor.scope, &constructor, /*always_runs=*/false));
  }
}

void TypedTrees::declare(const Scope& scope) {
  for (const Scope::Variable& declaration : scope.variables) {
    TypedVariable& variable = variables_[slot_of(scope, scope.is_global, 0, declaration.slot)];
    variable.declaration = &declaration;
    variable.scope = &scope;
    // Any file may have assigned it, so it stays of any type.
    variable.is_typed =
        scope.is_global && program_.qualified_assignments.contains(declaration.slot);
  }
}

TypedTrees::Slot TypedTrees::slot_of(const Scope& scope, bool is_global, uint32_t hops,
                                     uint32_t slot) {
  if (is_global) return {nullptr, slot};
  const Scope* frame = &scope;
  while (frame->kind == Scope::Kind::kBranch || hops != 0) {
    hops -= frame->kind == Scope::Kind::kLoop ? 1 : 0;
    frame = frame->parent;
  }
  return {frame, slot};
}

TypedVariable* TypedTrees::variable(const VariableNode& node, const Scope& scope) {
  return variable(slot_of(scope, node.op == Op::kGlobal, node.hops, node.slot));
}

TypedVariable* TypedTrees::variable(const Place& place, const Scope& scope) {
  nodes(*scope.space);
  return variable(slot_of(scope, place.is_global, place.hops, place.variable->slot));
}

TypedVariable* TypedTrees::variable(Slot slot) {
  auto found = variables_.find(slot);
  if (found == variables_.end() && slot.first == nullptr) {
    if (homes_.empty()) {
      for (const Namespace& space : program_.namespaces) note_globals(space);
    }
    if (slot.second < homes_.size() && homes_[slot.second] != nullptr) nodes(*homes_[slot.second]);
    found = variables_.find(slot);
  }
  return found == variables_.end() ? nullptr : &found->second;
}

void TypedTrees::note_globals(const Namespace& space) {
  ++steps_;
  homes_.resize(program_.global_count);
  for (const Scope::Variable& global : space.scope.variables) homes_[global.slot] = &space;
}

void TypedTrees::note_edit(std::span<const Namespace* const> edited) {
  for (const Namespace* space : edited) {
    if (!homes_.empty()) note_globals(*space);
  }
  files_.clear();
  variables_.clear();
  arena_ = std::make_unique<Arena>();
}

}  // namespace floe

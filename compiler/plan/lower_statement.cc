#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <variant>

#include "compiler/plan/lowering.h"

namespace floe {
namespace {

// The variable that `a.b.c` starts from.
std::string_view root_variable(const ast::Attribute& path) {
  const ast::Expression* object = path.object;
  while (const auto* inner = std::get_if<ast::Attribute>(&object->node)) {
    object = inner->object;
  }
  return std::get<ast::Variable>(object->node).name.text;
}

// The entity of a path from `self` along relations that hold exactly one instance, or else null.
const Entity* certain_entity(const Node& path, const Scope& scope, const Schema& schema) {
  if (path.op != Op::kAttribute && path.op != Op::kOwn) {
    return path.op == Op::kSelf ? scope.entity : nullptr;
  }
  const Entity* owner =
      path.op == Op::kOwn ? scope.entity : certain_entity(path.operand(0), scope, schema);
  const Attribute* relation =
      owner == nullptr ? nullptr : schema.find(*owner, path.as<AttributeNode>().name);
  return relation != nullptr && relation->shape == Attribute::Shape::kOne ? relation->type.entity
                                                                          : nullptr;
}

}  // namespace

Lowering::Lowering(Program& program, ValueArena& constants, Symbols& symbols,
                   Diagnostics& diagnostics, std::optional<uint64_t> shuffle_seed)
    : program_(program), constants_(constants), symbols_(symbols), diagnostics_(diagnostics) {
  if (shuffle_seed) {
    shuffler_.emplace(*shuffle_seed);
  }
}

void note_read_relations(Program& program) {
  std::vector<bool> is_name_read(program.schema.name_uses.size());
  for (const Namespace& space : program.namespaces) {
    for (const NameId name : space.reads) {
      is_name_read[static_cast<uint32_t>(name)] = true;
    }
  }
  program.is_read.clear();
  for (const Attribute* relation : program.schema.relations) {
    program.is_read.push_back(is_name_read[static_cast<uint32_t>(relation->name_id)]);
  }
}

void Lowering::move_reads_to(Namespace& space) {
  space.reads.insert(space.reads.end(), read_names_.begin(), read_names_.end());
  read_names_.clear();
}

void Lowering::lay_out_searched() {
  if (searched_relations_.empty()) {
    return;
  }
  Schema& schema = program_.schema;
  for (const Attribute* relation : schema.relations) {
    if (searched_relations_.contains(relation->name_id)) {
      schema.lay_out(*relation->type.entity);
    }
  }
}

void Lowering::lay_out_remaining(std::span<Entity* const> parents_first) {
  lay_out_searched();
  // A plugin can return any dataclass.
  std::vector<bool> is_dataclass(parents_first.size());
  for (const Entity* entity : parents_first) {
    const auto is_base = [&](const Entity* parent) {
      return is_dataclass[parent->id] || parent->name == "std::Dataclass";
    };
    if (std::ranges::any_of(entity->parents, is_base)) {
      is_dataclass[entity->id] = true;
      program_.dataclasses.push_back(entity);
      program_.schema.lay_out(*entity);
    }
  }
}

void Lowering::declare_file(Namespace& space) {
  space.scope.space = &space;
  space.scope.is_global = true;
  space.scope.frame_size = &program_.global_count;
  declare_assigned(space.scope, space.unit.syntax().statements);
}

// A file starts from its first statement, and a relation's annotations are statements too.
void Lowering::lower_file(Namespace& space, Body& body) {
  program_.begin(body);
  space.scope.results = &body.frame_size;
  Writes writes;
  Nodes statements = lower_statements(space.unit.syntax().statements, space.scope, writes);
  for (const ast::RelationDefinition& relation : space.unit.syntax().relations) {
    for (const ast::ExpressionPtr annotation : relation.annotations) {
      statements.push_back(
          make(Op::kAnnotation, annotation->span, {lower(*annotation, space.scope)}));
    }
  }
  std::ranges::stable_sort(statements, {},
                           [&](const Node* node) { return program_.span(node->site).begin; });
  if (shuffler_) {
    std::ranges::shuffle(statements, *shuffler_);
  }
  body.root = make_block(statements, &space.scope);
}

void Lowering::lower_implementation(const Namespace& space, const ast::Block& block, Body& body) {
  Scope& scope = open_body(Scope::Kind::kInstance, space, body);
  declare_assigned(scope, block);
  Writes writes;
  body.root = lower_block(block, scope, writes);
}

void Lowering::lower_selection(const Namespace& space, const ast::Expression& condition,
                               std::span<const Body* const> implementations, Body& body) {
  Scope& scope = open_body(Scope::Kind::kInstance, space, body);
  auto* select = make<SelectNode>(Op::kSelect, condition.span, {lower(condition, scope)});
  select->scope = &scope;
  select->implementations = constants_.arena().copy(implementations);
  body.root = select;
}

void Lowering::lower_constraint(const Namespace& space, const ast::TypeDefinition& definition,
                                Body& body) {
  Scope& scope = open_body(Scope::Kind::kConstraint, space, body);
  declare(scope, {"self", {}});
  constraint_reads_.clear();
  body.root = lower(*definition.constraint, scope);
  if (!constraint_reads_.contains("self") && !constraint_reads_.contains(definition.name.text)) {
    diagnostics_.error(Fault::kType, definition.constraint->span,
                       fmt::format("the constraint of `{}` does not mention `self`", body.name));
  }
}

Scope& Lowering::open_scope(Scope::Kind kind, const Scope& around, uint32_t* frame_size) {
  Scope& scope = program_.scopes.emplace_back();
  scope.kind = kind;
  scope.space = around.space;
  scope.parent = &around;
  scope.entity = around.entity;
  scope.is_in_constraint = around.is_in_constraint;
  scope.is_partial = around.is_partial;
  scope.is_global = around.is_global && kind == Scope::Kind::kBranch;
  scope.frame_size = frame_size;
  scope.results = kind == Scope::Kind::kBranch ? around.results : frame_size;
  return scope;
}

Scope& Lowering::open_body(Scope::Kind kind, const Namespace& space, Body& body) {
  program_.begin(body);
  Scope& scope = program_.scopes.emplace_back();
  scope.kind = kind;
  scope.space = &space;
  scope.entity = body.entity;
  scope.is_in_constraint = kind == Scope::Kind::kConstraint;
  scope.is_partial = kind == Scope::Kind::kInstance && body.entity == nullptr;
  scope.frame_size = &body.frame_size;
  scope.results = &body.frame_size;
  return scope;
}

Scope::Variable& Lowering::declare(Scope& scope, const ast::Name& name) {
  const auto [entry, is_new] = scope.position_by_name.emplace(name.text, scope.variables.size());
  if (is_new) {
    scope.variables.push_back({name.text, (*scope.frame_size)++, {}, {}});
  }
  Scope::Variable& variable = scope.variables[entry->second];
  if (variable.assignments.empty()) {
    variable.span = name.span;
  }
  return variable;
}

void Lowering::declare_assigned(Scope& scope, const ast::Block& block) {
  for (const ast::Statement& statement : block) {
    const auto* assign = std::get_if<ast::Assign>(&statement.node);
    const auto* target = assign ? std::get_if<ast::Variable>(&assign->target->node) : nullptr;
    if (target != nullptr && !is_qualified(target->name.text)) {
      declare(scope, target->name).assignments.push_back(program_.add_site(statement.span));
    }
  }
  if (scope.kind != Scope::Kind::kFile) {
    for (const Scope::Variable& variable : scope.variables) {
      warn_if_shadowing(scope, variable);
    }
  }
}

void Lowering::warn_if_shadowing(const Scope& scope, const Scope::Variable& variable) {
  Place outer = scope.parent == nullptr ? Place{} : find_in_blocks(*scope.parent, variable.name);
  if (outer.variable == nullptr) {
    outer = find_at_top_level(scope, variable.name);
  }
  if (outer.variable != nullptr) {
    diagnostics_
        .warning(Fault::kShadowing, program_.span(variable.assignments.front()),
                 fmt::format("`{}` shadows a variable of the same name", variable.name))
        .with_note("the outer one", program_.span(outer.variable->assignments.front()));
  }
}

// Every block but a file's starts from its last statement.
const Node* Lowering::lower_block(const ast::Block& block, Scope& scope, Writes& writes) {
  Nodes statements = lower_statements(block, scope, writes);
  std::ranges::reverse(statements);
  if (shuffler_) {
    std::ranges::shuffle(statements, *shuffler_);
  }
  return make_block(statements, &scope);
}

const Node* Lowering::make_block(const Nodes& statements, const Scope* scope) {
  auto* node = make<BlockNode>(Op::kBlock, Span{}, statements);
  node->scope = scope;
  return node;
}

// The statements come in the order of the text, and their writes from the last statement on.
Lowering::Nodes Lowering::lower_statements(const ast::Block& block, Scope& scope, Writes& writes) {
  Nodes statements;
  statements.reserve(block.size());
  Writes reversed;
  for (const ast::Statement& statement : block) {
    Writes own;
    statements.push_back(std::visit(
        [&](const auto& node) { return lower(node, statement.span, scope, own); }, statement.node));
    reversed.insert(reversed.end(), own.rbegin(), own.rend());
  }
  std::ranges::copy_if(
      std::views::reverse(reversed), std::back_inserter(writes),
      [&](const Write& write) { return scope.find_here(root_variable(*write.target)) == nullptr; });
  return statements;
}

const Node* Lowering::lower(const ast::Assign& assign, Span span, Scope& scope, Writes& writes) {
  if (const auto* target = std::get_if<ast::Attribute>(&assign.target->node)) {
    const ast::Name& name = target->name;
    writes.push_back({target, span});
    const Destination destination{.attribute = name, .owner = target->object};
    AttributeNode* node =
        make_attribute(assign.extends ? Op::kExtend : Op::kAssignAttribute, name, span,
                       {lower(*target->object, scope), lower(*assign.value, scope, &destination)});
    node->strict = 1;
    program_.writers.push_back({node->operand(1).site, span, name.text});
    return node;
  }

  const ast::Name& name = std::get<ast::Variable>(assign.target->node).name;
  const Node* value = lower(*assign.value, scope);
  const Place place =
      is_qualified(name.text) ? find_global(scope, name.text) : find_in_blocks(scope, name.text);
  if (place.variable == nullptr) {
    const Node* undefined = lower_name(name.text, name.span, scope);
    return undefined->op == Op::kError ? make_error(span, {value}) : undefined;
  }
  auto* node = make<AssignNode>(Op::kAssignVariable, span, {value});
  node->target = make_variable(place, name.span);
  const std::vector<Site>& sites = place.variable->assignments;
  const Site rival = program_.span(sites.front()) == span ? sites.back() : sites.front();
  node->rival = program_.span(rival) == span ? Site{} : rival;
  if (is_qualified(name.text)) {
    program_.qualified_assignments.emplace(place.variable->slot, node->site);
  }
  return node;
}

const Node* Lowering::lower(const ast::For& loop, Span span, Scope& scope, Writes& writes) {
  auto* node = make<LoopNode>(Op::kFor, span);
  Scope& inner = open_scope(Scope::Kind::kLoop, scope, &node->frame_size);
  node->scope = &inner;
  inner.is_partial |= !loop.variable.is_whole();
  declare(inner, loop.variable).assignments.push_back(program_.add_site(loop.variable.span));
  declare_assigned(inner, loop.body);
  Writes own_writes;
  node->operands =
      copy_to_arena(Nodes{lower(*loop.iterable, scope), lower_block(loop.body, inner, own_writes)});
  node->strict = 1;
  std::vector<const AttributeNode*> targets = lower_targets(own_writes, scope);
  std::erase(targets, nullptr);
  node->targets = copy_to_arena(targets);
  writes.insert(writes.end(), own_writes.begin(), own_writes.end());
  return node;
}

// An `elif` is an `if` in the `else`, which promises again what its own arm and the rest may write.
const Node* Lowering::lower(const ast::If& choice, Span /*span*/, Scope& scope, Writes& writes) {
  struct Arm {
    const Node* condition;
    const Node* body;
    size_t first_write;
  };
  std::vector<Arm> arms;
  for (const ast::If::Arm& arm : choice.arms) {
    Scope& inner = open_scope(Scope::Kind::kBranch, scope, scope.frame_size);
    declare_assigned(inner, arm.body);
    const size_t first_write = writes.size();
    arms.push_back({arm.condition == nullptr ? nullptr : lower(*arm.condition, scope),
                    lower_block(arm.body, inner, writes), first_write});
  }
  std::vector<const AttributeNode*> by_write = lower_targets(writes, scope);
  std::vector<const AttributeNode*> kept = by_write;
  std::erase(kept, nullptr);
  const Targets targets = copy_to_arena(kept);

  const Node* rest = make_block({}, nullptr);
  size_t count = 0;
  for (const Arm& arm : std::views::reverse(arms)) {
    for (; by_write.size() > arm.first_write; by_write.pop_back()) {
      count += by_write.back() == nullptr ? 0 : 1;
    }
    if (arm.condition == nullptr) {
      rest = arm.body;
      continue;
    }
    auto* node = make<IfNode>(Op::kIf, arm.condition->site, {arm.condition, arm.body, rest});
    node->strict = 1;
    node->targets = targets.last(count);
    rest = node;
  }
  return rest;
}

const Node* Lowering::lower(ast::ExpressionPtr expression, Span /*span*/, Scope& scope,
                            Writes& /*writes*/) {
  return lower(*expression, scope);
}

std::vector<const AttributeNode*> Lowering::lower_targets(std::span<const Write> writes,
                                                          Scope& scope) {
  std::vector<const AttributeNode*> targets(writes.size());
  absl::flat_hash_set<std::pair<std::string_view, std::string_view>> later;
  for (size_t i = writes.size(); i-- > 0;) {
    const ast::Attribute& target = *writes[i].target;
    const std::string_view root = root_variable(target);
    const std::string_view name = target.name.text;
    // A namespace that is not imported was reported with the assignment itself.
    if (is_qualified(root) && scope.space->qualifier_of(root) == nullptr) {
      continue;
    }
    const Node* object = lower(*target.object, scope);
    const Entity* entity = certain_entity(*object, scope, program_.schema);
    const bool is_idle = entity != nullptr && program_.schema.find(*entity, name) != nullptr &&
                         !program_.schema.use_of(program_.schema.name_id(name)).is_delayed;
    // Of promises that open and end side by side, the last decides when the list is free.
    const bool is_repeat = (object->op == Op::kSelf || VariableNode::describes(object->op)) &&
                           !later.emplace(root, name).second;
    if (!is_idle && !is_repeat) {
      targets[i] = make_attribute(Op::kAttribute, target.name, writes[i].span, {object});
    }
  }
  return targets;
}

}  // namespace floe

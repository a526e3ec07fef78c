#include "compiler/types/types.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <string>
#include <utility>
#include <variant>

#include "compiler/types/operator_types.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Whether the node's type depends on those of all its operands, on that of the first, or on none.
size_t count_inputs(const TypedNode& node) {
  switch (node.op) {
    case Op::kConstruct:
    case Op::kLookup:
    case Op::kBlock:
    case Op::kIf:
    case Op::kFor:
    case Op::kAssignVariable:
    case Op::kError:
      return 0;
    case Op::kRelationLookup:
    case Op::kAssignAttribute:
    case Op::kExtend:
      return 1;
    default:
      return node.operands.size();
  }
}

// The read of the variable that the node stands for, or that it falls back on.
const VariableNode* variable_read(const TypedNode& node) {
  const Node& read = node.op == Op::kSelfOr ? node.node->operand(1) : *node.node;
  return VariableNode::describes(read.op) ? &read.as<VariableNode>() : nullptr;
}

ValueType type_of_self(const Scope& scope) {
  if (scope.entity == nullptr) return {};
  ValueType self = ValueType::of(*scope.entity);
  self.doubts = 0;
  return self;
}

}  // namespace

Types::Types(const Program& program, const Linkage& linkage, const Signatures& signatures)
    : program_(program), linkage_(&linkage), signatures_(&signatures) {}

TypedFile Types::file(const Namespace& space) {
  const std::span<TypedNode* const> nodes = trees_.nodes(space);
  for (TypedNode* node : std::views::reverse(nodes)) infer(*node);
  return {nodes.data(), nodes.size()};
}

void Types::note_edit(std::span<const Namespace* const> edited, const Linkage& linkage,
                      const Signatures& signatures) {
  linkage_ = &linkage;
  signatures_ = &signatures;
  trees_.note_edit(edited);
}

// Variables can form a chain of any length, so the search keeps a stack of its own. All that
// reaches a cycle is of any type, and so no result depends on where the search enters the cycle.
void Types::infer(TypedNode& root) {
  absl::InlinedVector<std::pair<TypedNode*, size_t>, 16> path;  // Each with its next input.
  const auto begin = [&](TypedNode& node) {
    node.inference = Inference::kBegun;
    bind(node);
    path.emplace_back(&node, 0);
  };
  if (root.inference == Inference::kNotBegun) begin(root);
  while (!path.empty()) {
    ++steps_;
    auto& [node, index] = path.back();
    TypedNode* next = input(*node, index);
    if (next == nullptr) {
      node->type = compute(*node);
      node->inference = Inference::kDone;
      path.pop_back();
    } else if (next->inference == Inference::kNotBegun) {
      begin(*next);
    } else if (next->inference == Inference::kDone) {
      ++index;
    } else {
      node->inference = Inference::kCyclic;
      path.pop_back();
    }
  }
}

void Types::bind(TypedNode& node) {
  if (const VariableNode* read = variable_read(node)) {
    node.variable = trees_.variable(*read, *node.scope);
    if (node.variable != nullptr) node.variable->is_read = true;
  } else if (node.op == Op::kAssignVariable) {
    node.variable = trees_.variable(*node.as<AssignNode>().target, *node.scope);
  } else if (node.op == Op::kCall) {
    node.signature = signature(node.as<CallNode>());
  }
}

TypedNode* Types::input(TypedNode& node, size_t index) {
  if (!VariableNode::describes(node.op)) {
    return index < count_inputs(node) ? &node.operands[index] : nullptr;
  }
  return node.variable == nullptr ? nullptr : input(*node.variable, index);
}

TypedNode* Types::input(const TypedVariable& variable, size_t index) {
  if (variable.is_typed) return nullptr;
  if (index < variable.values.size()) return variable.values[index];
  return index == variable.values.size() && variable.loop != nullptr
             ? &variable.loop->operands.front()
             : nullptr;
}

const ValueType& Types::type_of_variable(TypedVariable& variable) {
  if (std::exchange(variable.is_typed, true)) return variable.type;
  ValueType type = ValueType::nothing();
  for (const TypedNode* value : variable.values) type = join(type, value->type);
  if (variable.loop != nullptr) type = join(type, variable.loop->operand(0).type.item());
  if (type.kinds != 0) variable.type = type;
  return variable.type;
}

ValueType Types::type_of(TypedVariable& variable) {
  for (size_t i = 0; TypedNode* value = input(variable, i); ++i) {
    infer(*value);
    if (value->inference != Inference::kDone) return {};
  }
  return type_of_variable(variable);
}

ValueType Types::compute(TypedNode& node) {
  switch (node.op) {
    case Op::kConstant:
      return ValueType::of(node.as<ConstantNode>().value);
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement:
      return node.variable == nullptr ? ValueType{} : type_of_variable(*node.variable);
    case Op::kSelf:
      return type_of_self(*node.scope);
    case Op::kOwn:
      return read(node, type_of_self(*node.scope), node.as<AttributeNode>().name);
    case Op::kSelfOr: {
      const ValueType own = read(node, type_of_self(*node.scope), node.as<AttributeNode>().name);
      return node.variable == nullptr ? own : ValueType{};
    }
    case Op::kAttribute:
    case Op::kAssignAttribute:
    case Op::kExtend:
      return read(node, node.operand(0).type, node.as<AttributeNode>().name);
    case Op::kItself:
      return node.operand(0).type;
    case Op::kConstruct: {
      ValueType made = ValueType::of(*node.as<ConstructNode>().entity);
      made.doubts = 0;
      made.is_exact = true;
      made.origin = &node;
      return made;
    }
    case Op::kLookup:
    case Op::kRelationLookup:
      return result_of_lookup(node);
    case Op::kCall:
      return result_of_call(node);
    default:
      return type_of_operation(node);
  }
}

ValueType Types::read(TypedNode& node, const ValueType& owner, std::string_view name) {
  const Hierarchy::Member found = member(owner, name);
  node.attribute = found.attribute;
  node.has_rivals = found.has_rivals;
  return found.attribute == nullptr || found.has_rivals ? ValueType{}
                                                        : ValueType::of(*found.attribute);
}

ValueType Types::result_of_lookup(TypedNode& node) {
  const auto& lookup = node.as<LookupNode>();
  const Entity* entity = node.op == Op::kLookup
                             ? lookup.entity
                             : read(node, node.operand(0).type, lookup.relation->name).entity;
  if (entity == nullptr) return {};
  ValueType found = ValueType::of(*entity);
  found.doubts = 0;
  return found;
}

ValueType Types::result_of_call(const TypedNode& call) {
  if (call.signature == nullptr) return {};
  const std::string_view name = callee(call.as<CallNode>());
  ValueType result = result_of_generic(call, name).value_or(type_of(call.signature->result, name));
  // A plugin gives an unknown if it is given one, or reads one from an instance or its scope.
  const bool reads_model = call.signature->takes_context ||
                           std::ranges::any_of(call.operands, [](const TypedNode& argument) {
                             return argument.type.may_hold_instance();
                           });
  result.doubts &= doubt::kChanged;
  if (reads_model || call.signature->may_give_unknown) result.doubts |= doubt::kUnknown;
  for (const TypedNode& argument : call.operands) {
    result.doubts |= argument.type.doubts & doubt::kUnknown;
  }
  return result;
}

// These plugins of `std` give a part of an argument, which their signatures cannot say.
std::optional<ValueType> Types::result_of_generic(const TypedNode& call, std::string_view plugin) {
  const size_t count = call.as<CallNode>().positional;
  if (count < 2 || qualifier(plugin) != "std") return std::nullopt;
  const std::string_view name = without_qualifier(plugin);
  const ValueType& first = call.operand(0).type;
  const Value key = call.operand(1).type.literal;
  if (name == "at") return first.item();
  if (name == "key_sort" || name == "filter") return ValueType::holding(kind::kList, first.item());
  if (name == "inlineif" && count == 3) return join(call.operand(1).type, call.operand(2).type);
  if (!key.is(Tag::kString)) return std::nullopt;
  if (name == "attr") return type_of_member(first, key.as_string());
  if (name != "select") return std::nullopt;
  return ValueType::holding(kind::kList, type_of_member(first.item(), key.as_string()));
}

std::optional<ValueType> Types::type_of_name(const Scope& scope, std::string_view name) {
  Place place = find_in_blocks(scope, name);
  if (place.variable == nullptr && scope.entity != nullptr) {
    const ValueType self = type_of_self(scope);
    if (name == "self") return self;
    if (member(self, name).attribute != nullptr) {
      const bool may_be_variable = hierarchy_.find_exactly(*scope.entity, name) == nullptr &&
                                   find_at_top_level(scope, name).variable != nullptr;
      return may_be_variable ? ValueType{} : type_of_member(self, name);
    }
  }
  if (place.variable == nullptr) place = find_at_top_level(scope, name);
  if (place.variable == nullptr) {
    const bool is_hidden = scope.is_partial || program_.may_hide(*scope.space, name) ||
                           (scope.entity != nullptr && program_.may_hide(*scope.entity, name));
    return is_hidden ? std::optional(ValueType{}) : std::nullopt;
  }
  TypedVariable* variable = trees_.variable(place, scope);
  return variable == nullptr ? ValueType{} : type_of(*variable);
}

Hierarchy::Member Types::member(const ValueType& owner, std::string_view name) {
  if (owner.entity == nullptr || !owner.may_be(kind::kInstance)) return {};
  return owner.is_exact ? Hierarchy::Member{hierarchy_.find_exactly(*owner.entity, name)}
                        : hierarchy_.find(*owner.entity, name);
}

ValueType Types::type_of_member(const ValueType& owner, std::string_view name) {
  TypedNode unused;
  return name == "self" ? owner : read(unused, owner, name);
}

ValueType Types::type_of(const Annotation& annotation, std::string_view plugin) const {
  using Kind = Annotation::Kind;
  ValueType parts = annotation.parts.empty() ? ValueType{} : ValueType::nothing();
  for (const Annotation& part : annotation.parts) parts = join(parts, type_of(part, plugin));
  switch (annotation.kind) {
    case Kind::kNull:
      return ValueType::of(kind::kNull);
    case Kind::kNamed: {
      const std::optional<Type> declared = declared_type(annotation, plugin);
      return declared ? ValueType::of(*declared) : ValueType{};
    }
    case Kind::kList:
      return ValueType::holding(kind::kList, parts);
    case Kind::kDict:
      return ValueType::holding(kind::kDict, parts);
    default:
      return parts;
  }
}

std::optional<Type> Types::declared_type(const Annotation& annotation,
                                         std::string_view plugin) const {
  if (annotation.kind != Annotation::Kind::kNamed) return std::nullopt;
  const std::string& name = annotation.name;
  static constexpr auto kPrimitives =
      std::to_array<std::pair<std::string_view, Type::Base>>({{"string", Type::Base::kString},
                                                              {"int", Type::Base::kInt},
                                                              {"float", Type::Base::kFloat},
                                                              {"number", Type::Base::kNumber},
                                                              {"bool", Type::Base::kBool}});
  for (const auto& [spelling, base] : kPrimitives) {
    if (name == spelling) return Type{.base = base};
  }
  const auto home = program_.namespace_by_name.find(qualifier(plugin));
  const Namespace* space = home == program_.namespace_by_name.end() ? nullptr : home->second;
  const Symbol* symbol = space == nullptr ? nullptr : find_definition(*space, name);
  if (symbol == nullptr && is_qualified(name)) symbol = program_.find_symbol(name);
  if (symbol == nullptr) return std::nullopt;
  if (const auto* named = std::get_if<Typedef*>(&symbol->meaning)) {
    return Type{.base = Type::Base::kTypedef, .named = *named};
  }
  if (const auto* entity = std::get_if<Entity*>(&symbol->meaning)) {
    return Type{.base = Type::Base::kEntity, .entity = *entity};
  }
  return std::nullopt;
}

std::string_view Types::callee(const CallNode& call) const {
  return call.number < linkage_->callees.size() ? linkage_->callees[call.number].name : "";
}

const PluginSignature* Types::signature(const CallNode& call) const {
  const std::string_view name = callee(call);
  const auto found = signatures_->find(absl::string_view(name.data(), name.size()));
  return found == signatures_->end() ? nullptr : &found->second;
}

const Symbol* find_definition(const Namespace& space, std::string_view path) {
  if (is_qualified(path)) {
    const Namespace* home = space.qualifier_of(path);
    return home == nullptr ? nullptr : find_in_table(home->symbols, without_qualifier(path));
  }
  const Symbol* symbol = nullptr;
  for (const Namespace* around = &space; symbol == nullptr && around != nullptr;
       around = around->parent) {
    symbol = find_in_table(around->symbols, path);
  }
  return symbol;
}

}  // namespace floe

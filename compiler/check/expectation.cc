#include "compiler/check/expectation.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/check/words.h"

namespace floe {
namespace {

using Base = Type::Base;
using Tag = Value::Tag;

// Without its typedefs.
Base base_of(const Type& type) {
  const Type* plain = &type;
  while (plain->base == Base::kTypedef) plain = &plain->named->base;
  return type.is_list ? Base::kList : plain->base;
}

// Values of different kinds are never equal.
Base kind_of(const Type& type) {
  const Base base = base_of(type);
  return base == Base::kInt || base == Base::kFloat || base == Base::kBool ? Base::kNumber : base;
}

// A module's entity may count on what its users' descendants add. Its docstring then says so.
bool is_left_to_users(const Entity& entity, std::string_view attribute, const Program& program) {
  const ast::EntityDefinition* definition = program.definitions.entities[entity.id];
  if (definition == nullptr || !definition->docstring.is_located()) return false;
  const Namespace& home = *program.namespace_by_name.at(qualifier(entity.name));
  return home.number != 0 &&
         has_word(home.unit.file->source->text_of(definition->docstring), attribute);
}

}  // namespace

Expectation Expectation::of(const Attribute& attribute) {
  Type type = attribute.type;
  if (attribute.is_relation()) {
    type.is_list = attribute.shape == Attribute::Shape::kMany;
    type.is_nullable = false;  // Reading an empty one fails, or gives an empty list.
  }
  return {.type = type, .source = &attribute};
}

Expectation Expectation::item() const {
  if (!type || !type->is_list) return {};
  return {.type = Type{.base = type->base, .named = type->named, .entity = type->entity},
          .source = source};
}

Expectation Expectation::list_of(std::span<const Expectation> items) {
  const auto entity_of = [](const Expectation& item) {
    return item.type ? item.type->entity : nullptr;
  };
  const Entity* entity = items.empty() ? nullptr : entity_of(items.front());
  if (entity == nullptr || std::ranges::count(items, entity, entity_of) != std::ssize(items))
    return {};
  return {.type = Type{.base = Base::kEntity, .is_list = true, .entity = entity}};
}

bool is_number(const Type& type) { return kind_of(type) == Base::kNumber; }

bool is_bool(const Type& type) { return base_of(type) == Base::kBool; }

bool is_list(const Type& type) { return base_of(type) == Base::kList; }

bool is_scalar(const Type& type) { return is_number(type) || base_of(type) == Base::kString; }

bool are_disjoint(const Type& left, const Type& right) {
  return kind_of(left) != kind_of(right) && !(left.is_nullable && right.is_nullable);
}

std::optional<Mismatch> Possibilities::refusal(const Type& type, Value literal) try {
  return check_type(type, literal, *this);
} catch (const LimitExceeded&) {
  return std::nullopt;
}

std::optional<Mismatch> Possibilities::inequality(const Type& type, Value literal) {
  const std::optional<Mismatch> mismatch = refusal(type, literal);
  const bool is_other_number = mismatch && mismatch->violated == nullptr &&
                               mismatch->offender.is_number() &&
                               kind_of({.base = type.base, .named = type.named}) == Base::kNumber &&
                               type.is_list == mismatch->is_item;
  return is_other_number ? std::nullopt : mismatch;
}

std::span<const Value> Possibilities::choices(const Typedef& type) const {
  const Node& root = *program_.constraints[type.id]->root;
  if (root.op != Op::kChain || root.as<ChainNode>().links.front().op != ast::Operator::kIn ||
      root.operands.size() != 2 || root.operand(1).op != Op::kConstant) {
    return {};
  }
  const Value listed = root.operand(1).as<ConstantNode>().value;
  return listed.is(Tag::kList) ? listed.as_list() : std::span<const Value>();
}

bool Possibilities::may_inherit(const Entity& entity, std::string_view attribute) {
  const Schema& schema = program_.schema;
  if (is_left_to_users(entity, attribute, program_)) return true;
  if (schema.name_id(attribute) == NameId::kUnknown) return false;
  const auto [known, is_new] = inherited_.try_emplace({&entity, attribute}, false);
  if (!is_new) return known->second;
  if (children_.empty()) {
    children_.resize(schema.entities.size());
    for (const Entity& child : schema.entities) {
      for (const Entity* parent : child.parents) children_[parent->id].push_back(&child);
    }
  }
  absl::flat_hash_set<const Entity*> met;
  for (std::vector<const Entity*> stack = children_[entity.id]; !stack.empty();) {
    const Entity* next = stack.back();
    stack.pop_back();
    if (!met.insert(next).second) continue;
    if (schema.find(*next, attribute) != nullptr) return known->second = true;
    stack.insert(stack.end(), children_[next->id].begin(), children_[next->id].end());
  }
  return false;
}

Value Possibilities::satisfies(const Typedef& type, Value value) {
  const Value verdict = compute(*program_.constraints[type.id]->root, value);
  return Value::boolean(!verdict.is_same(Value::boolean(false)));
}

Value Possibilities::compute(const Node& node, Value self) {
  switch (node.op) {
    case Op::kConstant:
      return node.as<ConstantNode>().value;
    case Op::kElement:
      return self;
    case Op::kAnd:
    case Op::kOr: {
      const Value decisive = Value::boolean(node.op == Op::kOr);
      Value result = Value::boolean(node.op == Op::kAnd);
      for (const Node* term : node.operands) {
        const Value truth = compute(*term, self);
        if (truth.is_same(decisive)) return decisive;
        if (!truth.is(Tag::kBool)) result = values_.unknown();
      }
      return result;
    }
    case Op::kChain:
    case Op::kNot:
    case Op::kMatch: {
      Values operands;
      for (const Node* operand : node.operands) operands.push_back(compute(*operand, self));
      const Value result = operators_.apply(node, operands);
      return result.is_ready() ? result : values_.unknown();
    }
    default:
      return values_.unknown();
  }
}

}  // namespace floe

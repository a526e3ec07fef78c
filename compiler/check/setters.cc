#include "compiler/check/setters.h"

#include <algorithm>
#include <string_view>

#include "model/operations/equality.h"

namespace floe {
namespace {

// With more constructors to compare keys with, one of them counts as giving the same instance.
constexpr size_t kMostComparedConstructors = 200;

bool is_assignment(Op op) { return op == Op::kAssignAttribute || op == Op::kExtend; }

const Scope& outermost(const Scope& scope) {
  const Scope* outer = &scope;
  while (outer->parent != nullptr) outer = outer->parent;
  return *outer;
}

template <typename Visit>
void for_each_implementation(const Entity& entity, const Program& program, Visit visit) {
  for (const Refinement::Choice& choice : program.refinements[entity.id].choices) {
    for (const Refinement::Implementation& used : choice.implementations) visit(*used.body->root);
  }
}

// The texts that a string is certain to start and to end with.
std::pair<std::string_view, std::string_view> fixed_ends(const TypedNode& node) {
  if (const Value text = node.type.literal; text.is(Value::Tag::kString)) {
    return {text.as_string(), text.as_string()};
  }
  if (node.op != Op::kInterpolate || node.as<InterpolateNode>().parts.empty()) return {};
  const auto parts = node.as<InterpolateNode>().parts;
  return {parts.front().text, parts.back().has_value ? std::string_view() : parts.back().text};
}

bool may_be_equal(const TypedNode& left, const TypedNode& right) {
  if (left.type.literal.is_ready() && right.type.literal.is_ready()) {
    return equal(left.type.literal, right.type.literal);
  }
  const auto [left_start, left_end] = fixed_ends(left);
  const auto [right_start, right_end] = fixed_ends(right);
  return (left_start.starts_with(right_start) || right_start.starts_with(left_start)) &&
         (left_end.ends_with(right_end) || right_end.ends_with(left_end));
}

bool may_have_same_keys(const TypedNode& left, const TypedNode& right) {
  for (const TypedNode& key : left.operands.first(left.as<ConstructNode>().keys.size())) {
    const auto other = std::ranges::find(right.operands, key.receiver, &TypedNode::receiver);
    if (other != right.operands.end() && !may_be_equal(key, *other)) return false;
  }
  return true;
}

}  // namespace

const Attribute* destination_of(const TypedNode& constructor) {
  for (const TypedNode* value = &constructor; value->parent != nullptr; value = value->parent) {
    const TypedNode& user = *value->parent;
    if (user.op == Op::kConstruct) return value->receiver;
    if (is_assignment(user.op)) return user.has_rivals ? nullptr : user.attribute;
    const bool is_chosen =
        (user.op == Op::kConditional || user.op == Op::kComprehension) && value != &user.operand(0);
    if (user.op != Op::kList && !is_chosen) break;
  }
  return nullptr;
}

void Setters::note_edit() {
  set_by_implementations_.clear();
  gathered_names_.clear();
  gathered_files_.clear();
  writes_.clear();
}

bool Setters::may_set(const TypedNode& constructor, const Attribute& attribute, bool has_errors) {
  // These two are the usual ways, and need no other file's types.
  const Attribute* inverse = attribute.inverse;
  if ((inverse != nullptr && destination_of(constructor) == inverse) ||
      is_set_by_implementation(*constructor.type.entity, attribute.name_id)) {
    return true;
  }
  const auto is_set_through = [&](NameId name, Side side) {
    return (has_errors && name != NameId::kUnknown && facts_.is_in_error(name)) ||
           is_written(constructor, name, side, has_errors);
  };
  return is_set_through(attribute.name_id, Side::kOwner) ||
         is_set_through(NameId::kUnknown, Side::kOwner) ||
         (inverse != nullptr && is_set_through(inverse->name_id, Side::kValue));
}

bool Setters::is_set_by_implementation(const Entity& entity, NameId name) {
  const auto [entry, is_new] = set_by_implementations_.try_emplace(&entity);
  absl::flat_hash_set<NameId>& names = entry->second;
  if (is_new) {
    for_each_implementation(entity, types_.program(), [&](const Node& block) {
      steps_ += block.operands.size();
      for (const Node* statement : block.operands) {
        if (is_assignment(statement->op) && statement->operand(0).op == Op::kSelf) {
          names.insert(statement->as<AttributeNode>().name_id);
        }
      }
    });
  }
  return names.contains(name);
}

void Setters::gather(NameId name) {
  if (!gathered_names_.insert(name).second) return;
  for (const uint32_t file : facts_.writers(name)) {
    if (!gathered_files_.insert(file).second) continue;
    for (const TypedNode* node : types_.file(types_.program().namespaces[file])) add_writes(*node);
  }
}

void Setters::add_writes(const TypedNode& node) {
  ++steps_;
  if (is_assignment(node.op)) {
    const NameId name = node.as<AttributeNode>().name_id;
    if (name == NameId::kUnknown) return;
    add(name, Side::kOwner, node.operand(0));
    add(name, Side::kValue, node.operand(1));
  } else if (node.op == Op::kConstruct) {
    const Entity& entity = *node.type.entity;
    // Only with an index can its arguments go to the instance of another constructor.
    const bool is_shared = !entity.indexes.empty();
    for (const TypedNode& argument : node.operands) {
      if (argument.receiver == nullptr) continue;
      const NameId name = argument.receiver->name_id;
      if (is_shared) add(name, Side::kOwner, node);
      if (argument.receiver->inverse != nullptr) add(name, Side::kValue, argument);
    }
    if (node.as<ConstructNode>().spreads == 0) return;
    add(NameId::kUnknown, Side::kOwner, node);
    for (const Field& field : entity.fields) {
      const Attribute& relation = *field.attribute;
      if (relation.inverse == nullptr) continue;
      writes_[{relation.name_id, Side::kValue, relation.type.entity}].is_for_any = true;
    }
  }
}

void Setters::add(NameId name, Side side, const TypedNode& subject) {
  const ValueType& type = subject.type;
  if (!type.may_hold_instance() && (type.item_kinds & kind::kList) == 0) return;
  Writes& writes = writes_[{name, side, type.entity}];
  if (type.origin != nullptr) {
    writes.constructors.insert(type.origin);
  } else if (subject.op == Op::kSelf && type.entity != nullptr) {
    writes.implementations.insert(&outermost(*subject.scope));
  } else {
    (type.is_exact ? writes.is_for_exact : writes.is_for_any) = true;
  }
}

bool Setters::is_written(const TypedNode& constructor, NameId name, Side side, bool has_errors) {
  gather(name);
  gather(NameId::kUnknown);
  const Entity& entity = *constructor.type.entity;
  std::vector<const Entity*> described = entity.lineage();
  described.push_back(nullptr);
  return std::ranges::any_of(described, [&](const Entity* ancestor) {
    ++steps_;
    const auto found = writes_.find(Key{name, side, ancestor});
    if (found == writes_.end()) return false;
    const Writes& writes = found->second;
    return writes.is_for_any ||
           (has_errors ? !writes.implementations.empty()
                       : runs_any(entity, writes.implementations)) ||
           (ancestor == &entity &&
            (writes.is_for_exact || may_share_instance(constructor, writes.constructors)));
  });
}

bool Setters::runs_any(const Entity& entity,
                       const absl::flat_hash_set<const Scope*>& implementations) {
  bool runs = false;
  if (implementations.empty()) return runs;
  for_each_implementation(entity, types_.program(), [&](const Node& block) {
    runs = runs || implementations.contains(block.as<BlockNode>().scope);
  });
  return runs;
}

bool Setters::may_share_instance(const TypedNode& constructor,
                                 const absl::flat_hash_set<const TypedNode*>& others) {
  if (others.contains(&constructor)) return true;
  if (constructor.type.entity->indexes.empty()) return false;
  if (others.size() > kMostComparedConstructors) return true;
  steps_ += others.size();
  return std::ranges::any_of(
      others, [&](const TypedNode* other) { return may_have_same_keys(constructor, *other); });
}

}  // namespace floe

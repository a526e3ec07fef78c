#include "compiler/foresight/write_predictor.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/runtime/receiver.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

struct AbstractInstance;

// A value, an instance that is yet to be made, the members of a relation so far, or none of those.
struct Guess {
  Value value{};
  const AbstractInstance* unmade = nullptr;
  std::span<const Value> members{};

  [[nodiscard]] std::span<const Value> items() const {
    return value.is(Tag::kList) ? value.as_list() : members;
  }
  [[nodiscard]] Instance* instance() const {
    return value.is(Tag::kInstance) ? &value.as_instance() : nullptr;
  }
  [[nodiscard]] inline const Entity* entity() const;
};
using Guesses = absl::InlinedVector<Guess, 4>;

struct AbstractInstance {
  const Entity* entity;
  absl::InlinedVector<std::pair<const Field*, Guess>, 4> arguments{};

  [[nodiscard]] Guess argument(const Field& field) const {
    const auto found = std::ranges::find(arguments, &field, [](auto& pair) { return pair.first; });
    return found == arguments.end() ? Guess() : found->second;
  }
};

const Entity* Guess::entity() const {
  if (unmade != nullptr) {
    return unmade->entity;
  }
  return instance() == nullptr ? nullptr : instance()->entity;
}

// A real frame, or one that a statement would open.
struct AbstractFrame {
  Frame* frame = nullptr;
  const AbstractFrame* parent = nullptr;  // Only if there is no real frame.
  Guess self{};
  Guess item{};  // In slot 0 of a loop that has not started.
  bool is_loop = false;
};

// The relation that an expression's instances are added to.
struct Destination {
  Guess owner;
  const Attribute* relation;
};

// What is worked out here may lie in a branch that is never taken. So it must not reach a plugin's
// object, or grow until a limit strikes.
bool is_light(Value value) {
  constexpr uint64_t kHeaviest = 1024;
  return value.is_ready() && value.tag() <= Tag::kInstance && !value.is(Tag::kBigInteger) &&
         value.weight() <= kHeaviest;
}

bool is_simple(Value value) {
  return value.is(Tag::kInstance) || (is_light(value) && value.is_plain());
}

bool is_simple_operator(const Node& node) {
  if (node.op == Op::kChain) {
    return std::ranges::count(node.as<ChainNode>().links, ast::Operator::kPower,
                              &ChainNode::Link::op) == 0;
  }
  if (node.op == Op::kInterpolate) {
    return std::ranges::none_of(node.as<InterpolateNode>().parts, &InterpolateNode::Part::has_spec);
  }
  return node.op == Op::kNot;
}

// These only move their operands, which may therefore hold instances.
bool is_structural(const Node& node) {
  return node.op == Op::kList || node.op == Op::kDict || node.op == Op::kSubscript;
}

class WritePredictor {
 public:
  WritePredictor(const AttemptView& attempt, uint32_t most_visits)
      : attempt_(attempt), most_visits_(most_visits) {}

  Prediction predict(const Step& step) && {
    const AbstractFrame where{
        .frame = step.frame,
        .self = {step.frame->self == nullptr ? Value() : Value::of(step.frame->self)}};
    if (step.kind == Step::Kind::kStore) {
      write({Value::of(step.instance())}, step.instance()->entity->fields[step.index], *step.node,
            where);
    } else if (step.kind == Step::Kind::kFill) {
      is_fed_ = true;
      write({Value::of(step.receiver()->instance())}, step.receiver()->field(), *step.node, where);
    } else {
      is_fed_ = step.node->op == Op::kFor;
      visit(*step.node, where);
    }
    return std::move(found_);
  }

 private:
  struct Definition {
    const Node* source;
    const AbstractFrame* where;
    std::optional<Guess> guess{};
  };

  Guess visit(const Node& node, const AbstractFrame& where,
              const Destination* destination = nullptr) {
    if (++found_.visits > most_visits_) {
      return {};
    }
    const Guess guess = guess_at(node, where, destination);
    if (destination != nullptr) {
      link_back(guess, *destination->relation);
    }
    return guess;
  }

  Guess guess_at(const Node& node, const AbstractFrame& where, const Destination* destination) {
    if (where.frame != nullptr && (has_own_steps(node.op) || node.op == Op::kConstruct) &&
        !where.frame->result_of(node).is_unset()) {
      return {where.frame->result_of(node)};
    }
    switch (node.op) {
      case Op::kConstant:
        return {node.as<ConstantNode>().value};
      case Op::kLocal:
      case Op::kGlobal:
      case Op::kElement:
        return variable(node.as<VariableNode>(), where);
      case Op::kSelf:
        return where.self;
      case Op::kOwn:
        return attribute(where.self, node.as<AttributeNode>());
      case Op::kAttribute:
        return attribute(visit(node.operand(0), where), node.as<AttributeNode>());
      case Op::kSelfOr:
        return visit(node.operand(field_of(where.self, node) != nullptr ? 0 : 1), where);
      case Op::kItemOr:
      case Op::kItself:
        return visit(node.operand(0), where, destination);
      case Op::kConstruct:
        return construct(node.as<ConstructNode>(), where, destination);
      case Op::kLookup:
      case Op::kRelationLookup:
        return look_up(node.as<LookupNode>(), where);
      case Op::kConditional:
      case Op::kIf:
        return choose(node, where, destination);
      case Op::kComprehension:
      case Op::kFor:
        loop(node, where, destination);
        return {};
      case Op::kBlock:
        block(node, where);
        return {};
      case Op::kAssignAttribute:
      case Op::kExtend:
        assign(node, where);
        return {};
      case Op::kSelect:
        if (!visit(node.operand(0), where).value.is_same(Value::boolean(false))) {
          implement(node.as<SelectNode>().implementations, where.self);
        }
        return {};
      default:
        return operate(node, where, destination);
    }
  }

  Guess operate(const Node& node, const AbstractFrame& where, const Destination* destination) {
    Values operands;
    for (const Node* operand : node.operands) {
      operands.push_back(
          visit(*operand, where, node.op == Op::kList ? destination : nullptr).value);
    }
    const bool is_safe = is_structural(node)
                             ? std::ranges::all_of(operands, is_light)
                             : is_simple_operator(node) && std::ranges::all_of(operands, is_simple);
    return {is_safe ? attempt_.operators.apply(node, operands) : Value()};
  }

  Guess choose(const Node& node, const AbstractFrame& where, const Destination* destination) {
    const Value truth = visit(node.operand(0), where).value;
    if (truth.is(Tag::kBool)) {
      return visit(node.operand(truth.as_bool() ? 1 : 2), where, destination);
    }
    visit(node.operand(1), where, destination);
    visit(node.operand(2), where, destination);
    return {};
  }

  void loop(const Node& node, const AbstractFrame& where, const Destination* destination) {
    const auto turn = [&](Guess item) {
      const AbstractFrame& inner = frames_.emplace_back(
          AbstractFrame{.parent = &where, .self = where.self, .item = item, .is_loop = true});
      visit(node.operand(1), inner, destination);
    };
    const Guess iterable = visit(node.operand(0), where);
    const std::span<const Value> items = iterable.items();
    is_fed_ = is_fed_ && node.op != Op::kFor;
    for (size_t i = 0; i < items.size() && found_.visits < most_visits_; ++i) {
      turn({items[i]});
    }
    if (items.empty() && !iterable.value.is(Tag::kList)) {
      turn({});
    }
  }

  void block(const Node& node, const AbstractFrame& where) {
    const auto statements =
        node.operands.first(std::min<size_t>(node.operands.size(), most_visits_));
    for (const Node* statement : statements) {
      if (statement->op == Op::kAssignVariable) {
        definitions_.insert_or_assign(place_of(*statement->as<AssignNode>().target, where),
                                      Definition{&statement->operand(0), &where});
      }
    }
    for (const Node* statement : statements) {
      visit(statement->op == Op::kAssignVariable ? *statement->as<AssignNode>().target : *statement,
            where);
    }
  }

  // The abstract or real frame that holds a variable, and its slot there.
  using Place = std::pair<const void*, uint32_t>;

  // Null for the abstract frame if the variable lies in a real frame.
  [[nodiscard]] std::pair<const AbstractFrame*, Frame*> home_of(const VariableNode& node,
                                                                const AbstractFrame& start) const {
    if (node.op == Op::kGlobal) {
      return {nullptr, &attempt_.globals};
    }
    const AbstractFrame* where = &start;
    uint32_t hops = node.hops;
    for (; hops != 0 && where->frame == nullptr; --hops) {
      where = where->parent;
    }
    if (where->frame == nullptr) {
      return {where, nullptr};
    }
    return {nullptr, &where->frame->up(hops)};
  }

  [[nodiscard]] Place place_of(const VariableNode& node, const AbstractFrame& where) const {
    const auto [abstract, real] = home_of(node, where);
    return {abstract != nullptr ? static_cast<const void*>(abstract) : real, node.slot};
  }

  Guess variable(const VariableNode& node, const AbstractFrame& where) {
    const Place place = place_of(node, where);
    if (const auto found = definitions_.find(place); found != definitions_.end()) {
      if (found->second.guess) {
        return *found->second.guess;
      }
      // A variable that depends on itself stays unknown.
      const Definition definition = std::exchange(found->second, {nullptr, nullptr, Guess()});
      const Guess guess = visit(*definition.source, *definition.where);
      definitions_.at(place).guess = guess;
      return guess;
    }
    const auto [abstract, real] = home_of(node, where);
    if (real != nullptr) {
      return read(real->slot(node.slot));
    }
    return abstract->is_loop && node.slot == 0 ? abstract->item : Guess();
  }

  Guess read(Value& slot) {
    if (slot.is_unset()) {
      found_.unset.push_back(&slot);
    }
    return {slot};
  }

  static const Field* field_of(Guess object, const Node& path) {
    return object.entity() == nullptr ? nullptr
                                      : path.as<AttributeNode>().find_in(*object.entity());
  }

  // To wait for a relation would make it a candidate, so it counts with what it has so far.
  Guess attribute(Guess object, const AttributeNode& node) {
    const Field* field = field_of(object, node);
    if (field == nullptr) {
      return {};
    }
    if (object.unmade != nullptr) {
      return object.unmade->argument(*field);
    }
    if (!field->attribute->is_delayed()) {
      return read(object.instance()->slot(field->slot));
    }
    const std::span<const Value> members = object.instance()->members(field->slot);
    if (field->attribute->shape == Attribute::Shape::kMany) {
      return is_fed_ ? Guess() : Guess{.members = members};
    }
    return members.empty() ? Guess() : Guess{members.front()};
  }

  void assign(const Node& node, const AbstractFrame& where) {
    const Guess owner = visit(node.operand(0), where);
    if (const Field* field = field_of(owner, node)) {
      write(owner, *field, node.operand(1), where);
    } else {
      visit(node.operand(1), where);
    }
  }

  Guess write(Guess owner, const Field& field, const Node& source, const AbstractFrame& where) {
    note(owner, field);
    const Destination destination{owner, field.attribute};
    return visit(source, where, field.attribute->inverse == nullptr ? nullptr : &destination);
  }

  void link_back(Guess added, const Attribute& relation) {
    const std::span<const Value> members =
        added.instance() != nullptr ? std::span(&added.value, 1) : added.items();
    for (const Value member : members.first(std::min<size_t>(members.size(), most_visits_))) {
      if (!member.is(Tag::kInstance)) {
        continue;
      }
      if (const Field* field = member.as_instance().entity->find(relation.inverse->name)) {
        note({member}, *field);
      }
    }
    found_.visits += members.size() / 4;
  }

  void note(Guess owner, const Field& field) {
    const Attribute& relation = *field.attribute;
    if (owner.instance() == nullptr || !relation.is_delayed() ||
        !attempt_.is_read[static_cast<uint32_t>(relation.relation)]) {
      return;
    }
    const VariableId list = attempt_.store.members(*owner.instance(), field).variable;
    if (!attempt_.scheduler.is_complete(list)) {
      found_.lists.push_back(list);
    }
  }

  Guess construct(const ConstructNode& node, const AbstractFrame& where,
                  const Destination* destination) {
    AbstractInstance& unmade = instances_.emplace_back(AbstractInstance{node.entity});
    for (size_t i = 0; i < node.keys.size(); ++i) {
      unmade.arguments.emplace_back(node.keys[i], write({}, *node.keys[i], node.operand(i), where));
    }
    for (size_t i = 0; i < node.spreads; ++i) {
      spread(visit(node.operand(node.keys.size() + i), where).value, unmade);
    }
    for (const Field* key : node.default_keys) {
      unmade.arguments.emplace_back(key, Guess{key->default_value});
    }
    if (destination != nullptr) {
      if (const Field* field = node.entity->find(destination->relation->inverse->name)) {
        unmade.arguments.emplace_back(field, destination->owner);
      }
    }
    Guess made = find(unmade);
    if (made.instance() == nullptr) {
      made = {.unmade = &unmade};
    }
    for (size_t i = 0; i < node.others.size(); ++i) {
      const Field& field = *node.others[i];
      const Guess value = write(made, field, node.operand(node.strict + i), where);
      unmade.arguments.emplace_back(&field, value);
    }
    if (made.unmade != nullptr) {
      refine(made);
    }
    return made;
  }

  void spread(Value arguments, AbstractInstance& unmade) {
    if (!arguments.is(Tag::kDict) || !is_light(arguments)) {
      return;
    }
    for (const auto [name, value] : arguments.as_dict().entries()) {
      if (const Field* field = unmade.entity->find(name.as_string())) {
        unmade.arguments.emplace_back(field, Guess{value});
        if (field->attribute->inverse != nullptr) {
          link_back({value}, *field->attribute);
        }
      }
    }
  }

  void refine(Guess made) {
    for (const Refinement::Choice& choice :
         attempt_.program.refinements[made.entity()->id].choices) {
      if (choice.selection != nullptr) {
        visit(*choice.selection->root, frames_.emplace_back(AbstractFrame{.self = made}));
        continue;
      }
      for (const Refinement::Implementation& implementation : choice.implementations) {
        implement({&implementation.body, 1}, made);
      }
    }
  }

  void implement(std::span<const Body* const> implementations, Guess self) {
    for (const Body* body : implementations) {
      visit(*body->root, frames_.emplace_back(AbstractFrame{.self = self}));
    }
  }

  Guess look_up(const LookupNode& node, const AbstractFrame& where) {
    Guesses operands;
    for (const Node* operand : node.operands) {
      operands.push_back(visit(*operand, where));
    }
    AbstractInstance wanted{node.entity};
    size_t first_keyword = 0;
    if (node.op == Op::kRelationLookup) {
      const Field* relation = field_of(operands[first_keyword++], *node.relation);
      if (relation == nullptr || relation->attribute->inverse == nullptr) {
        return {};
      }
      wanted.entity = relation->attribute->type.entity;
      wanted.arguments.emplace_back(wanted.entity->find(relation->attribute->inverse->name),
                                    operands.front());
    }
    for (size_t i = 0; i < node.keywords.size(); ++i) {
      wanted.arguments.emplace_back(wanted.entity->find(node.keywords[i]),
                                    operands[first_keyword + i]);
    }
    return find(wanted);
  }

  // The instance with those arguments as its key, in the first index that they fill.
  Guess find(const AbstractInstance& unmade) {
    for (const Entity::IndexUse& use : unmade.entity->indexes) {
      Values key;
      for (const uint32_t slot : use.slots) {
        key.push_back(unmade.argument(unmade.entity->fields[slot]).value);
      }
      if (std::ranges::all_of(key, is_simple)) {
        const Guess found =
            read(attempt_.store.entry(*use.index, key, IndexTable::hash(key)).instance);
        return found.instance() != nullptr && found.entity()->is_a(*unmade.entity) ? found
                                                                                   : Guess();
      }
    }
    return {};
  }

  const AttemptView& attempt_;
  uint32_t most_visits_;
  bool is_fed_ = false;  // The step has had the present members of what it reads gradually.
  Prediction found_;
  std::deque<AbstractFrame> frames_;
  std::deque<AbstractInstance> instances_;
  absl::flat_hash_map<Place, Definition> definitions_;  // Of variables whose block has not started.
};

}  // namespace

Prediction predict_writes(const AttemptView& attempt, const Step& step, uint32_t most_visits) {
  return WritePredictor(attempt, most_visits).predict(step);
}

}  // namespace floe::eval

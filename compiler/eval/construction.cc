#include "compiler/eval/construction.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/eval/arguments.h"
#include "compiler/eval/checks.h"
#include "compiler/eval/compile_state.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/item_identity.h"
#include "compiler/eval/literals.h"
#include "compiler/eval/lookups.h"
#include "compiler/eval/statements.h"
#include "compiler/eval/writes.h"
#include "compiler/foresight/foresight.h"
#include "compiler/plan/errors.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/attempt.h"
#include "compiler/runtime/steps.h"
#include "model/instance_store.h"
#include "model/operations/text.h"
#include "model/value_arena.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

template <typename Arguments>
const auto* find_argument(const Arguments& arguments, const Field& field) {
  const auto found =
      std::ranges::find_if(arguments, [&](const auto& given) { return given.field == &field; });
  return found == arguments.end() ? nullptr : &*found;
}

void note_match(Diagnostic& error, Instance& match, const Program& program) {
  error.with_note(fmt::format("it matches `{}`", describe(Value::of(&match))),
                  program.span(match.site));
}

}  // namespace

Value Construction::construct(const ConstructNode& node, Frame& frame) {
  Arguments arguments;
  if (!gather_arguments(node, frame, arguments)) {
    return parts_.errors.abandon(node);
  }
  const Found found = find_or_create(*node.entity, node, frame, arguments);
  if (found.instance == nullptr) {
    return Value::failed();
  }
  if (node.self != nullptr) {
    parts_.frames.slot_of(*node.self, frame) = Value::of(found.instance);
  }
  start_arguments(node, frame, *found.instance, arguments);
  start_choices(found, node, frame);
  return Value::of(found.instance);
}

Value Construction::construct(const Entity& entity, std::span<const Keyword> attributes,
                              const Node& call, Frame& frame) {
  Arguments arguments;
  for (const auto [name, value] : attributes) {
    const Field* field = entity.find(name);
    if (field == nullptr) {
      return parts_.errors.fail(call, frame,
                                no_attribute_error(entity, name, parts_.program.span(call.site)));
    }
    arguments.push_back({field, value, call.site});
  }
  for (const Field& field : entity.fields) {
    if (field.default_value.is_ready() && find_argument(arguments, field) == nullptr) {
      arguments.push_back(
          {&field, parts_.literals.use(field.default_value), field.attribute->site});
    }
  }
  const Found found = find_or_create(entity, call, frame, arguments);
  if (found.instance == nullptr) {
    return Value::failed();
  }
  start_choices(found, call, frame);
  return Value::of(found.instance);
}

// Gathers the arguments that are known before the instance exists, in the order of their writes:
// the keys, the owner, the `**` arguments. The last are the first to be evaluated.
bool Construction::gather_arguments(const ConstructNode& node, Frame& frame, Arguments& arguments) {
  Values late;
  for (size_t i = node.keys.size(); i < node.strict; ++i) {
    late.push_back(parts_.expressions.evaluate(node.operand(i), frame));
  }
  bool are_ready = std::ranges::all_of(late, &Value::is_ready);
  for (size_t i = 0; i < node.keys.size(); ++i) {
    const Value key = parts_.expressions.evaluate(node.operand(i), frame);
    are_ready = are_ready && key.is_ready();
    arguments.push_back({node.keys[i], key, node.operand(i).site});
  }
  for (size_t i = 0; are_ready && i < node.spreads; ++i) {
    are_ready = add_spread_arguments(node, node.keys.size() + i, frame, late[i], arguments);
  }
  for (const Field* field : node.default_keys) {
    if (find_argument(arguments, *field) == nullptr) {
      arguments.push_back(
          {field, parts_.literals.use(field->default_value), field->attribute->site});
    }
  }
  return are_ready &&
         (node.owner_relation == nullptr || add_owner(node, frame, late.back(), arguments));
}

bool Construction::add_spread_arguments(const ConstructNode& node, size_t operand, Frame& frame,
                                        Value spread, Arguments& arguments) {
  Keywords keywords;
  if (!add_spread(parts_.errors, parts_.values, node, operand, frame, spread, keywords)) {
    return false;
  }
  const Node& source = node.operand(operand);
  for (const auto [name, value] : keywords) {
    const Field* field = node.entity->find(name);
    if (field == nullptr) {
      parts_.errors.fail(
          node, frame,
          no_attribute_error(*node.entity, name, parts_.program.span(source.site), Fault::kType));
      return false;
    }
    if (find_argument(arguments, *field) != nullptr || std::ranges::count(node.given, field) != 0) {
      parts_.errors.fail(
          node, frame,
          parts_.errors.error_at(source, Fault::kValue, fmt::format("`{}` is given twice", name)));
      return false;
    }
    arguments.push_back({field, value, source.site});
  }
  return true;
}

// In `host.files += File(path="a")`, the file's key `host` goes without saying.
bool Construction::add_owner(const ConstructNode& node, Frame& frame, Value owner,
                             Arguments& arguments) {
  const Field* relation = require_field(parts_.errors, *node.owner_relation, frame, owner);
  if (relation == nullptr) {
    return false;
  }
  const Attribute* inverse = relation->attribute->inverse;
  if (inverse != nullptr && node.entity->is_a(*inverse->owner)) {
    const Field& field = *node.entity->find(inverse->name);
    if (node.entity->is_key(field) && find_argument(arguments, field) == nullptr) {
      arguments.insert(arguments.begin() + node.keys.size(), {&field, owner, node.site});
    }
  }
  return true;
}

// Two constructors with the same key mean the same instance.
Construction::Found Construction::find_or_create(const Entity& entity, const Node& node,
                                                 Frame& frame, const Arguments& arguments) {
  Instance* existing = nullptr;
  const Index* split = nullptr;  // The first that gives another instance than those before it.
  absl::InlinedVector<IndexTable::Entry*, 2> entries;
  Identity identity = origin_of(node, frame);
  for (const Entity::IndexUse& use : entity.indexes) {
    Values key;
    for (const uint32_t slot : use.slots) {
      const Field* field = &entity.fields[slot];
      const Argument* argument = find_argument(arguments, *field);
      key.push_back(argument != nullptr
                        ? parts_.lookups.to_key(*field, argument->value, node, frame)
                        : parts_.errors.fail(node, frame,
                                             missing_keys_error(entity, {&field, 1},
                                                                parts_.program.span(node.site))));
      if (!key.back().is_ready()) {
        return {};
      }
    }
    const uint64_t hash = IndexTable::hash(key);
    identity = derive_identity(hash, use.index->id);
    entries.push_back(&parts_.store.entry(*use.index, key, hash));
    if (!entries.back()->instance.is_ready()) {
      continue;
    }
    Instance& match = entries.back()->instance.as_instance();
    if (match.entity != &entity) {
      report_other_entity(entity, node, frame, *use.index, match);
      return {};
    }
    if (existing != nullptr && existing != &match && split == nullptr) {
      split = use.index;
    }
    existing = &match;
  }
  if (split != nullptr) {
    report_collision(entity, node, frame, *split, entries);
    return {};
  }

  Instance& instance = existing != nullptr ? *existing : create(entity, node, frame, identity);
  for (const Argument& argument : arguments) {
    parts_.writes.store(instance, *argument.field, argument.value, argument.site, frame);
  }
  if (existing == nullptr) {
    parts_.lookups.enter(instance, entries);
  }
  return {&instance, existing == nullptr};
}

void Construction::report_other_entity(const Entity& entity, const Node& node, Frame& frame,
                                       const Index& index, Instance& match) {
  const Program& program = parts_.program;
  Diagnostic error = parts_.errors.error_at(
      node, Fault::kDuplicate,
      fmt::format("this `{}` has the same key as a `{}`", entity.name, match.entity->name));
  note_match(error.about(entity.name, Value::of(&match)), match, program);
  parts_.errors.fail(node, frame, error.with_note("in this index", program.span(index.site)));
}

void Construction::report_collision(const Entity& entity, const Node& node, Frame& frame,
                                    const Index& index,
                                    std::span<IndexTable::Entry* const> entries) {
  const Program& program = parts_.program;
  Diagnostic error = parts_.errors.error_at(
      node, Fault::kIndexCollision, "the keys of this constructor belong to different instances");
  absl::flat_hash_set<const Instance*> shown;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (const Value match = entries[i]->instance; match.is_ready()) {
      error.details().matches.push_back({entity.indexes[i].index->attributes, match});
      if (shown.insert(&match.as_instance()).second) {
        note_match(error, match.as_instance(), program);
      }
    }
  }
  error.about(entity.name).with_note("in this index", program.span(index.site));
  parts_.errors.fail(node, frame, std::move(error));
}

Instance& Construction::create(const Entity& entity, const Node& node, Frame& frame,
                               Identity identity) {
  const uint32_t max_depth = parts_.values.limits().depth;
  if (frame.self != nullptr && frame.self->depth + 1 >= max_depth) {
    parts_.errors.enter(node.site, frame.self);
    throw LimitExceeded(
        fmt::format("this constructor does not stop: {} instances were each made by the "
                    "implementation of the one before",
                    max_depth),
        "--max-depth");
  }
  Instance& instance = parts_.store.create(entity, frame.self, identity, node.site);
  const Refinement& refinement = parts_.program.refinements[entity.id];
  if (refinement.is_always_implemented) {
    mark_implemented(instance);
  }
  for (const Field* field : refinement.ruled) {
    parts_.store.members(instance, *field);
  }
  if (parts_.compile.monitor != nullptr) {
    parts_.compile.monitor->on_instance(instance);
  }
  return instance;
}

// Each has a turn of its own, but those that would stand side by side in the queue share a step.
void Construction::start_arguments(const ConstructNode& node, Frame& frame, Instance& instance,
                                   const Arguments& done) {
  Step* shared = nullptr;
  for (uint32_t i = 0; i < node.others.size(); ++i) {
    const Field& field = *node.others[i];
    const Node& source = node.operand(node.strict + i);
    if (node.spreads != 0 && find_argument(done, field) != nullptr) {
      shared = nullptr;
    } else if (!parts_.writes.is_plain_write(instance, field, source, frame)) {
      shared = nullptr;
      parts_.writes.start_write(instance, field, source, frame);
    } else if (shared != nullptr && shared->count < UINT16_MAX) {
      ++shared->count;
    } else {
      shared = &parts_.steps[parts_.steps.add({.kind = Step::Kind::kArguments,
                                               .count = 1,
                                               .index = i,
                                               .node = &node,
                                               .frame = &frame,
                                               .subject = &instance})];
    }
  }
}

void Construction::run_arguments(Step& step) {
  const auto& node = step.node->as<ConstructNode>();
  for (uint32_t i = step.index; i < step.index + step.count; ++i) {
    const Node& source = node.operand(node.strict + i);
    const Field& field = *node.others[i];
    const bool is_default = source.site == field.attribute->site;
    try {
      parts_.writes.store(*step.instance(), field, parts_.expressions.evaluate(source, *step.frame),
                          is_default ? node.site : source.site, *step.frame);
    } catch (const MissingValue&) {
      // It waits in a step of its own, so that it holds up no other argument.
      parts_.writes.start_write(*step.instance(), field, source, *step.frame);
    }
  }
}

// Every constructor tries the conditions, even one that only matched the instance.
void Construction::start_choices(Found found, const Node& node, Frame& frame) {
  Instance& instance = *found.instance;
  const auto& choices = parts_.program.refinements[instance.entity->id].choices;
  for (uint32_t i = 0; i < choices.size(); ++i) {
    Step step{.kind = Step::Kind::kImplement,
              .index = i,
              .node = &node,
              .frame = &frame,
              .subject = &instance};
    if (const Body* selection = choices[i].selection) {
      ++parts_.compile.statements;
      step.node = selection->root;
      step.frame = &open_frame(*selection, instance);
      Draft select = parts_.steps.open(step);
      parts_.expressions.prepare(step.node->operand(0), *step.frame, select);
      parts_.steps.start(select);
      parts_.foresight.track(select.id);
      parts_.frames.release(*step.frame);
    } else if (found.is_new) {
      parts_.steps.add(step);
    }
  }
}

void Construction::run_implement(Step& step) {
  Instance& instance = *step.instance();
  const Refinement::Choice& choice =
      parts_.program.refinements[instance.entity->id].choices[step.index];
  if (choice.selection != nullptr) {
    const Node& select = *step.node;
    const Value truth =
        require_condition(parts_.errors, select, select, *step.frame,
                          parts_.expressions.evaluate(select.operand(0), *step.frame));
    const bool holds = truth.is_same(Value::boolean(true));
    // After an error it must not look forgotten.
    if (holds || !truth.is_ready()) {
      mark_implemented(instance);
    }
    if (!holds) {
      return;
    }
  }
  for (const auto [body, mark] : choice.implementations) {
    if (add_mark(instance, mark)) {
      if (parts_.compile.monitor != nullptr && choice.selection != nullptr) [[unlikely]] {
        parts_.compile.monitor->on_selected(instance, *body, *choice.selection);
      }
      Frame& frame = open_frame(*body, instance);
      parts_.statements.start_statement(*body->root, frame);
      parts_.frames.release(frame);
    }
  }
}

Frame& Construction::open_frame(const Body& body, Instance& instance) {
  const Identity identity = derive_identity(instance.identity, body.id);
  return parts_.frames.open({nullptr, &instance, &body, identity, body.frame_size});
}

void Construction::mark_implemented(Instance& instance) {
  implemented_ += instance.is_implemented ? 0 : 1;
  instance.is_implemented = true;
}

bool Construction::add_mark(Instance& instance, uint32_t mark) {
  if (mark >= Instance::kMarks) {
    return high_marks_.emplace(&instance, mark).second;
  }
  const bool is_new = (instance.marks >> mark & 1U) == 0;
  instance.marks |= 1U << mark;
  return is_new;
}

}  // namespace floe::eval

#include <fmt/core.h>

#include <algorithm>

#include "compiler/eval/evaluator.h"
#include "compiler/eval/watch.h"
#include "compiler/plan/errors.h"
#include "model/operations/text.h"
#include "model/slot.h"

namespace floe {
namespace {

using Tag = Value::Tag;

template <typename Arguments>
const auto* find_argument(const Arguments& arguments, const Field& field) {
  const auto found =
      std::ranges::find_if(arguments, [&](const auto& given) { return given.field == &field; });
  return found == arguments.end() ? nullptr : &*found;
}

}  // namespace

Value Evaluator::construct(const ConstructNode& node, Frame& frame,
                           std::span<const Value> operands) {
  Arguments arguments;
  if (!gather_arguments(node, frame, operands, arguments)) {
    return Value::failed();
  }
  Instance* instance = find_or_create(*node.entity, node, frame, arguments);
  if (instance == nullptr) {
    return Value::failed();
  }
  for (const Field* field : node.defaults) {
    if (node.spreads == 0 || find_argument(arguments, *field) == nullptr) {
      store(*instance, *field, field->default_value, field->attribute->site);
    }
  }
  if (node.self != nullptr) {
    variable_slot(*node.self, frame, globals_) = Value::of(instance);
  }
  for (size_t i = 0; i < node.others.size(); ++i) {
    assign_field(*instance, *node.others[i], node.operand(node.strict + i), frame);
  }
  return Value::of(instance);
}

// The arguments that are known before the instance exists.
bool Evaluator::gather_arguments(const ConstructNode& node, Frame& frame,
                                 std::span<const Value> operands, Arguments& arguments) {
  size_t next = 0;
  for (; next < node.keys.size(); ++next) {
    arguments.push_back({node.keys[next], operands[next], node.operand(next).site});
  }
  for (const size_t end = next + node.spreads; next < end; ++next) {
    Keywords keywords;
    if (!add_spread(node, next, frame, operands[next], keywords)) {
      return false;
    }
    const Node& spread = node.operand(next);
    for (const auto [name, value] : keywords) {
      const Field* field = node.entity->find(name);
      if (field == nullptr) {
        fail(node, frame, no_attribute_error(*node.entity, name, program_.span(spread.site)));
        return false;
      }
      if (find_argument(arguments, *field) != nullptr ||
          std::ranges::count(node.others, field) != 0) {
        fail(node, frame,
             error_at(spread, Fault::kDuplicate, fmt::format("`{}` is given twice", name)));
        return false;
      }
      arguments.push_back({field, value, spread.site});
    }
  }
  for (const Field* field : node.default_keys) {
    if (find_argument(arguments, *field) == nullptr) {
      arguments.push_back({field, field->default_value, field->attribute->site});
    }
  }
  return node.owner_relation == nullptr || add_owner(node, frame, operands[next], arguments);
}

// In `host.files += File(path="a")`, the file's key `host` goes without saying.
bool Evaluator::add_owner(const ConstructNode& node, Frame& frame, Value owner,
                          Arguments& arguments) {
  const Field* relation = require_field(*node.owner_relation, frame, owner);
  if (relation == nullptr) {
    abandon(node, frame);
    return false;
  }
  const Attribute* inverse = relation->attribute->inverse;
  if (inverse != nullptr && node.entity->is_a(*inverse->owner)) {
    const Field& field = *node.entity->find(inverse->name);
    if (node.entity->is_key(field) && find_argument(arguments, field) == nullptr) {
      arguments.push_back({&field, owner, node.site});
    }
  }
  return true;
}

// Two constructors with the same key mean the same instance.
Instance* Evaluator::find_or_create(const Entity& entity, const Node& node, Frame& frame,
                                    const Arguments& arguments) {
  Instance* existing = nullptr;
  absl::InlinedVector<IndexTable::Entry*, 2> entries;
  Identity identity = derive_identity(frame.identity, static_cast<uint32_t>(node.site));
  for (const Entity::IndexUse& use : entity.indexes) {
    Values key;
    for (const uint32_t slot : use.slots) {
      const Field* field = &entity.fields[slot];
      const Argument* argument = find_argument(arguments, *field);
      key.push_back(argument != nullptr
                        ? to_key(*field, argument->value, node, frame)
                        : fail(node, frame,
                               missing_keys_error(entity, {&field, 1}, program_.span(node.site))));
      if (!key.back().is_ready()) {
        return nullptr;
      }
    }
    const uint64_t hash = IndexTable::hash(key);
    identity = derive_identity(hash, use.index->id);
    entries.push_back(&store_.entry(*use.index, key, hash));
    if (!entries.back()->instance.is_ready()) {
      continue;
    }
    Instance& match = entries.back()->instance.as_instance();
    if (match.entity != &entity || (existing != nullptr && existing != &match)) {
      Diagnostic error = error_at(
          node, Fault::kDuplicate,
          match.entity != &entity
              ? fmt::format("this `{}` has the same key as a `{}`", entity.name, match.entity->name)
              : "the keys of this constructor belong to two different instances");
      for (Instance* other : {existing, &match}) {
        if (other != nullptr) {
          error.with_note(fmt::format("it matches `{}`", describe(Value::of(other))),
                          program_.span(other->site));
        }
      }
      fail(node, frame, error.with_note("in this index", program_.span(use.index->site)));
      return nullptr;
    }
    existing = &match;
  }

  Instance& instance = existing != nullptr ? *existing : create(entity, node, frame, identity);
  for (const Argument& argument : arguments) {
    store(instance, *argument.field, argument.value, argument.site);
  }
  if (existing == nullptr) {
    for (IndexTable::Entry* entry : entries) {
      fill_slot(scheduler_, entry->instance, Value::of(&instance));
    }
  }
  return &instance;
}

Instance& Evaluator::create(const Entity& entity, const Node& node, Frame& frame,
                            Identity identity) {
  const uint32_t max_depth = values_.limits().depth;
  if (frame.self != nullptr && frame.self->depth + 1 >= max_depth) {
    statement_ = &node;
    throw LimitExceeded(
        fmt::format("this constructor does not stop: {} instances were each made by the "
                    "implementation of the one before",
                    max_depth),
        "--max-depth");
  }
  Instance& instance = store_.create(entity, frame.self, identity, node.site);
  const Refinement& refinement = program_.refinements[entity.id];
  if (refinement.is_always_implemented) {
    mark_implemented(instance);
  }
  for (const Field* field : refinement.ruled) {
    store_.members(instance, *field);
  }
  if (refinement.has_work()) {
    unimplemented_.push_back(&instance);
    scheduler_.schedule(instances_waiter_);
  }
  if (monitor_ != nullptr) {
    monitor_->on_instance(instance);
  }
  return instance;
}

void Evaluator::implement_new_instances() {
  implementing_.swap(unimplemented_);
  for (Instance* instance : implementing_) {
    running_instance_ = instance;
    const Refinement& refinement = program_.refinements[instance->entity->id];
    for (const Body* implementation : refinement.implementations) {
      run_body(*implementation, *instance);
    }
    for (const Body* selection : refinement.selections) {
      run_body(*selection, *instance);
    }
  }
  implementing_.clear();
}

void Evaluator::run_body(const Body& body, Instance& instance) {
  const std::vector<const Body*>& contested = program_.refinements[instance.entity->id].contested;
  if (std::ranges::find(contested, &body) != contested.end() &&
      !contested_runs_.emplace(&instance, &body).second) {
    return;
  }
  const Watch watch(monitor_, Monitor::Activity::kImplementation, program_, body);
  const Identity identity = derive_identity(instance.identity, static_cast<uint32_t>(body.site));
  Frame& frame = frames_.open({nullptr, &instance, &body, identity, body.frame_size, false});
  run_block(*body.root, frame);
  frames_.close(frame);
}

void Evaluator::select(const SelectNode& node, Frame& frame, Value condition) {
  if (!condition.is(Tag::kBool) && !condition.is(Tag::kUnknown)) {
    fail(node, frame,
         error_at(
             node, Fault::kType,
             fmt::format("a condition must be a bool, found {}", describe_with_type(condition))));
  } else if (condition.is_same(Value::boolean(true))) {
    for (const Body* implementation : node.implementations) {
      mark_implemented(*frame.self);
      run_body(*implementation, *frame.self);
    }
  }
}

}  // namespace floe

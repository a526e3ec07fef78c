#include <fmt/core.h>

#include <algorithm>

#include "compiler/eval/evaluator.h"
#include "compiler/plan/errors.h"
#include "model/cost.h"
#include "model/operations/cast.h"
#include "model/slot.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// `keywords` are sorted, as the attributes of an index are.
const Entity::IndexUse* find_index(const Entity& entity, std::span<const Keyword> keywords) {
  const auto found = std::ranges::find_if(entity.indexes, [&](const Entity::IndexUse& use) {
    return std::ranges::equal(use.index->attributes, keywords, {}, {}, &Keyword::name);
  });
  return found == entity.indexes.end() ? nullptr : &*found;
}

Diagnostic no_index_error(const Entity& entity, std::span<const Keyword> keywords,
                          const Program& program, Site site) {
  std::string names;
  for (const Keyword& keyword : keywords) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", keyword.name);
  }
  Diagnostic error =
      Diagnostic::error(Fault::kNotFound, program.span(site),
                        fmt::format("`{}` has no index on ({})", entity.name, names));
  for (const Entity::IndexUse& use : entity.indexes) {
    error.with_note("it has this one", program.span(use.index->site));
  }
  return error;
}

}  // namespace

Value Evaluator::look_up(const LookupNode& node, Frame& frame, std::span<const Value> operands) {
  Keywords keywords;
  if (!gather_keywords(node, frame, operands, keywords)) {
    return Value::failed();
  }
  const Entity* entity = node.entity;
  if (node.op == Op::kRelationLookup) {
    const Field* field = require_field(*node.relation, frame, operands[0]);
    if (field == nullptr) {
      return Value::failed();
    }
    const Attribute& relation = *field->attribute;
    if (relation.inverse == nullptr) {
      return fail(
          node, frame,
          error_at(node, Fault::kType,
                   fmt::format("a lookup needs a relation with two ends, and `{}` is not one",
                               relation.full_name())));
    }
    entity = relation.type.entity;
    keywords.push_back({relation.inverse->name, operands[0]});
  }

  std::ranges::sort(keywords, {}, &Keyword::name);
  const Entity::IndexUse* use = find_index(*entity, keywords);
  if (use == nullptr) {
    return fail(node, frame, no_index_error(*entity, keywords, program_, node.site));
  }
  Values key;
  for (size_t i = 0; i < keywords.size(); ++i) {
    key.push_back(to_key(entity->fields[use->slots[i]], keywords[i].value, node, frame));
    if (!key.back().is_ready()) {
      return Value::failed();
    }
  }

  IndexTable::Entry& entry = store_.entry(*use->index, key, IndexTable::hash(key));
  if (!entry.instance.is_ready()) {
    Values inputs(operands.begin(), operands.end());
    inputs.push_back(Value::pending(&entry.instance));
    Task& task = suspend(Task::Kind::kApply, node, frame, inputs);
    early_lookups_.push_back({&task, entity, use->index, &entry});
    return Value::pending(&task.result);
  }
  const Instance& match = entry.instance.as_instance();
  if (!match.entity->is_a(*entity)) {
    return fail(node, frame,
                error_at(node, Fault::kNotFound, fmt::format("no `{}` has this key", entity->name))
                    .with_note(fmt::format("it belongs to a `{}`", match.entity->name),
                               program_.span(match.site)));
  }
  return entry.instance;
}

Value Evaluator::to_key(const Field& field, Value value, const Node& node, Frame& frame) {
  const Attribute& attribute = *field.attribute;
  if (value.is(Tag::kOpaque) && value.as_opaque().is_reference()) {
    return fail(node, frame,
                error_at(node, Fault::kType,
                         fmt::format("`{}` is part of an index, so it cannot be a reference",
                                     attribute.full_name())));
  }
  values_.charge(steps_to_read(value));
  // The key 1 finds the float 1.0.
  if (attribute.type.base != Type::Base::kFloat ||
      (attribute.type.is_nullable && value.is(Tag::kNull))) {
    return value;
  }
  const absl::StatusOr<Value> real = cast(Type::Base::kFloat, value, values_);
  return real.ok() ? *real
                   : fail(node, frame,
                          error_at(node, Fault::kType, std::string(real.status().message())));
}

}  // namespace floe

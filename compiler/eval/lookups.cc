#include "compiler/eval/lookups.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/eval/arguments.h"
#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/secret_values.h"
#include "compiler/plan/errors.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/steps.h"
#include "model/cost.h"
#include "model/instance_store.h"
#include "model/operations/cast.h"
#include "model/slot.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

// `keywords` are sorted, as the attributes of an index are.
const Entity::IndexUse* find_index(const Entity& entity, std::span<const Keyword> keywords) {
  const auto found = std::ranges::find_if(entity.indexes, [&](const Entity::IndexUse& use) {
    return std::ranges::equal(use.index->attributes, keywords, {}, {}, &Keyword::name);
  });
  return found == entity.indexes.end() ? nullptr : &*found;
}

}  // namespace

bool Lookups::run(WaiterId id) {
  Step& step = parts_.steps[id];
  const Search search = find_entry(step.node->as<LookupNode>(), *step.frame);
  if (search.entry != nullptr && !search.entry->instance.is_ready()) {
    step.has_run = true;
    waiting_[search.entry].push_back({id, search});
    return false;
  }
  step.frame->result_of(*step.node) =
      search.entry == nullptr ? Value::failed() : require_type(step, search);
  return true;
}

// As in inmanta-core, those that asked by the instance's own entity are answered first, then those
// that asked by each ancestor.
void Lookups::enter(Instance& instance, std::span<IndexTable::Entry* const> entries) {
  absl::InlinedVector<Waiting, 1> found;
  for (IndexTable::Entry* entry : entries) {
    fill_slot(parts_.scheduler, entry->instance, Value::of(&instance));
    if (waiting_.empty()) {
      continue;
    }
    if (const auto waiting = waiting_.extract(entry)) {
      found.insert(found.end(), waiting.mapped().begin(), waiting.mapped().end());
    }
  }
  if (found.size() > 1) {
    absl::flat_hash_map<const Entity*, size_t> places;
    for (const Entity* ancestor : instance.entity->lineage()) {
      places.emplace(ancestor, places.size());
    }
    std::ranges::stable_sort(found, {}, [&](const Waiting& lookup) {
      return std::pair(places[lookup.search.entity], lookup.search.index->id);
    });
  }
  for (const auto& [id, search] : found) {
    const Step& step = parts_.steps[id];
    step.frame->result_of(*step.node) = require_type(step, search);
    parts_.steps.end(id);
  }
}

std::vector<Lookups::Waiting> Lookups::waiting() const {
  std::vector<Waiting> all;
  for (const auto& [entry, lookups] : waiting_) {
    all.insert(all.end(), lookups.begin(), lookups.end());
  }
  return all;
}

Search Lookups::find_entry(const LookupNode& node, Frame& frame) {
  Values operands;
  Keywords keywords;
  if (!parts_.expressions.evaluate_operands(node, frame, operands) ||
      !gather_keywords(parts_.errors, parts_.values, node, frame, operands, keywords)) {
    return {};
  }
  const Entity* entity = node.entity;
  if (node.op == Op::kRelationLookup) {
    const Field* field =
        require_field(parts_.errors, *node.relation, frame, operands[0], Fault::kType);
    if (field == nullptr) {
      return {};
    }
    const Attribute& relation = *field->attribute;
    if (relation.inverse == nullptr) {
      parts_.errors.fail(node, frame, Fault::kType,
                         fmt::format("a lookup needs a relation with two ends, and `{}` is not one",
                                     relation.full_name()));
      return {};
    }
    entity = relation.type.entity;
    keywords.push_back({relation.inverse->name, operands[0]});
  }

  std::ranges::sort(keywords, {}, &Keyword::name);
  if (const auto twice = std::ranges::adjacent_find(keywords, {}, &Keyword::name);
      twice != keywords.end()) {
    parts_.errors.fail(node, frame, Fault::kValue, fmt::format("`{}` is given twice", twice->name));
    return {};
  }
  const Entity::IndexUse* use = find_index(*entity, keywords);
  if (use == nullptr) {
    std::vector<std::string_view> keys(keywords.size());
    std::ranges::transform(keywords, keys.begin(), &Keyword::name);
    parts_.errors.fail(node, frame, no_index_error(*entity, keys, parts_.program, node.site));
    return {};
  }
  Values key;
  for (size_t i = 0; i < keywords.size(); ++i) {
    parts_.secrets.note(keywords[i].name, keywords[i].value);
    key.push_back(to_key(entity->fields[use->slots[i]], keywords[i].value, node, frame));
    if (!key.back().is_ready()) {
      return {};
    }
  }
  return {entity, use->index, &parts_.store.entry(*use->index, key, IndexTable::hash(key))};
}

Value Lookups::require_type(const Step& step, const Search& search) {
  const Instance& match = search.entry->instance.as_instance();
  if (match.entity->is_a(*search.entity)) {
    return search.entry->instance;
  }
  return parts_.errors.fail(*step.node, *step.frame,
                            parts_.errors
                                .error_at(*step.node, Fault::kNotFound,
                                          fmt::format("no `{}` has this key", search.entity->name))
                                .with_note(fmt::format("it belongs to a `{}`", match.entity->name),
                                           parts_.program.span(match.site)));
}

Value Lookups::to_key(const Field& field, Value value, const Node& node, Frame& frame) {
  const Attribute& attribute = *field.attribute;
  if (value.is(Tag::kOpaque) && value.as_opaque().is_reference) {
    return parts_.errors.fail(node, frame, Fault::kType,
                              fmt::format("`{}` is part of an index, so it cannot be a reference",
                                          attribute.full_name()));
  }
  parts_.values.charge(steps_to_read(value));
  // The key 1 finds the float 1.0.
  if (attribute.type.base != Type::Base::kFloat ||
      (attribute.type.is_nullable && value.is(Tag::kNull))) {
    return value;
  }
  const absl::StatusOr<Value> real = cast(Type::Base::kFloat, value, parts_.values);
  return real.ok()
             ? *real
             : parts_.errors.fail(node, frame, Fault::kValue, std::string(real.status().message()));
}

}  // namespace floe::eval

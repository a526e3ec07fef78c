#include "compiler/explain/gaps.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "compiler/diagnostics/suggest.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"

namespace floe {
namespace {

// Looks among the instances whose key differs in one string alone.
std::string suggest_key(const Search& lookup, std::span<const Value> key,
                        std::span<Instance* const> instances) {
  const std::vector<std::string_view>& names = lookup.index->attributes;
  std::vector<std::vector<std::string_view>> candidates(key.size());
  for (const Instance* instance : instances) {
    if (!instance->entity->is_a(*lookup.entity)) {
      continue;
    }
    size_t differences = 0;
    size_t position = 0;
    Value other;
    for (size_t i = 0; i < key.size(); ++i) {
      const Value part = instance->slot(instance->entity->find(names[i])->slot);
      if (!part.is_ready() || !same_key(part, key[i])) {
        ++differences;
        position = i;
        other = part;
      }
    }
    if (differences == 1 && other.is(Value::Tag::kString)) {
      candidates[position].push_back(other.as_string());
    }
  }
  std::string help;
  for (size_t i = 0; i < key.size() && help.empty(); ++i) {
    help = key[i].is(Value::Tag::kString) ? did_you_mean(key[i].as_string(), candidates[i]) : "";
  }
  return help;
}

// As in inmanta-core, a list that is full or was set to null is complete, whatever its lower bound.
bool is_short(Instance& instance, const Field& field) {
  const size_t size = instance.members(field.slot).size();
  const bool is_null = size == 0 && instance.written_at(field.slot) != Site{};
  return size < std::min(field.attribute->lower, field.attribute->upper) && !is_null;
}

}  // namespace

std::vector<Gap> find_gaps(std::span<Instance* const> instances) {
  std::vector<Gap> gaps;
  for (Instance* instance : instances) {
    if (!instance->is_implemented) {
      gaps.push_back({instance, nullptr});
    }
    for (const Field& field : instance->entity->fields) {
      const Attribute& attribute = *field.attribute;
      const bool is_lacking = attribute.is_delayed()
                                  ? attribute.lower != 0 && is_short(*instance, field)
                                  : instance->slot(field.slot).is_unset();
      if (is_lacking && !attribute.is_hidden()) {
        gaps.push_back({instance, &field});
      }
    }
  }
  return gaps;
}

Diagnostic gap_error(const Gap& gap, const Program& program) {
  const Entity& entity = *gap.instance->entity;
  const std::string name = describe(Value::of(gap.instance));
  Diagnostic error = Diagnostic::error(gap.field == nullptr ? Fault::kValue : Fault::kUnset,
                                       program.span(gap.instance->site), {});
  if (gap.field == nullptr) {
    error.message = fmt::format("no implementation applies to `{}`", name);
    for (const Refinement::Choice& choice : program.refinements[entity.id].choices) {
      const Span condition = program.span(choice.selection->site);
      if (std::ranges::count(error.notes, condition, &Note::span) == 0) {
        error.with_note("this condition does not hold", condition);
      }
    }
    return error.with_help(fmt::format("if it needs none, add `implement {} using std::none`",
                                       without_qualifier(entity.name)));
  }
  const Attribute& attribute = *gap.field->attribute;
  error.about(attribute.name, Value::of(gap.instance));
  error.message =
      attribute.is_delayed()
          ? fmt::format("`{}` of `{}` needs at least {} and has {}", attribute.name, name,
                        attribute.lower, gap.instance->members(gap.field->slot).size())
          : fmt::format("nothing sets `{}` of `{}`", attribute.name, name);
  return error.with_note("it is declared here", program.span(attribute.site));
}

std::vector<const Body*> implementations_for(const Entity& entity, const Program& program) {
  std::vector<const Body*> found;
  for (size_t i = 0; i < program.definitions.implementations.size(); ++i) {
    if (const Body& body = program.bodies[i]; entity.is_a(*body.entity) &&
                                              !body.root->operands.empty() &&
                                              !body.entity->parents.empty()) {
      found.push_back(&body);
    }
  }
  return found;
}

void add_likely_cause(Diagnostic& error, const Gap& gap, const Program& program) {
  const Entity& entity = *gap.instance->entity;
  if (gap.field == nullptr) {
    const std::vector<const Body*> unused = implementations_for(entity, program);
    if (program.refinements[entity.id].choices.empty() && !unused.empty()) {
      const auto own = std::ranges::find(unused, &entity, &Body::entity);
      const Body& body = own == unused.end() ? *unused.front() : **own;
      const bool can_inherit =
          own == unused.end() &&
          std::ranges::any_of(program.definitions.implements, [&](const auto& implement) {
            return std::ranges::count(entity.parents, implement.entity) != 0 &&
                   std::ranges::count(implement.implementations, &body) != 0;
          });
      error
          .with_note(fmt::format("no `implement` statement uses `{}` for it", body.name),
                     program.span(body.site))
          .with_help(fmt::format("add `implement {} using {}`", without_qualifier(entity.name),
                                 can_inherit ? "parents" : without_qualifier(body.name)));
    }
    return;
  }
  const std::string& name = gap.field->attribute->name;
  for (const Scope& scope : program.scopes) {
    const Scope::Variable* local =
        scope.entity != nullptr && entity.is_a(*scope.entity) ? scope.find_here(name) : nullptr;
    if (local != nullptr && scope.kind != Scope::Kind::kLoop) {
      error
          .with_note("this sets a local variable of that name",
                     program.span(local->assignments.front()))
          .with_help(fmt::format("to set the attribute, write `self.{} = ...`", name));
      return;
    }
  }
}

Diagnostic unmatched_lookup_error(const Search& lookup, Site site, const Program& program,
                                  std::span<Instance* const> instances) {
  const std::vector<std::string_view>& names = lookup.index->attributes;
  const std::span key(trailing<const Value>(lookup.entry), names.size());
  std::string spelled;
  std::string in_python;
  for (size_t i = 0; i < key.size(); ++i) {
    spelled += fmt::format("{}{}={}", i == 0 ? "" : ", ", names[i], describe(key[i]));
    in_python +=
        fmt::format("{}{}={}", i == 0 ? "" : ", ", names[i],
                    key[i].is(Value::Tag::kString) ? fmt::format("'{}'", key[i].as_string())
                                                   : describe(key[i]));
  }
  return Diagnostic::error(Fault::kNotFound, program.span(site),
                           fmt::format("no `{}` has the key [{}]", lookup.entity->name, spelled))
      .about(in_python)
      .with_help(suggest_key(lookup, key, instances));
}

}  // namespace floe

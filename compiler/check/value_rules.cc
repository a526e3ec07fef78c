#include "compiler/check/value_rules.h"

#include <fmt/core.h>

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "compiler/check/operator_rules.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/plan/errors.h"
#include "compiler/types/fit.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Many wrong values of a large enumeration would each search all of it.
constexpr size_t kMostSearchedChoices = 20'000;
// An excerpt of a longer enumeration tells nothing.
constexpr size_t kMostShownChoices = 100;

std::string name_of(const Destination& destination) {
  return destination.attribute != nullptr
             ? fmt::format("`{}`", destination.attribute->full_name())
             : fmt::format("`{}` of `{}`", destination.parameter->name, destination.plugin);
}

std::string type_name_of(const Destination& destination) {
  if (destination.declared) return destination.declared->name();
  const bool is_relation = destination.attribute != nullptr && destination.attribute->is_relation();
  return is_relation ? destination.attribute->type.name() : destination.wanted.name();
}

// What an item of a list must be to suit the destination.
Destination item_of(Destination list) {
  const Entity* entity = list.wanted.entity;
  list.wanted = ValueType::of(list.wanted.item_kinds);
  list.wanted.entity = entity;
  if (list.declared && list.declared->is_list) {
    list.declared->is_list = list.declared->is_nullable = false;
  } else {
    list.declared.reset();
  }
  return list;
}

// A compile lets a write pass that only repeats the attribute's value, and 1 equals 1.0.
bool may_repeat_number(const Destination& destination, const TypedNode& value) {
  const auto has_number = [](const ValueType& type) {
    return ((type.may_be(kind::kList) ? type.item_kinds : type.kinds) & kind::kNumber) != 0;
  };
  return destination.may_be_set && has_number(destination.wanted) && has_number(value.type) &&
         destination.wanted.may_be(kind::kList) == value.type.may_be(kind::kList);
}

void report(Inspection& in, const Destination& destination, const TypedNode& value,
            const std::optional<Mismatch>& mismatch, Doubts doubts) {
  if (is_tested_setting(value)) return;
  const std::string reason = mismatch ? mismatch->explain(*destination.declared)
                                      : fmt::format("expected `{}`, found `{}`",
                                                    type_name_of(destination), value.type.name());
  Diagnostic error =
      Diagnostic::error(Fault::kType, in.span(value),
                        fmt::format("invalid value for {}: {}", name_of(destination), reason));
  if (value.type.is(kind::kList) && !destination.wanted.may_be(kind::kList)) {
    error.with_help("it takes one value, and this is a list");
  } else if (value.type.item_kinds == kind::kInstance && !destination.wanted.may_hold_instance()) {
    error.with_help("only a relation can hold an instance");
  }
  explain_refusal(in, error, destination.attribute, mismatch);
  if (!(mismatch && mismatch->violated != nullptr) && may_repeat_number(destination, value)) {
    doubts |= doubt::kAlways;
  }
  // Python code may have changed the items of a list or a dict that has a name.
  const bool is_shared = value.op != Op::kConstant && value.op != Op::kList &&
                         value.op != Op::kDict &&
                         value.type.may_be(destination.wanted.kinds & (kind::kList | kind::kDict));
  in.fault(Lint::kWrongType, std::move(error), value, doubts | (is_shared ? doubt::kChanged : 0));
}

// `whole` takes the value, or if `is_item` the list that the value stands in.
void check_part(Inspection& in, const Destination& whole, const TypedNode& value, bool is_item) {
  const ValueType& type = value.type;
  // A list among the items gives its own items.
  const bool is_one_item = is_item && !type.may_be(kind::kList);
  const bool is_composed = value.op == Op::kList || value.op == Op::kComprehension;
  if (is_composed && whole.wanted.may_be(kind::kList)) {
    for (const TypedNode& item : value.operands.subspan(value.op == Op::kList ? 0 : 1)) {
      check_part(in, whole, item, /*is_item=*/true);
    }
    return;
  }
  const Destination& destination = is_one_item ? item_of(whole) : whole;
  const bool is_mixed = is_item && !is_one_item && !type.is(kind::kList);
  const Fit verdict = is_mixed ? Fit::kMaybe : fit(destination.wanted, type, in.types.hierarchy());
  if (value.op == Op::kConditional && verdict != Fit::kNever) {
    check_part(in, whole, value.operand(1), is_item);
    check_part(in, whole, value.operand(2), is_item);
    return;
  }
  // The constraint of a typedef of `list` is for all its items together.
  const bool has_own_type = !is_item || (whole.declared && whole.declared->is_list);
  if (type.literal.is_ready() && destination.declared && has_own_type) {
    if (const auto mismatch = in.literals.refusal(*destination.declared, type.literal)) {
      report(in, destination, value, mismatch, type.doubts);
    }
  } else if (verdict != Fit::kMaybe) {
    report(in, destination, value, {}, verdict == Fit::kNever ? type.doubts : doubt::kAlways);
  }
}

void check_spread(Inspection& in, const TypedNode& spread, const Entity& entity) {
  require_kinds(in, spread, kind::kDict, "`**` needs a dict");
  if (!spread.type.literal.is(Tag::kDict)) return;
  for (const std::string_view name : spread.type.literal.as_dict().keys()) {
    if (entity.find(name) != nullptr || in.program.may_hide(entity, name)) continue;
    in.fault(Lint::kUndefinedAttribute, no_attribute_error(entity, name, in.span(spread)), spread,
             spread.type.doubts | (spread.op == Op::kConstant ? 0 : doubt::kChanged));
  }
}

void check_extension(Inspection& in, const TypedNode& node) {
  Finding& finding = in.fault(
      Lint::kWrongType,
      Diagnostic::error(Fault::kType, node.as<AttributeNode>().name_span,
                        fmt::format("`+=` needs a relation that holds a list, and `{}` is not one",
                                    node.attribute->full_name()))
          .with_help("use `=`"),
      node);
  const uint32_t after_name = node.as<AttributeNode>().name_span.end;
  const std::string_view rest = node.scope->space->unit.file->source->text_from(after_name);
  const size_t gap = rest.find_first_not_of(" \t");
  if (gap == std::string_view::npos || !rest.substr(gap).starts_with("+=")) return;
  // To add to a number or a list takes another model, so only one instance is plain.
  const auto plus = static_cast<uint32_t>(after_name + gap);
  finding.fix = {"use `=`",
                 {{{plus, plus + 1}, ""}},
                 node.attribute->is_relation() && !node.operand(1).type.is(kind::kList)};
}

}  // namespace

Destination Destination::of(const Attribute& attribute, bool may_be_set) {
  Destination destination{
      .wanted = accepted_by(attribute), .attribute = &attribute, .may_be_set = may_be_set};
  if (!attribute.is_relation() && !destination.wanted.is_any()) {
    destination.declared = attribute.type;
  }
  return destination;
}

void check_value(Inspection& in, const Destination& destination, const TypedNode& value) {
  if (!destination.wanted.is_any()) check_part(in, destination, value, /*is_item=*/false);
}

void explain_refusal(Inspection& in, Diagnostic& diagnostic, const Attribute* attribute,
                     const std::optional<Mismatch>& mismatch) {
  if (!mismatch || mismatch->violated == nullptr) {
    const Span declaration = attribute == nullptr ? Span{} : in.program.span(attribute->site);
    if (declaration.is_located() && declaration != diagnostic.span) {
      diagnostic.with_note(fmt::format("its type is `{}`", ValueType::of(*attribute).name()),
                           declaration);
    }
    return;
  }
  const std::span<const Value> choices = in.literals.choices(*mismatch->violated);
  if (choices.size() > kMostShownChoices) {
    diagnostic.with_note(fmt::format("its type lists {} values", choices.size()));
  } else {
    diagnostic.with_note("the constraint of its type", in.program.span(mismatch->violated->site));
  }
  if (!mismatch->offender.is(Tag::kString) || in.searched_choices > kMostSearchedChoices) return;
  in.searched_choices += choices.size();
  diagnostic.with_search_for_help([choices, typed = mismatch->offender] {
    std::vector<std::string_view> texts;
    for (const Value choice : choices) {
      if (choice.is(Tag::kString)) texts.push_back(choice.as_string());
    }
    return did_you_mean(typed.as_string(), texts);
  });
}

void check_arguments(Inspection& in, const TypedNode& constructor) {
  const auto& plan = constructor.as<ConstructNode>();
  const bool may_exist = !plan.entity->indexes.empty();
  for (const TypedNode& argument : constructor.operands) {
    if (argument.receiver == nullptr) continue;
    check_value(in, Destination::of(*argument.receiver, may_exist), argument);
  }
  for (const TypedNode& spread : constructor.operands.subspan(plan.keys.size(), plan.spreads)) {
    check_spread(in, spread, *plan.entity);
  }
}

void check_assignment(Inspection& in, const TypedNode& node) {
  if (node.attribute == nullptr || node.has_rivals || node.attribute->type.is_unknown) return;
  if (node.op == Op::kExtend && node.attribute->shape != Attribute::Shape::kMany) {
    check_extension(in, node);
  } else {
    check_value(in, Destination::of(*node.attribute, /*may_be_set=*/true), node.operand(1));
  }
}

void check_defaults(Inspection& in, const Namespace& space) {
  for (const ast::EntityDefinition& definition : space.unit.syntax().entities) {
    const Symbol* symbol = find_in_table(space.symbols, definition.name.text);
    const auto* entity = symbol == nullptr ? nullptr : std::get_if<Entity*>(&symbol->meaning);
    if (entity == nullptr || in.program.definitions.entities[(*entity)->id] != &definition)
      continue;
    for (const Attribute* attribute : (*entity)->attributes) {
      const Value value = attribute->default_value;
      if (!value.is_ready() || (value.is(Tag::kNull) && attribute->type.is_nullable) ||
          ValueType::of(attribute->type).is_any()) {
        continue;
      }
      const std::optional<Mismatch> mismatch = in.literals.refusal(attribute->type, value);
      if (!mismatch) continue;
      Diagnostic error =
          Diagnostic::error(Fault::kType, in.program.span(attribute->site),
                            fmt::format("invalid default for `{}`: {}", attribute->full_name(),
                                        mismatch->explain(attribute->type)));
      explain_refusal(in, error, attribute, mismatch);
      in.findings.error(std::move(error));
    }
  }
}

}  // namespace floe

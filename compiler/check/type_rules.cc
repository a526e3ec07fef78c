#include "compiler/check/type_rules.h"

#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "compiler/diagnostics/suggest.h"
#include "model/operations/text.h"

namespace floe {

std::optional<Diagnostic> TypeRules::compare(const Expectation& declared, const Expectation& other,
                                             Span span) {
  if (declared.source == nullptr || !declared.type) return std::nullopt;
  const Type& type = *declared.type;
  const std::optional<Mismatch> mismatch =
      other.literal.is_ready() ? possibilities_.inequality(type, other.literal) : std::nullopt;
  if (!mismatch && !(other.type && are_disjoint(type, *other.type))) return std::nullopt;
  const bool is_item = declared.source->type.is_list && !type.is_list;
  Diagnostic found = Diagnostic::error(
      Fault::kType, span,
      fmt::format("{}`{}` is never {}", is_item ? "an item of " : "", declared.source->full_name(),
                  mismatch ? describe(other.literal) : "of the type `" + other.type->name() + "`"));
  return explain(found, *declared.source, mismatch);
}

std::optional<Diagnostic> TypeRules::write(const Attribute& attribute, const Expectation& value,
                                           Span span) {
  const bool is_plain_text_or_number =
      value.literal.is(Value::Tag::kString) || value.literal.is_number();
  if (attribute.is_relation() && !is_plain_text_or_number) return std::nullopt;
  const Type& type = attribute.type;
  const std::optional<Mismatch> mismatch =
      value.literal.is_ready() ? possibilities_.refusal(type, value.literal) : std::nullopt;
  if (!mismatch && !(value.type && are_disjoint(type, *value.type))) return std::nullopt;
  Diagnostic found = Diagnostic::error(
      Fault::kType, span,
      fmt::format("invalid value for `{}`: {}", attribute.full_name(),
                  mismatch
                      ? mismatch->explain(type)
                      : fmt::format("expected `{}`, found `{}`", type.name(), value.type->name())));
  return explain(found, attribute, mismatch);
}

Diagnostic& TypeRules::explain(Diagnostic& diagnostic, const Attribute& attribute,
                               const std::optional<Mismatch>& mismatch) const {
  if (!mismatch || mismatch->violated == nullptr) {
    const Span declaration = program_.span(attribute.site);
    return declaration == diagnostic.span
               ? diagnostic
               : diagnostic.with_note(fmt::format("its type is `{}`", attribute.type.name()),
                                      declaration);
  }
  diagnostic.with_note("the constraint of its type", program_.span(mismatch->violated->site));
  std::vector<std::string_view> choices;
  for (const Value choice : possibilities_.choices(*mismatch->violated)) {
    if (choice.is(Value::Tag::kString)) choices.push_back(choice.as_string());
  }
  return mismatch->offender.is(Value::Tag::kString)
             ? diagnostic.with_help(did_you_mean(mismatch->offender.as_string(), choices))
             : diagnostic;
}

}  // namespace floe

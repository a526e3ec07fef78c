#include "compiler/plan/errors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include "compiler/diagnostics/suggest.h"
#include "compiler/plan/scope.h"

namespace floe {

Diagnostic limit_error(const LimitExceeded& limit, Span span) {
  return Diagnostic::error(Fault::kLimit, span, limit.what())
      .with_help(fmt::format("if that is meant, raise the limit with `{}`", limit.flag()));
}

Diagnostic undefined_error(const UndefinedNode& node, Span span) {
  const std::string_view name = without_qualifier(node.name);
  return Diagnostic::error(Fault::kNotFound, span,
                           fmt::format("there is no variable `{}` here", node.name))
      .about(name)
      .with_search_for_help(
          [&node, name] { return did_you_mean(name, visible_names(*node.scope, node.name)); });
}

Diagnostic no_attribute_error(const Entity& entity, std::string_view name, Span span, Fault fault) {
  return Diagnostic::error(fault, span,
                           fmt::format("`{}` has no attribute `{}`", entity.name, name))
      .about(name)
      .with_search_for_help(
          [&entity, name] { return did_you_mean(name, entity.attribute_names()); });
}

Diagnostic no_index_error(const Entity& entity, std::span<const std::string_view> keys,
                          const Program& program, Site site) {
  Diagnostic error = Diagnostic::error(
      Fault::kNotFound, program.span(site),
      fmt::format("`{}` has no index on ({})", entity.name, fmt::join(keys, ", ")));
  error.about(entity.name);
  for (const Entity::IndexUse& use : entity.indexes) {
    error.with_note("it has this one", program.span(use.index->site));
  }
  return error;
}

Diagnostic missing_keys_error(const Entity& entity, std::span<const Field* const> keys, Span span) {
  std::string names;
  for (const Field* key : keys) {
    names += fmt::format("{}`{}`", names.empty() ? "" : ", ", key->attribute->name);
  }
  return Diagnostic::error(
             Fault::kMissingKey, span,
             fmt::format("this constructor of `{}` leaves out {}", entity.name, names))
      .with_note("an attribute that is part of an index must be given in the constructor");
}

}  // namespace floe

#include "compiler/check/call_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/operator_rules.h"
#include "compiler/check/value_rules.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/types/parameters.h"

namespace floe {
namespace {

using Parameter = PluginSignature::Parameter;

// Empty unless a model could spell the annotation as the type of an attribute.
std::optional<Type> as_value_type(const Annotation& annotation, std::string_view plugin,
                                  const Types& types) {
  using Kind = Annotation::Kind;
  const std::vector<Annotation>& parts = annotation.parts;
  std::optional<Type> type;
  if (annotation.kind == Kind::kOneOf && parts.size() == 2 && parts[1].kind == Kind::kNull) {
    type = as_value_type(parts[0], plugin, types);
    if (type) type->is_nullable = true;
  } else if (annotation.kind == Kind::kList && parts.size() == 1) {
    type = types.declared_type(parts[0], plugin);
    if (type) type->is_list = true;
  } else {
    type = types.declared_type(annotation, plugin);
  }
  return type && type->entity == nullptr && !ValueType::of(*type).is_any() ? type : std::nullopt;
}

class CallRule {
 public:
  CallRule(Inspection& in, const TypedNode& call)
      : in_(in),
        call_(call),
        plan_(call.as<CallNode>()),
        signature_(*call.signature),
        plugin_(in.types.callee(plan_)) {}

  void run() {
    const auto spreads = call_.operands.subspan(plan_.positional + plan_.keywords.size());
    for (const TypedNode& spread : spreads) {
      require_kinds(in_, spread, kind::kDict, "`**` needs a dict");
    }
    // An argument too many, or a misspelt keyword, explains one that is missing.
    const bool has_no_excess = check_positional();
    if (check_keywords() && has_no_excess && spreads.empty()) check_none_is_missing();
  }

 private:
  bool check_positional() {
    const size_t named = signature_.positional.size();
    if (plan_.positional > named && !signature_.more_positional) {
      report(in_.span(call_.operand(named)),
             fmt::format("`{}` takes {} positional argument{}, not {}", plugin_, named,
                         named == 1 ? "" : "s", plan_.positional));
      return false;
    }
    for (size_t i = 0; i < plan_.positional; ++i) {
      check_argument(i < named ? signature_.positional[i] : *signature_.more_positional,
                     call_.operand(i));
    }
    return true;
  }

  bool check_keywords() {
    bool are_known = true;
    for (size_t i = 0; i < plan_.keywords.size(); ++i) {
      const ast::Name& name = plan_.arguments->keywords[i].name;
      const Parameter* parameter = find_parameter(signature_, name.text);
      if (parameter == nullptr && !signature_.more_keywords) {
        report_unknown(name);
        are_known = false;
      } else if (parameter != nullptr && is_given_by_position(*parameter)) {
        report(name.span, fmt::format("`{}` of `{}` is given twice", name.text, plugin_));
      } else {
        check_argument(parameter != nullptr ? *parameter : *signature_.more_keywords,
                       call_.operand(plan_.positional + i));
      }
    }
    return are_known;
  }

  void check_none_is_missing() {
    std::string missing;
    for (const auto* list : {&signature_.positional, &signature_.keyword_only}) {
      for (const Parameter& parameter : *list) {
        if (!parameter.has_default && !is_given_by_position(parameter) &&
            std::ranges::count(plan_.keywords, parameter.name) == 0) {
          missing += fmt::format("{}`{}`", missing.empty() ? "" : ", ", parameter.name);
        }
      }
    }
    if (missing.empty()) return;
    report(plan_.function->span, fmt::format("this call of `{}` leaves out {}", plugin_, missing));
  }

  [[nodiscard]] bool is_given_by_position(const Parameter& parameter) const {
    const auto given = std::span(signature_.positional)
                           .first(std::min<size_t>(plan_.positional, signature_.positional.size()));
    return std::ranges::any_of(given, [&](const Parameter& one) { return &one == &parameter; });
  }

  void check_argument(const Parameter& parameter, const TypedNode& value) {
    if (parameter.type.kind == Annotation::Kind::kAny || value.type.is_any()) return;
    check_value(in_,
                {.wanted = in_.types.type_of(parameter.type, plugin_),
                 .declared = as_value_type(parameter.type, plugin_, in_.types),
                 .plugin = plugin_,
                 .parameter = &parameter},
                value);
  }

  void report_unknown(const ast::Name& name) {
    std::vector<std::string_view> names;
    for (const auto* list : {&signature_.positional, &signature_.keyword_only}) {
      for (const Parameter& parameter : *list) names.emplace_back(parameter.name);
    }
    report(name.span, fmt::format("`{}` has no parameter `{}`", plugin_, name.text))
        .with_help(did_you_mean(name.text, names));
  }

  Diagnostic& report(Span span, std::string message) {
    return in_
        .fault(Lint::kWrongCall, Diagnostic::error(Fault::kValue, span, std::move(message)), call_)
        .diagnostic.with_note(fmt::format("its signature is `{}`", spell(signature_)));
  }

  Inspection& in_;
  const TypedNode& call_;
  const CallNode& plan_;
  const PluginSignature& signature_;
  const std::string_view plugin_;
};

}  // namespace

void check_call(Inspection& in, const TypedNode& call) {
  if (call.signature != nullptr) CallRule(in, call).run();
}

}  // namespace floe

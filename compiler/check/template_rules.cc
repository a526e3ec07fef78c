#include "compiler/check/template_rules.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/check/name_rules.h"
#include "compiler/check/template_trace.h"
#include "compiler/check/words.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/types/operator_types.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Kind = TemplateStep::Kind;

struct Complaint {
  std::string message;
  std::string help{};
};

Diagnostic at_call(Inspection& in, const TypedNode& call, std::string message,
                   const TemplateFile& file, const CodeName& place) {
  Diagnostic found = Diagnostic::error(Fault::kPlugin, in.span(call), std::move(message));
  found.with_note("in the template", in.code.span_of(file, place));
  return found;
}

Diagnostic syntax_error(Inspection& in, const TypedNode& call, const TemplateFile& file) {
  const CodeName& error = *file.syntax_error;
  return at_call(in, call, "Jinja cannot parse the template: " + error.text, file,
                 {"", error.line, error.column});
}

// A template for several callers may test for what only some of them have. But then the name is no
// near miss, and the project has it somewhere.
bool is_meant_to_be_optional(Inspection& in, const TypedNode& call, const TemplateName& name,
                             std::string_view suggestion) {
  if (name.is_needed || !suggestion.empty()) return false;
  const std::string_view text = name.step->name.text;
  if (in.is_library() || in.lacks_modules || in.types.hierarchy().is_declared(text)) return true;
  const auto [is_word, is_new] = in.is_word_of_file.try_emplace(text);
  if (is_new) is_word->second = has_word(call.scope->space->unit.file->source->text, text);
  return is_word->second;
}

std::optional<Complaint> judge_variable(Inspection& in, const TypedNode& call,
                                        const TemplateName& name) {
  const std::string_view text = name.step->name.text;
  if (name.is_cut_off) {
    if (!name.is_needed) return std::nullopt;
    return Complaint{fmt::format("an imported macro reads `{}`, which it is not given", text),
                     "make it a parameter, or import the macro `with context`"};
  }
  const Scope& scope = *call.as<CallNode>().scope;
  std::vector<std::string_view> keywords(call.as<CallNode>().keywords.begin(),
                                         call.as<CallNode>().keywords.end());
  std::erase(keywords, "path");
  if (!keywords.empty()) {
    std::string help = did_you_mean(text, keywords);
    if (!name.is_needed && help.empty()) return std::nullopt;
    if (help.empty()) help = "a call with keywords gives a template no other variables";
    return Complaint{fmt::format("the template reads `{}`, which the call does not give", text),
                     std::move(help)};
  }
  if (scope.entity != nullptr && !lacks_attribute(in, ValueType::of(*scope.entity), text)) {
    return std::nullopt;
  }
  const auto [near, is_new] = in.near_variables.try_emplace({&scope, text});
  if (is_new) near->second = did_you_mean(text, visible_names(scope, text));
  std::string help = near->second;
  if (is_meant_to_be_optional(in, call, name, help)) return std::nullopt;
  return Complaint{fmt::format("the template reads `{}`, which is not defined here", text),
                   std::move(help)};
}

std::optional<Complaint> judge_attribute(Inspection& in, const TypedNode& call,
                                         const TemplateName& name) {
  const std::string_view text = name.step->name.text;
  if (!lacks_attribute(in, name.owner, text)) return std::nullopt;
  std::string help = did_you_mean(text, name.owner.entity->attribute_names());
  if (is_meant_to_be_optional(in, call, name, help)) return std::nullopt;
  return Complaint{fmt::format("the template reads `{}`, but `{}` has no such attribute", text,
                               name.owner.entity->name),
                   std::move(help)};
}

std::optional<Complaint> judge(Inspection& in, const TypedNode& call, const TemplateName& name) {
  const std::string_view text = name.step->name.text;
  switch (name.step->kind) {
    case Kind::kVariable:
      return judge_variable(in, call, name);
    case Kind::kAttribute:
      return judge_attribute(in, call, name);
    case Kind::kFilter:
      if (text.find('.') != text.npos && in.may_gain_module(text.substr(0, text.find('.')))) break;
      return Complaint{
          fmt::format("the template's filter `{}` is neither Jinja's nor a plugin", text)};
    default:
      if (in.may_gain_file(text) || text.starts_with("std/")) break;
      return Complaint{
          fmt::format("the template loads {}, which does not exist", describe_string(text))};
  }
  return std::nullopt;
}

}  // namespace

void check_template(Inspection& in, const TypedNode& call, const TemplateFile& file) {
  if (file.syntax_error) {
    in.fault(Lint::kTemplate, syntax_error(in, call, file), call, doubts_of_operands(call));
    return;
  }
  // The rest are warnings: a read of an unknown ends a template early, and without an error.
  absl::flat_hash_set<std::string> told;
  const auto tell = [&](Diagnostic found) {
    if (told.insert(found.message).second) in.findings.warn(Lint::kTemplate, std::move(found));
  };
  for (const TemplateName& name : trace_template(in.types, in.code, call, file)) {
    if (name.is_dead) continue;
    if (name.loaded != nullptr && name.loaded->syntax_error) {
      tell(syntax_error(in, call, *name.loaded));
    }
    if (name.outcome != TemplateName::Outcome::kMissing) continue;
    if (std::optional<Complaint> complaint = judge(in, call, name)) {
      tell(at_call(in, call, std::move(complaint->message), *name.file, name.step->name)
               .with_help(std::move(complaint->help)));
    }
  }
}

}  // namespace floe

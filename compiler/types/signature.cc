#include "compiler/types/signature.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <iterator>

namespace floe {
namespace {

using Kind = Annotation::Kind;

std::string spell_choice(const std::vector<Annotation>& parts) {
  if (parts.size() == 2 && parts[1].kind == Kind::kNull) return spell(parts[0]) + "?";
  return absl::StrJoin(parts, " | ",
                       [](std::string* text, const Annotation& part) { *text += spell(part); });
}

}  // namespace

Annotation parse_annotation(std::string_view text) {
  const auto strip = [&](std::string_view suffix) {
    if (!text.ends_with(suffix)) return false;
    text.remove_suffix(suffix.size());
    return true;
  };
  const bool is_nullable = strip("?");
  const bool is_list = strip("[]");
  Annotation type{Kind::kNamed, std::string(text)};
  if (text == "any" || text == "expression" || text.find_first_of(".[ '") != text.npos) type = {};
  if (text == "null" || text == "None") type = {Kind::kNull};
  if (text == "list" || text == "dict") {
    type = {text == "list" ? Kind::kList : Kind::kDict, "", {Annotation{}}};
  }
  if (is_list) type = {Kind::kList, "", {type}};
  if (is_nullable && type.kind != Kind::kAny) type = {Kind::kOneOf, "", {type, {Kind::kNull}}};
  return type;
}

std::string spell(const Annotation& annotation) {
  if (annotation.kind == Kind::kNamed) return annotation.name;
  if (annotation.kind == Kind::kOneOf) return spell_choice(annotation.parts);
  if (annotation.parts.empty()) return annotation.kind == Kind::kNull ? "null" : "any";
  const Annotation& part = annotation.parts.front();
  if (annotation.kind == Kind::kList) {
    if (part.kind == Kind::kAny) return "list";
    return part.kind == Kind::kOneOf ? "(" + spell(part) + ")[]" : spell(part) + "[]";
  }
  const std::string container = annotation.kind == Kind::kDict ? "dict" : "reference";
  return part.kind == Kind::kAny ? container : container + "[" + spell(part) + "]";
}

std::string spell(const PluginSignature::Parameter& parameter) {
  std::string text = parameter.name + ": " + spell(parameter.type);
  if (!parameter.has_default) return text;
  return text + " = " + (parameter.default_text.empty() ? "..." : parameter.default_text);
}

std::string spell(const PluginSignature& signature) {
  std::vector<std::string> parameters;
  const auto add = [&](const std::vector<PluginSignature::Parameter>& group) {
    std::ranges::transform(group, std::back_inserter(parameters),
                           [](const auto& parameter) { return spell(parameter); });
  };
  add(signature.positional);
  if (signature.more_positional || !signature.keyword_only.empty()) {
    parameters.push_back(signature.more_positional ? "*" + spell(*signature.more_positional) : "*");
  }
  add(signature.keyword_only);
  if (signature.more_keywords) parameters.push_back("**" + spell(*signature.more_keywords));
  return "(" + absl::StrJoin(parameters, ", ") + ") -> " + spell(signature.result);
}

}  // namespace floe

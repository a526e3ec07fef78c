#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "compiler/lsp/descriptions.h"
#include "compiler/lsp/requests.h"
#include "compiler/lsp/surroundings.h"

namespace floe::lsp {
namespace {

struct Parameter {
  std::string_view name;  // Empty if no keyword names it.
  std::string label;
  std::string docstring{};
  bool follows_star = false;  // A bare `*` is in the signature's label, but is no parameter.
};

struct Signature {
  std::string opening;
  std::vector<Parameter> parameters;
  std::string closing;
  std::string docstring;
  size_t active = 0;
};

// The parameter that the cursor's keyword names, or that is being typed, or else the first that is
// left.
size_t find_keyword(std::span<const Parameter> parameters, const Cursor::Bracket& bracket,
                    std::string_view typed) {
  const auto fits = [&](const Parameter& parameter) {
    if (!bracket.keyword.empty()) return parameter.name == bracket.keyword;
    return !parameter.name.empty() && parameter.name.starts_with(typed) &&
           std::ranges::count(bracket.keywords, parameter.name) == 0;
  };
  return std::ranges::find_if(parameters, fits) - parameters.begin();
}

Signature of_entity(const Entity& entity, const Cursor::Bracket& bracket, std::string_view typed,
                    Analysis& analysis) {
  const bool is_lookup = bracket.kind == TokenKind::kOpenBracket;
  Signature signature{entity.name + (is_lookup ? "[" : "("),
                      {},
                      is_lookup ? "]" : ")",
                      docstring_of(entity, analysis)};
  for (const Member& member :
       is_lookup ? keys_of(entity, analysis) : members_of(entity, analysis)) {
    const Attribute& attribute = *member.attribute;
    if (attribute.owner->id == 0 && attribute.name != bracket.keyword) continue;
    signature.parameters.push_back({attribute.name,
                                    attribute.name + ": " + describe_type(member, analysis),
                                    docstring_of(attribute, analysis)});
  }
  signature.active = find_keyword(signature.parameters, bracket, typed);
  return signature;
}

Signature of_plugin(const Surroundings::Callee& callee, const Cursor::Bracket& bracket,
                    std::string_view typed, Analysis& analysis) {
  const PluginSignature& plugin = *callee.signature;
  Signature signature{fmt::format("{}(", callee.plugin),
                      {},
                      ") -> " + spell(plugin.result),
                      documented(plugin, callee.plugin, analysis).docstring};
  const auto add = [&](const PluginSignature::Parameter& parameter, const std::string& stars) {
    signature.parameters.push_back({stars.empty() ? parameter.name : std::string_view(),
                                    stars + spell(parameter),
                                    field_of(signature.docstring, parameter.name)});
  };
  for (const auto& parameter : plugin.positional) add(parameter, "");
  if (plugin.more_positional) add(*plugin.more_positional, "*");
  const size_t positions = signature.parameters.size();
  for (const auto& parameter : plugin.keyword_only) add(parameter, "");
  if (!plugin.more_positional && !plugin.keyword_only.empty()) {
    signature.parameters[positions].follows_star = true;
  }
  if (plugin.more_keywords) add(*plugin.more_keywords, "**");

  if (bracket.keywords.empty() && (bracket.commas < positions || plugin.more_positional)) {
    signature.active = std::min<size_t>(bracket.commas, positions - 1);
  } else {
    const size_t unnamed =
        bracket.commas - std::min<size_t>(bracket.commas, bracket.keywords.size());
    const size_t given = bracket.keyword.empty() ? std::min(unnamed, positions) : 0;
    signature.active =
        given + find_keyword(std::span(signature.parameters).subspan(given), bracket, typed);
    if (signature.active == signature.parameters.size() && plugin.more_keywords) --signature.active;
  }
  return signature;
}

Json to_json(const Signature& signature, const Client& client) {
  std::string label = signature.opening;
  uint32_t width = 0;  // The width of the label up to `counted`.
  size_t counted = 0;
  const auto end_of_label = [&] {
    width += width_of(std::string_view(label).substr(counted), Encoding::kUtf16);
    counted = label.size();
    return width;
  };
  std::vector<Json> parameters;
  for (const Parameter& parameter : signature.parameters) {
    if (!parameters.empty()) label += ", ";
    if (parameter.follows_star) label += "*, ";
    const uint32_t begin = end_of_label();
    label += parameter.label;
    const Json offsets = Json::array({begin, end_of_label()});
    parameters.push_back(
        Json::object({{"label", client.has_label_offsets ? offsets : parameter.label}}));
    if (!parameter.docstring.empty()) parameters.back().add("documentation", parameter.docstring);
  }
  Json json = Json::object({{"label", label + signature.closing}, {"parameters", parameters}});
  if (!signature.docstring.empty()) json.add("documentation", signature.docstring);
  Json help = Json::object({{"signatures", Json::array({json})}, {"activeSignature", 0}});
  if (signature.active < parameters.size()) help.add("activeParameter", signature.active);
  return help;
}

}  // namespace

Json signature_help(const Request& request) {
  const Surroundings around(request);
  const Cursor& cursor = around.cursor();
  if (cursor.first() == TokenKind::kIndex) return {};
  for (const Cursor::Bracket& bracket : std::views::reverse(cursor.brackets)) {
    const Surroundings::Callee callee = around.callee_of(bracket);
    const std::string_view typed = around.text_of(cursor.typed);
    if (callee.entity != nullptr) {
      return to_json(of_entity(*callee.entity, bracket, typed, request.analysis),
                     request.session.client);
    }
    if (callee.signature != nullptr) {
      return to_json(of_plugin(callee, bracket, typed, request.analysis), request.session.client);
    }
  }
  return {};
}

}  // namespace floe::lsp

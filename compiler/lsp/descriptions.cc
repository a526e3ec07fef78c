#include "compiler/lsp/descriptions.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "compiler/syntax/constants.h"
#include "model/operations/unicode.h"
#include "scheduler/scheduler.h"

namespace floe::lsp {
namespace {

constexpr size_t kLongestDefault = 80;

std::vector<std::string> lines_of(std::string_view text) {
  return absl::StrSplit(std::string(text), '\n');
}

const ast::RelationDefinition* relation_of(const Attribute& attribute, const Program& program) {
  const auto id = static_cast<size_t>(attribute.relation);
  const auto& relations = program.definitions.relations;
  return attribute.is_relation() && id < relations.size() ? relations[id].syntax : nullptr;
}

std::string multiplicity_of(const Attribute& relation) {
  if (relation.upper == kUnbounded) return fmt::format("[{}:]", relation.lower);
  if (relation.lower == relation.upper) return fmt::format("[{}]", relation.lower);
  return fmt::format("[{}:{}]", relation.lower, relation.upper);
}

// As it is written, on one line.
std::string default_of(const Attribute& attribute, const Analysis& analysis) {
  const ast::EntityDefinition* entity =
      analysis.program().definitions.entities[attribute.owner->id];
  if (entity == nullptr) return "";
  for (const ast::AttributeDefinition& written : entity->attributes) {
    if (written.name.text != attribute.name || written.default_value == nullptr) continue;
    const std::string_view whole = analysis.sources().text(written.default_value->span);
    const auto start = first_code_points(whole.substr(0, whole.find('\n')), kLongestDefault);
    return fmt::format(" = {}{}", start, start == whole ? "" : "...");
  }
  return "";
}

}  // namespace

std::string describe_type(const Member& member, const Analysis& analysis) {
  const Attribute& attribute = *member.attribute;
  if (attribute.type.is_unknown) return "any";
  if (attribute.is_relation()) {
    return fmt::format("{} {}", attribute.type.entity->name, multiplicity_of(attribute));
  }
  return attribute.type.name() +
         (member.default_from == nullptr ? "" : default_of(*member.default_from, analysis));
}

std::string docstring_at(Span span, const Analysis& analysis) {
  if (!span.is_located()) return "";
  const std::vector<std::string> lines = lines_of(docstring_text(analysis.sources().text(span)));
  size_t indentation = std::string::npos;
  for (size_t i = 1; i < lines.size(); ++i) {
    indentation = std::min(indentation, lines[i].find_first_not_of(" \t"));
  }
  std::string text = lines.front();
  for (size_t i = 1; i < lines.size(); ++i) {
    text += "\n" + lines[i].substr(std::min(indentation, lines[i].size()));
  }
  return std::string(strip(text));
}

std::string docstring_of(const Entity& entity, const Analysis& analysis) {
  const ast::EntityDefinition* definition = analysis.program().definitions.entities[entity.id];
  return definition == nullptr ? "" : docstring_at(definition->docstring, analysis);
}

std::string docstring_of(const Attribute& attribute, const Analysis& analysis) {
  const ast::RelationDefinition* relation = relation_of(attribute, analysis.program());
  if (relation != nullptr && relation->docstring.is_located()) {
    return docstring_at(relation->docstring, analysis);
  }
  return field_of(docstring_of(*attribute.owner, analysis), attribute.name);
}

std::string field_of(std::string_view docstring, std::string_view name) {
  const std::string label = fmt::format(" {}:", name);
  std::string text;
  bool is_inside = false;
  for (const std::string& written : lines_of(docstring)) {
    std::string_view line = strip(written);
    if (is_inside && (line.empty() || line.starts_with(':'))) break;
    if (line.starts_with(':') && !line.starts_with(":type ")) {
      const std::string_view head = line.substr(0, line.find(':', 1) + 1);
      is_inside = head.ends_with(label);
      line = strip(line.substr(head.size()));
    }
    if (is_inside) text.append(text.empty() ? "" : " ").append(line);
  }
  return text;
}

const PluginSignature& documented(const PluginSignature& signature, std::string_view plugin,
                                  Analysis& analysis) {
  const PythonFile* file =
      signature.place.file.empty() ? analysis.code().python_of(qualifier(plugin)) : nullptr;
  if (file == nullptr) return signature;  // NOLINT(bugprone-return-const-ref-from-parameter)
  const auto found = file->plugins.find(std::string(without_qualifier(plugin)));
  return found != file->plugins.end() && found->second ? *found->second : signature;
}

}  // namespace floe::lsp

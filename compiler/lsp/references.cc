#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "compiler/lsp/namesakes.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {
namespace {

const Use* known_use(const Request& request) {
  const Use* use = request.use();
  return use == nullptr || std::holds_alternative<std::monostate>(use->declaration) ? nullptr : use;
}

// Python code has no types, so only a full name in it is certain.
void add_python(std::string_view full_name, const Request& request, std::vector<Json>& locations) {
  Analysis& analysis = request.analysis;
  const std::string_view name = without_qualifier(full_name);
  for (const Module& module : analysis.project().modules) {
    if (!module.has_python) continue;
    for (const PythonFile* file : analysis.code().python_of(module)) {
      if (file->bytes.find(full_name) == std::string::npos) continue;
      const auto mentions = analysis.reader().find_mentions(*file, name);
      for (const Mention& mention : mentions.value_or(std::vector<Mention>())) {
        if (mention.full_name != full_name) continue;
        locations.push_back(request.locator.location(mention.place, name.size()));
      }
    }
  }
}

void add_templates(const Namesakes& namesakes, const Request& request,
                   std::vector<Json>& locations) {
  std::set<const TemplateStep*> seen;
  for (const TemplateCall& call : template_calls(request.analysis)) {
    for (const TemplateName& name : call.names) {
      if (!namesakes.contains(name) || !seen.insert(name.step).second) continue;
      const CodeName& word = name.step->name;
      locations.push_back(request.locator.location(name.file->place_of(word), word.text.size()));
    }
  }
}

}  // namespace

Json references(const Request& request) {
  const Use* use = known_use(request);
  if (use == nullptr) return {};
  Analysis& analysis = request.analysis;
  const Declaration& declaration = use->declaration;
  const bool wants_definitions = request.params["context"]["includeDeclaration"].is_true();
  std::vector<Json> locations;
  const auto add = [&](const Use& found) {
    if (wants_definitions || found.role != Use::Role::kDefinition) {
      locations.push_back(request.locator.location(found.span));
    }
  };
  if (const auto* space = as<Namespace>(declaration)) {
    // Each file may call it by another name, but spells the real one in its import.
    std::ranges::for_each(analysis.uses().of(declaration, space->name()), add);
  } else {
    const auto occurrences = occurrences_of(request.source().text_of(use->span), analysis);
    const Namesakes namesakes(declaration, occurrences, analysis);
    for (const Occurrence& found : occurrences) {
      if (namesakes.contains(found.use->declaration)) add(*found.use);
    }
    if (const auto* entity = as<Entity>(declaration)) add_python(entity->name, request, locations);
    if (const auto* type = as<Typedef>(declaration)) add_python(type->name, request, locations);
    if (as<Attribute>(declaration) != nullptr || as<Scope::Variable>(declaration) != nullptr) {
      add_templates(namesakes, request, locations);
    }
  }
  if (const auto* plugin = as<PluginSignature>(declaration);
      plugin != nullptr && wants_definitions) {
    locations.push_back(request.locator.location(plugin->place));
  }
  std::erase(locations, Json());
  return locations;
}

Json document_highlights(const Request& request) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  const Use* use = known_use(request);
  if (use == nullptr) return {};
  std::vector<Json> highlights;
  for (const Use& other : request.analysis.uses().in(request.space)) {
    if (other.declaration != use->declaration) continue;
    highlights.push_back(Json::object({{"range", request.locator.range(other.span)},
                                       {"kind", other.role == Use::Role::kRead ? kRead : kWrite}}));
  }
  return highlights;
}

}  // namespace floe::lsp

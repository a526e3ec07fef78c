#include <vector>

#include "compiler/lsp/descriptions.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {
namespace {

// For an attribute of a value of any type. A longer list would not help.
constexpr size_t kMostCandidates = 20;

Json plugin_location(const TypedNode& call, const Request& request) {
  Analysis& analysis = request.analysis;
  const std::string_view plugin = analysis.types().callee(call.as<CallNode>());
  if (plugin.empty()) return {};
  if (call.signature != nullptr) {
    return request.locator.location(documented(*call.signature, plugin, analysis).place);
  }
  const PythonFile* file = analysis.code().python_of(qualifier(plugin));
  return file == nullptr ? Json() : request.locator.location(FilePlace{file->path});
}

std::vector<Json> locations_of(const Use& use, const Request& request) {
  const Program& program = request.analysis.program();
  if (const auto* space = as<Namespace>(use.declaration)) {
    const uint32_t start = source_of(*space).base;
    return {request.locator.location(Span{start, start})};
  }
  if (use.node != nullptr && use.node->op == Op::kCall) {
    return {plugin_location(*use.node, request)};
  }
  if (use.node != nullptr && use.node->op == Op::kSelf && use.node->type.entity != nullptr) {
    return {request.locator.location(program.span(use.node->type.entity->site))};
  }
  if (use.node != nullptr && use.node->attribute == nullptr &&
      (use.node->op == Op::kAttribute || use.node->op == Op::kAssignAttribute ||
       use.node->op == Op::kExtend) &&
      use.node->operand(0).type.entity == nullptr) {
    const auto candidates = attributes_named(request.source().text_of(use.span), program);
    std::vector<Json> all;
    for (const Attribute* attribute : candidates) {
      if (candidates.size() > kMostCandidates) break;
      all.push_back(request.locator.location(program.span(attribute->site)));
    }
    return all;
  }
  return {request.locator.location(span_of(use.declaration, program))};
}

}  // namespace

Json definition(const Request& request) {
  std::vector<Json> locations;
  if (const Use* use = request.use()) {
    locations = locations_of(*use, request);
  } else if (const auto* node = request.analysis.uses().node_at(request.space, request.offset())) {
    if (const auto path = file_named_by(*node, request.analysis)) {
      locations.push_back(request.locator.location(FilePlace{*path}));
    }
  }
  std::erase(locations, Json());
  return locations.empty() ? Json() : locations;
}

}  // namespace floe::lsp

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "compiler/lsp/publisher.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {

Json code_actions(const Request& request) {
  const Locator& locator = request.locator;
  const uint32_t begin = locator.offset(request.source(), request.params["range"]["start"]);
  const uint32_t end = locator.offset(request.source(), request.params["range"]["end"]);
  const JsonView only = request.params["context"]["only"];
  std::vector<Json> actions;
  if (!only.is_null() && !only.lists("quickfix") && !only.lists("")) return actions;
  for (const Finding& finding : request.analysis.findings(request.space)) {
    const Span span = finding.diagnostic.span;
    if (!finding.fix || span.end < begin || span.begin > end) continue;
    std::map<std::string, std::vector<Json>> edits;
    for (const Fix::Edit& edit : finding.fix->edits) {
      edits[request.analysis.path_of(request.analysis.file_of(edit.span))].push_back(
          Json::object({{"range", locator.range(edit.span)}, {"newText", edit.text}}));
    }
    const Json diagnostic = diagnostic_json(finding, locator, request.session.client);
    actions.push_back(Json::object({{"title", finding.fix->title},
                                    {"kind", "quickfix"},
                                    {"diagnostics", Json::array({diagnostic})},
                                    {"isPreferred", finding.fix->is_certain},
                                    {"edit", locator.workspace_edit(edits)}}));
  }
  return actions;
}

}  // namespace floe::lsp

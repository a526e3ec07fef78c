#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/lsp/analyses.h"
#include "compiler/lsp/client.h"
#include "compiler/lsp/json.h"
#include "compiler/lsp/locator.h"

// Each function gives the result of one request, or throws RequestError.
namespace floe::lsp {

struct Session {
  const Client& client;
  const Documents& documents;
  Analyses& analyses;

  [[nodiscard]] Locator locator(const Analysis& analysis) const {
    return {analysis, documents, client};
  }
};

// A request about one model file.
struct Request {
  const Session& session;
  JsonView params;
  Analysis& analysis;
  const Namespace& space;
  Locator locator = session.locator(analysis);

  [[nodiscard]] const SourceFile& source() const { return source_of(space); }
  [[nodiscard]] uint32_t offset() const { return locator.offset(source(), params["position"]); }
  // The name at its position, or null.
  [[nodiscard]] const Use* use() const { return analysis.uses().at(space, offset()); }
};

Json code_actions(const Request& request);
Json completion(const Request& request);
Json definition(const Request& request);
Json document_highlights(const Request& request);
Json document_symbols(const Request& request);
Json hover(const Request& request);
Json prepare_rename(const Request& request);
Json references(const Request& request);
Json rename(const Request& request);
Json semantic_tokens(const Request& request);
Json signature_help(const Request& request);
Json workspace_symbols(const Session& session, const JsonView& params);

// The SemanticTokensLegend of semantic_tokens().
Json token_legend();

}  // namespace floe::lsp

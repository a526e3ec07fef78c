#include "compiler/lsp/capabilities.h"

#include <array>

#include "compiler/lsp/requests.h"

namespace floe::lsp {
namespace {

// By Encoding.
constexpr auto kEncodingNames = std::to_array<std::string_view>({"utf-8", "utf-16", "utf-32"});

// The client lists them in the order of its preference.
Encoding choose_encoding(const JsonView& offers) {
  for (const JsonView& offer : offers.items()) {
    for (size_t i = 0; offer.is_string() && i < kEncodingNames.size(); ++i) {
      if (offer.string() == kEncodingNames[i]) return static_cast<Encoding>(i);
    }
  }
  return Encoding::kUtf16;
}

}  // namespace

Client describe_client(const JsonView& capabilities) {
  const JsonView document = capabilities["textDocument"];
  const JsonView workspace = capabilities["workspace"];
  const JsonView signature = document["signatureHelp"]["signatureInformation"];
  return {
      .encoding = choose_encoding(capabilities["general"]["positionEncodings"]),
      .has_markdown_hover = document["hover"]["contentFormat"].lists("markdown"),
      .has_related_information = document["publishDiagnostics"]["relatedInformation"].is_true(),
      .has_label_offsets = signature["parameterInformation"]["labelOffsetSupport"].is_true(),
      .has_nested_symbols =
          document["documentSymbol"]["hierarchicalDocumentSymbolSupport"].is_true(),
      .has_code_action_literals = document["codeAction"].has("codeActionLiteralSupport"),
      .has_versioned_edits = workspace["workspaceEdit"]["documentChanges"].is_true(),
      .has_prepare_rename = document["rename"]["prepareSupport"].is_true(),
      .can_watch_files = workspace["didChangeWatchedFiles"]["dynamicRegistration"].is_true(),
  };
}

Json describe_server(const Client& client) {
  constexpr int kIncremental = 2;
  const Json folders = Json::object({{"supported", true}, {"changeNotifications", true}});
  return Json::object({
      {"positionEncoding", kEncodingNames[static_cast<size_t>(client.encoding)]},
      {"textDocumentSync",
       Json::object({{"openClose", true}, {"change", kIncremental}, {"save", true}})},
      {"codeActionProvider", client.has_code_action_literals
                                 ? Json::object({{"codeActionKinds", Json::array({"quickfix"})}})
                                 : Json(false)},
      {"completionProvider", Json::object({{"triggerCharacters", Json::array({".", ":", "\""})}})},
      {"definitionProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"hoverProvider", true},
      {"referencesProvider", true},
      {"renameProvider",
       client.has_prepare_rename ? Json::object({{"prepareProvider", true}}) : Json(true)},
      {"semanticTokensProvider", Json::object({{"legend", token_legend()}, {"full", true}})},
      {"signatureHelpProvider",
       Json::object({{"triggerCharacters", Json::array({"(", ",", "="})}})},
      {"workspaceSymbolProvider", true},
      {"workspace", Json::object({{"workspaceFolders", folders}})},
  });
}

}  // namespace floe::lsp

#pragma once

#include "compiler/lsp/client.h"
#include "compiler/lsp/json.h"

namespace floe::lsp {

// From the ClientCapabilities.
Client describe_client(const JsonView& capabilities);
// The ServerCapabilities.
Json describe_server(const Client& client);

}  // namespace floe::lsp

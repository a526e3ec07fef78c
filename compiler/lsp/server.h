#pragma once

#include <string>

#include "compiler/project/python_environment.h"
#include "model/limits.h"

namespace floe::lsp {

struct ServerOptions {
  std::string version;
  Limits limits;
  PythonEnvironment python;  // Unless the editor's settings name another.
};

// Speaks LSP 3.17 on the descriptors until `exit` or the end of the input. Gives the exit status.
int serve(int input, int output, const ServerOptions& options);

}  // namespace floe::lsp

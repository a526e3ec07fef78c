#include "compiler/cli/lsp_command.h"

#include <unistd.h>

#include <csignal>

#include "compiler/cli/hand_over.h"
#include "compiler/lsp/server.h"

namespace floe {

int lsp_command(const Options& options, const Process& process) {
  std::signal(SIGPIPE, SIG_IGN);  // An editor that has gone ends the server with a status.
  const PythonEnvironment python =
      process.python ? PythonEnvironment{process.python->interpreter, process.python->python_path}
                     : own_python_environment();
  return lsp::serve(STDIN_FILENO, STDOUT_FILENO, {kVersion, options.compilation.limits, python});
}

}  // namespace floe

#include "compiler/cli/commands.h"

#include <unistd.h>

#include <csignal>
#include <variant>

#include "compiler/check/check_command.h"
#include "compiler/daemon/warm.h"
#include "compiler/daemon/watch_command.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/diff/check_order_command.h"
#include "compiler/diff/crosscheck_command.h"
#include "compiler/diff/diff_command.h"
#include "compiler/driver/hand_over.h"
#include "compiler/driver/run.h"
#include "compiler/flags/arguments.h"
#include "compiler/lsp/server.h"
#include "compiler/report/compile_command.h"
#include "compiler/why/why_command.h"

namespace floe {
namespace {

using Words = std::vector<std::string>;

// One function for each command. Each returns the exit status, or throws NeedsPython.
struct Commands {
  int operator()(const CompileOptions& /*own*/) const { return compile_command(options, process); }
  int operator()(const CheckOptions& own) const { return check_command(own, options, process); }
  int operator()(const DiffOptions& own) const { return diff_command(own, options, process); }
  int operator()(const WhyOptions& own) const { return why_command(own, options, process); }
  int operator()(const CheckOrderOptions& own) const {
    return check_order_command(own, options, process);
  }
  int operator()(const CrosscheckOptions& /*own*/) const {
    return crosscheck_command(options, process);
  }
  int operator()(const DaemonOptions& own) const {
    return daemon_command(own, options.compilation.project);
  }
  int operator()(const LspOptions& /*own*/) const {
    std::signal(SIGPIPE, SIG_IGN);  // An editor that has gone ends the server with a status.
    return lsp::serve(STDIN_FILENO, STDOUT_FILENO,
                      {kVersion, options.compilation.limits, process.python_environment()});
  }
  int operator()(const ExportOptions& /*own*/) const {
    throw NeedsPython{"`floe export` needs Python"};
  }
  int operator()(const DiffSideOptions& /*own*/) const {
    throw NeedsPython{"`floe diff-side` needs Python"};
  }

  const RunOptions& options;
  const Process& process;
};

// In the project's daemon if it has one, else here, and else in Python.
int run_once(const Invocation& call, const Words& arguments, Workspace* workspace) {
  if (call.can_run_warm()) try_warm(call.options.compilation.project, arguments);
  const Process process{.python = std::nullopt, .exits_afterwards = true, .workspace = workspace};
  try {
    return std::visit(Commands{call.options, process}, call.command);
  } catch (const NeedsPython& python) {
    hand_over_to_python(arguments, python.need);
  }
}

}  // namespace

int run_command_line(const Words& arguments) {
  return parse_and_run(arguments, [&](const Invocation& call) {
    if (const auto* compile = call.as<CompileOptions>(); compile != nullptr && compile->watches) {
      watch_command(call.options, [&](Workspace& workspace) {
        return report_errors([&] { return run_once(call, arguments, &workspace); });
      });
    }
    return run_once(call, arguments, nullptr);
  });
}

}  // namespace floe

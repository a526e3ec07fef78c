#include "compiler/cli/command_line.h"

#include <new>
#include <variant>

#include "compiler/cli/arguments.h"
#include "compiler/cli/check_command.h"
#include "compiler/cli/check_order_command.h"
#include "compiler/cli/compile_command.h"
#include "compiler/cli/crosscheck_command.h"
#include "compiler/cli/diff_command.h"
#include "compiler/cli/diff_side.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/lsp_command.h"
#include "compiler/cli/run.h"
#include "compiler/cli/scratch_project.h"
#include "compiler/cli/stack.h"
#include "compiler/cli/terminal.h"
#include "compiler/cli/warm.h"
#include "compiler/cli/watch_command.h"
#include "compiler/cli/why_command.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

int run_here(const Options& options, const Process& process) {
  switch (options.command) {
    case Command::kCompile:
      return compile_command(options, process);
    case Command::kCheck:
      return check_command(options, process);
    case Command::kCheckOrder:
      return check_order_command(options, process);
    case Command::kLsp:
      return lsp_command(options, process);
    case Command::kDiff:
      return diff_command(options, process);
    case Command::kDiffSide:
      return diff_side_command(options, process);
    case Command::kWhy: {
      const ScratchProject scratch(options, process);
      return why_command(scratch.options(), scratch.process());
    }
    case Command::kCrosscheck:
      return crosscheck_command(options, process);
    case Command::kExport:
      if (!process.python) {
        throw NeedsPython{"`floe export` needs Python"};
      }
      return process.python->run_export(options);
    case Command::kStartDaemon:
    case Command::kShowDaemon:
    case Command::kStopDaemon:
      break;
  }
  return daemon_command(options);
}

int run_somewhere(const Options& options, const std::vector<std::string>& arguments,
                  const Process& process) {
  if (process.python || process.callers_path) {
    return run_here(options, process);
  }
  try_warm(options, arguments);
  try {
    return run_here(options, process);
  } catch (const NeedsPython& python) {
    hand_over_to_python(arguments, python.need);
  }
}

int run_parsed(Options& options, const std::vector<std::string>& arguments,
               const Process& process) {
  Limits& limits = options.compilation.limits;
  limits.nesting = reserve_stack(limits.nesting);
  // A process that has been handed the command is one of the compiles.
  if (!options.watches || process.python || process.callers_path) {
    return run_somewhere(options, arguments, process);
  }
  watch_command(options, [&](Workspace& workspace) {
    const Process child{.python = std::nullopt, .exits_afterwards = true, .workspace = &workspace};
    return report_errors([&] { return run_somewhere(options, arguments, child); });
  });
}

int parse_and_run(const std::vector<std::string>& arguments, const Process& process) {
  std::variant<Options, Reply> parsed = parse_arguments(arguments);
  if (const auto* reply = std::get_if<Reply>(&parsed)) {
    (reply->status == kExitSuccess ? print_output : print_message)(reply->text);
    return reply->status;
  }
  auto& options = std::get<Options>(parsed);
  return report_errors([&] { return run_parsed(options, arguments, process); },
                       options.command == Command::kDiff ? kExitNotCompared : kExitFault);
}

}  // namespace

std::filesystem::path Process::require_interpreter(const std::string& need) const {
  return python ? python->interpreter : require_wheel(need);
}

std::filesystem::path Process::import_folder(const std::filesystem::path& folder) const {
  return scratch == nullptr ? folder : scratch->import_folder(folder);
}

std::string Process::as_shown(std::string_view text) const {
  return scratch == nullptr ? std::string(text) : scratch->unmirrored(text);
}

int run_command_line(const std::vector<std::string>& arguments, const Process& process) {
  return report_errors([&] { return parse_and_run(arguments, process); });
}

int report_errors(const std::function<int()>& command, int status_of_error) {
  try {
    return command();
  } catch (const WrongCall& error) {
    print_error(error.what(), error.help);
    return kExitWrongCall;
  } catch (const CommandError& error) {
    print_error(error.what(), error.help);
  } catch (const std::filesystem::filesystem_error& error) {
    print_error(error.what());
  } catch (const std::bad_alloc&) {
    print_message("error: memory ran out\nhelp: check `ulimit -v` and `ulimit -d`\n");
  }
  return status_of_error;
}

}  // namespace floe

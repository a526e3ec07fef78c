#include "compiler/cli/command_line.h"

#include <fmt/core.h>

#include <new>
#include <variant>

#include "compiler/cli/arguments.h"
#include "compiler/cli/check_order_command.h"
#include "compiler/cli/compile_command.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/output_file.h"
#include "compiler/cli/run.h"
#include "compiler/cli/stack.h"
#include "compiler/cli/terminal.h"
#include "compiler/diagnostics/render.h"

namespace floe {
namespace {

int run_command(Options options, const Process& process) {
  Limits& limits = options.compilation.limits;
  limits.nesting = reserve_stack(limits.nesting);
  if (options.command == Command::kExport || options.command == Command::kCrosscheck) {
    if (!process.python) {
      throw NeedsPython{fmt::format("`floe {}` needs Python", options.command_name)};
    }
    return process.python->run_command(options);
  }
  return options.command == Command::kCompile ? compile_command(options, process)
                                              : check_order_command(options, process);
}

int parse_and_run(const std::vector<std::string>& arguments, const Process& process) {
  const std::variant<Options, Reply> parsed = parse_arguments(arguments);
  if (const auto* reply = std::get_if<Reply>(&parsed)) {
    (reply->status == kExitSuccess ? print_output : print_message)(reply->text);
    return reply->status;
  }
  try {
    return run_command(std::get<Options>(parsed), process);
  } catch (const NeedsPython& python) {
    hand_over_to_python(arguments, python.need);
  }
}

void report(const std::string& message, const std::string& help) {
  const Diagnostic error = Diagnostic::error(Fault::kProject, {}, message).with_help(help);
  print_message(render(error, SourceMap(), message_colour()));
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments, const Process& process) {
  try {
    return parse_and_run(arguments, process);
  } catch (const CommandError& error) {
    report(error.what(), error.help);
  } catch (const std::filesystem::filesystem_error& error) {
    report(error.what(), "");
  } catch (const std::bad_alloc&) {
    print_message("error: memory ran out\nhelp: check `ulimit -v` and `ulimit -d`\n");
  }
  return kExitFault;
}

}  // namespace floe

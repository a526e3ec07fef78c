#include "compiler/diagnostics/terminal.h"

#include <unistd.h>

#include <filesystem>
#include <new>
#include <string_view>

#include "compiler/system/output_file.h"
#include "compiler/system/variables.h"

namespace floe {
namespace {

Colour colour_on(int descriptor) {
  return is_terminal(descriptor) && environment_variable("NO_COLOR").empty() ? Colour::kOn
                                                                             : Colour::kOff;
}

}  // namespace

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}
Colour message_colour() { return colour_on(STDERR_FILENO); }
Colour output_colour() { return colour_on(STDOUT_FILENO); }

void print_error(const std::string& message, const std::string& help) {
  const Diagnostic error = Diagnostic::error(Fault::kProject, {}, message).with_help(help);
  print_message(render(error, SourceMap(), message_colour()));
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

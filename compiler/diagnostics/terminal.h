#pragma once

#include <functional>
#include <string>

#include "compiler/diagnostics/render.h"
#include "compiler/system/exit_status.h"

namespace floe {

// Whether the descriptor is a terminal that understands escape sequences.
bool is_terminal(int descriptor);
// Colour is on if standard error is a terminal, unless NO_COLOR is set.
Colour message_colour();
// The same for standard output.
Colour output_colour();

// For an error that has no place in a file.
void print_error(const std::string& message, const std::string& help = {});
// Gives the command's exit status, or shows the error that has ended it.
int report_errors(const std::function<int()>& command, int status_of_error = kExitFault);

}  // namespace floe

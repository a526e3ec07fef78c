// Compiles {fmt} once for a development build, since Debian has no libfmt.a. Without optimisation,
// this file gets a definition of every function that formatting and printing may call.

#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <string>

namespace floe {

std::string instantiate_fmt(fmt::string_view format, fmt::format_args arguments) {
  fmt::vprint(format, arguments);
  return fmt::vformat(format, arguments);
}

}  // namespace floe

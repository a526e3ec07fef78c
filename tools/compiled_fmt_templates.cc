// The templates that {fmt} expects its library to hold. They differ by version, so none is named:
// without optimisation, this file gets a definition of each that formatting may call.

#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <string>

namespace floe {

std::string instantiate_fmt(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

}  // namespace floe

#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "model/operations/wide_integer.h"
#include "model/value.h"

namespace floe {

// The largest width or precision in a format specification.
inline constexpr size_t kMaxFormatWidth = 1'000'000;

// Each appends Python's format(value, spec).
absl::Status format_value(std::string& out, Value value, std::string_view spec);
absl::Status format_string(std::string& out, std::string_view text, std::string_view spec);
absl::Status format_integer(std::string& out, const WideInteger& number, std::string_view spec);
absl::Status format_float(std::string& out, double number, std::string_view spec);

}  // namespace floe

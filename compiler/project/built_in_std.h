#pragma once

#include <optional>
#include <string_view>

namespace floe {

// The model text of `std` or `std::testing`. Empty for any other namespace.
std::optional<std::string_view> built_in_model(std::string_view name);

}  // namespace floe

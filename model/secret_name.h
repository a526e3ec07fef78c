#pragma once

#include <string_view>

namespace floe {

// What stands in the place of a secret.
inline constexpr std::string_view kMask = "<secret>";

// Whether the name of an attribute, key or variable says password, secret, token or private key.
// Case and separators do not matter: `db_password`, `apiToken` and "private-key" all do.
bool is_secret_name(std::string_view name);

}  // namespace floe

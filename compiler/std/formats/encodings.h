#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/std/formats/validity.h"

namespace floe::stdlib {

// With its padding, and no space.
Validity check_base64(std::string_view text);

// 32 hex digits, or the form with hyphens, which may also stand in braces or after `urn:uuid:`.
Validity check_uuid(std::string_view text);
// In lower case and with hyphens. Empty unless it has one of those forms.
std::optional<std::string> canonical_uuid(std::string_view text);

}  // namespace floe::stdlib

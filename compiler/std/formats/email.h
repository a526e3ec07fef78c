#pragma once

#include <string_view>

#include "compiler/std/formats/validity.h"

namespace floe::stdlib {

// `LOCAL@DOMAIN` or `NAME <LOCAL@DOMAIN>`, as pydantic reads it: the local part has no quotes, and
// the domain is one that could exist on the internet.
Validity check_email(std::string_view text);

}  // namespace floe::stdlib

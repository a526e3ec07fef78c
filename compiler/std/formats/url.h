#pragma once

#include <string_view>

#include "compiler/std/formats/validity.h"

// Absolute URLs by the WHATWG URL standard, as pydantic reads them. Of an international host name,
// only the kinds of its characters are checked. Debian 12 has no library for that standard:
// those of Boost and curl follow RFC 3986.

namespace floe::stdlib {

Validity check_url(std::string_view text);
Validity check_http_url(std::string_view text);
// No longer than old browsers allowed.
Validity check_short_http_url(std::string_view text);

}  // namespace floe::stdlib

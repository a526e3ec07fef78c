#pragma once

#include <cstdint>

namespace floe::stdlib {

enum class Validity : uint8_t {
  kInvalid,
  kOdd,    // Valid, in a form that not every release of pydantic or Python need accept.
  kPlain,  // Valid beyond doubt.
};

constexpr Validity valid_if(bool is_valid, bool is_plain = true) {
  if (!is_valid) {
    return Validity::kInvalid;
  }
  return is_plain ? Validity::kPlain : Validity::kOdd;
}

}  // namespace floe::stdlib

#pragma once

#include <stdexcept>
#include <string>

namespace floe::scheduling {

// For a call that breaks its contract. It must come before the call has changed anything.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char* misuse) {
  throw std::logic_error(std::string("misuse of floe's scheduler: ") + misuse);
}

}  // namespace floe::scheduling

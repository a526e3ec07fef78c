#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace floe {

// Such as "1 restart" and "2 restarts".
inline std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace floe

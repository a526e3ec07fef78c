#pragma once

#include <array>
#include <cstdint>

// tools/admit_release.py extends these.
namespace floe {

// The series of inmanta-core that floe has been compared with.
inline constexpr int kOldestCore = 18;
inline constexpr int kNewestCore = 20;

// The CRC-32 of the Python files and the model of each `std` that the native plugins match.
inline constexpr auto kKnownStds = std::to_array<uint32_t>({
    0x37b43516,  // 8.7.0 to 8.7.4
    0x6792154f,  // 8.7.5
});

}  // namespace floe

#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <filesystem>
#include <span>

#include "model/schema.h"

namespace floe {

// All in which a compile depends on what is installed.
struct Dialect {
  enum class Std : uint8_t {
    kBuiltIn,
    kKnown,  // The native plugins were compared with it.
    kOther,  // Another release, a fork or a changed copy. Only its own plugins answer for it.
  };

  Inheritance inheritance = Inheritance::kFirstParent;
  Std std = Std::kBuiltIn;
};

// An error if the inmanta-core on this path is a release that floe does not know, so that it cannot
// promise the same model. Neither this nor the next starts an interpreter.
absl::Status check_release(std::span<const std::filesystem::path> python_path);

// The rule of the inmanta-core on this path, or that of release 19 if there is none.
Inheritance find_inheritance(std::span<const std::filesystem::path> python_path);

// By the content of an installed `std`.
Dialect::Std identify_std(const std::filesystem::path& root, const std::filesystem::path& package);

}  // namespace floe

#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/scratch_copy/scratch_copy.h"

namespace floe {

// One of the two things that `floe diff` compares.
struct Operand {
  std::string name;
  std::optional<Original> original{};  // Unless `name` is a dump or an export.
  std::string lone_file{};             // In the original's folder, in place of a project.
};

// What the words of the command line mean, from the current folder: the old side, then the new.
// Throws CommandError.
std::array<Operand, 2> find_operands(std::vector<std::string> words);

}  // namespace floe

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/run_options.h"

namespace floe {

struct DiffOptions {
  std::vector<std::string> operands;
  std::vector<std::string> patterns;  // Of --only.
  Format format = Format::kText;
  bool has_resources = false;
  bool has_variables = false;
};

struct CheckOrderOptions {
  uint32_t seeds = 8;
};

}  // namespace floe

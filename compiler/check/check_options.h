#pragma once

#include <string>
#include <vector>

#include "compiler/driver/run_options.h"

namespace floe {

struct CheckOptions {
  std::vector<std::string> paths;
  std::vector<std::string> ignored_warnings;
  Format format = Format::kText;
  bool fixes = false;
};

}  // namespace floe

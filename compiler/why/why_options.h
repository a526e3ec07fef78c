#pragma once

#include <string>

#include "compiler/driver/run_options.h"

namespace floe {

struct WhyOptions {
  std::string question;
  Format format = Format::kText;
};

}  // namespace floe

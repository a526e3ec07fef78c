#pragma once

#include <string>

#include "compiler/driver/compilation.h"

namespace floe {

// The suggestion as YAML for project.yml, with all else that there is to say in comments.
std::string render_policy(const SuggestedPolicy& policy, const SchedulerStats& stats);

}  // namespace floe

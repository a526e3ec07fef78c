#include "compiler/report/policy.h"

#include <fmt/core.h>

#include "compiler/diagnostics/counted.h"

namespace floe {

std::string render_policy(const SuggestedPolicy& policy, const SchedulerStats& stats) {
  if (stats.restarts + stats.search_attempts == 0) {
    return "# The model compiles without a restart, so it needs no further rule.\n";
  }
  std::string text = fmt::format("# The model took {}.\n", counted(stats.restarts, "restart"));
  if (!policy.rules.empty()) {
    text += "# Add these rules to any that project.yml has.\nrelation_precedence_policy:\n";
    for (const std::string& rule : policy.rules) {
      text += fmt::format("  - \"{}\"\n", rule);
    }
  }
  for (const std::string& relation : policy.needs_instance_order) {
    text += fmt::format("# No rule can order `{}`: only a per-instance order can.\n", relation);
  }
  if (policy.rules.empty() && policy.needs_instance_order.empty()) {
    text += "# floe found no rule that avoids this.\n";
  }
  return text;
}

}  // namespace floe

#include "compiler/module_code/stand_in_host.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/plugins/stand_in.h"

namespace floe {
namespace {

std::string full_name_of(std::string_view space, std::string_view name) {
  return std::string(space).append("::").append(name);
}

// The namespaces in which a call seeks its plugin, in order.
std::vector<std::string_view> namespaces_sought(const Namespace& caller, std::string_view path) {
  std::vector<std::string_view> spaces;
  if (!is_qualified(path)) {
    for (std::string_view space = caller.name(); !space.empty(); space = qualifier(space)) {
      spaces.push_back(space);
    }
  } else if (const Namespace* home = caller.qualifier_of(path)) {
    spaces.emplace_back(home->name());
  }
  return spaces;
}

}  // namespace

void StandInHost::load(const Project& project, Plugins& plugins, Diagnostics& /*diagnostics*/) {
  ModuleCode& code = code_.emplace(reader_, project, compilation_.sources());
  const Program& program = compilation_.program();
  const auto offer = [&](const std::string& full_name) {
    if (program.find_symbol(full_name) == nullptr) {
      plugins[full_name].push_back(std::make_unique<StandIn>(full_name));
    }
  };
  absl::flat_hash_set<std::pair<const Namespace*, std::string_view>> seen_calls;
  absl::flat_hash_set<std::string_view> seen_spaces;
  for (const CallNode* call : program.calls) {
    if (call == nullptr) continue;
    const std::string_view path = call->function->text;
    if (!seen_calls.emplace(call->scope->space, path).second) continue;
    const std::string_view name = without_qualifier(path);
    const std::vector<std::string_view> spaces = namespaces_sought(*call->scope->space, path);
    const bool is_defined = std::ranges::any_of(spaces, [&](std::string_view space) {
      if (seen_spaces.insert(space).second) {
        for (const std::string& each : code.read_plugins(space)) offer(full_name_of(space, each));
      }
      return plugins.contains(full_name_of(space, name));
    });
    if (is_defined) continue;
    const auto home = std::ranges::find_if(
        spaces, [&](std::string_view space) { return code.may_make_plugin(space, name); });
    if (home != spaces.end()) offer(full_name_of(*home, name));
  }
}

}  // namespace floe

#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/plugin.h"

namespace floe {

// Which plugin each call of a program means. It is apart from the program, which then holds for any
// plugins.
struct Linkage {
  struct Callee {
    std::string_view name;
    const Providers* providers = nullptr;
  };

  std::vector<Callee> callees;                // By the number of the call.
  absl::flat_hash_set<Site> orderless_reads;  // Arguments of plugins that hide a list's order.
};

// Both must outlive the result, which is incomplete after an error.
Linkage link_plugins(const Program& program, const Plugins& plugins, Diagnostics& diagnostics);

}  // namespace floe

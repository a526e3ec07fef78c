#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/eval/monitor.h"
#include "compiler/plan/link.h"
#include "compiler/plugins/transcript.h"

namespace floe {

// What lasts from one attempt to the next, besides the freeze order.
struct CompileState {
  Linkage linkage;
  Transcript output;
  Monitor* monitor = nullptr;
  std::function<void(const Progress&)> on_progress;
  // Asked once a void attempt is about to call a plugin with effects. With false it ends there.
  std::function<bool()> may_restart;
  // Whether plugins can change a list or a dict, so that literals must be copied.
  bool copies_literals = false;
  std::vector<bool> is_read;  // As the program's, and those that a plugin was seen to read.
  std::string restart_cause;
  uint64_t statements = 0;
  uint64_t plugin_calls = 0;
};

}  // namespace floe

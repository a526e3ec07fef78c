#pragma once

#include <cstdint>
#include <string>

#include "compiler/driver/compilation.h"
#include "model/dump/sink.h"

namespace floe {

// What one run of `floe compile` cost.
struct RunStats {
  CompilationStats compilation;
  double dump_seconds = 0;
  double total_seconds = 0;
  uint64_t peak_memory_bytes = 0;
};

// The most memory that this program has had resident. 0 on a system without /proc.
uint64_t peak_memory_bytes();

std::string render_stats(const RunStats& stats);
// One flat object.
void write_stats_json(const RunStats& stats, const Sink& sink);

}  // namespace floe

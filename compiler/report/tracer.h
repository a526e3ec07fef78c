#pragma once

#include <memory>

#include "compiler/eval/monitor.h"
#include "compiler/source/source_map.h"
#include "model/dump/sink.h"

namespace floe {

// Streams a timeline in the Trace Event Format, which Perfetto opens: a slice for each phase,
// implementation and plugin call, and a mark for each freeze.
class Tracer : public Monitor {
 public:
  // Ends the slices that are still open, and the JSON.
  virtual void finish() = 0;
};

// `sources` must outlive the tracer.
std::unique_ptr<Tracer> make_tracer(const SourceMap& sources, Sink sink);

}  // namespace floe

#pragma once

#include <span>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/eval/wait_record.h"
#include "compiler/plan/program.h"
#include "model/instance.h"

namespace floe {

// Something that an instance lacks when the run is over.
struct Gap {
  Instance* instance;
  const Field* field;  // Unset, or below its lower bound. Null if it lacks an implementation.
};

std::vector<Gap> find_gaps(std::span<Instance* const> instances);

Diagnostic gap_error(const Gap& gap, const Program& program);
// Searches the program for the slip behind the gap.
void add_likely_cause(Diagnostic& error, const Gap& gap, const Program& program);
// The implementations that have statements and could apply to the entity.
std::vector<const Body*> implementations_for(const Entity& entity, const Program& program);
// Suggests a near key among those of `instances`.
Diagnostic unmatched_lookup_error(const Search& lookup, Site site, const Program& program,
                                  std::span<Instance* const> instances);

}  // namespace floe

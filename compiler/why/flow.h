#pragma once

#include <cstddef>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/source/source_map.h"
#include "compiler/why/history.h"
#include "compiler/why/masker.h"
#include "compiler/why/plan_index.h"
#include "compiler/why/question.h"
#include "compiler/why/trail_step.h"
#include "model/value_arena.h"

namespace floe {

// Follows a value backwards through variables, attributes, keys, loops and arguments, to the
// literals and plugins that made it. A value that is only handed on keeps its depth. Each input of
// a computation is a step with a value, and the steps of that input follow it, one deeper. There
// are no steps if the statement that wrote the value tells all.
//
// `values` holds those that it has to compute again. `masker` gains what secrets were made of.
std::vector<TrailStep> find_flow(const Topic& topic, const Program& program,
                                 const SourceMap& sources, const History& history, PlanIndex& index,
                                 size_t most_steps, ValueArena& values, Masker& masker);

// Whether a write from this site is that of the attribute's default.
bool is_default(const Field& field, Site site, const Program& program);

}  // namespace floe

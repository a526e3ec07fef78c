#pragma once

#include "compiler/diagnostics/render.h"
#include "compiler/report/change_names.h"
#include "model/compare/comparison.h"
#include "model/dump/sink.h"

namespace floe {

// One entry for each change, then a count. The left model is the old one.
void write_changes(const Comparison& comparison, Subject subject, Colour colour, const Sink& sink);

}  // namespace floe

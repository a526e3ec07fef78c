#pragma once

#include "compiler/report/change_names.h"
#include "model/compare/comparison.h"
#include "model/dump/sink.h"

namespace floe {

// The left model is the old one. docs/authoring.md has the format.
void write_changes_json(const Comparison& comparison, Subject subject, const Sink& sink);

}  // namespace floe

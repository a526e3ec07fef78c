#pragma once

#include "compiler/check/finding.h"
#include "compiler/plan/program.h"
#include "compiler/source/source_map.h"

// The mistakes in string literals.
namespace floe {

// In the literals within `span`: `{name}`, where the scope has that name.
void find_missing_f(Span span, const Scope& scope, const Schema& schema, Findings& findings);

void find_garbled_text(const SourceFile& file, Findings& findings);

}  // namespace floe

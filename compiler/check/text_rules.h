#pragma once

#include "compiler/check/finding.h"
#include "compiler/check/inspection.h"
#include "compiler/source/source_map.h"

// The mistakes in string literals.
namespace floe {

// Whether the plugin's name says that it fills in a template, from the variables of its caller.
bool renders_template(const CallNode& call);

// For a literal or a string with `{{ }}`: `{name}` in it, where the scope has that name.
void check_has_f(Inspection& in, const TypedNode& node);

void check_text_is_ascii(const SourceFile& file, Findings& findings);

}  // namespace floe

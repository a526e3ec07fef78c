#pragma once

#include "compiler/check/inspection.h"

// What a template asks of the call that renders it.
namespace floe {

// Each finding stands at the call, and has a note in the template.
void check_template(Inspection& in, const TypedNode& call, const TemplateFile& file);

}  // namespace floe

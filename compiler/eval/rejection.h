#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "model/instance_store.h"

namespace floe {

// As inmanta-core tells such a mismatch.
Fault fault_of(const Type& type, const Mismatch& mismatch);

// The error for a write to `written`, at `site`, that it or its other end refused.
Diagnostic explain(const Rejection& rejection, const Attribute& written, const Program& program,
                   Site site);

// The statement that gave the value at `site` to the attribute, or to its other end. It searches
// the program, so it is not for errors that only repeat another.
DiagnosticDetails::Write write_at(Site site, Instance& instance, const Attribute& attribute,
                                  const Program& program);

}  // namespace floe

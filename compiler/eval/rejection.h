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

}  // namespace floe

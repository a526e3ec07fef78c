#pragma once

#include "compiler/check/inspection.h"

// Instances that can never be complete.
namespace floe {

// Gives false after a finding.
bool check_is_implemented(Inspection& in, const TypedNode& constructor);
void check_required_attributes(Inspection& in, const TypedNode& constructor);

}  // namespace floe

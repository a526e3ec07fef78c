#pragma once

#include "compiler/check/inspection.h"

// Statements that do less than they seem to.
namespace floe {

void check_effects(Inspection& in, const TypedNode& block);
// `mtu = 1500` in an implementation, where `self.mtu` was meant.
void check_locals_for_attributes(Inspection& in, TypedFile file);
void check_implementations_are_used(Inspection& in, const Namespace& space);

}  // namespace floe

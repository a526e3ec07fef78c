#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plan/symbols.h"

namespace floe {

// Builds the program's schema from the typedefs, entities, relations and indexes of its namespaces.
// Types get their ids in the order of their definitions, after `std::Entity`. Returns the entities
// with parents before children. After an error the schema is incomplete, unless the program
// tolerates errors.
std::vector<Entity*> define_types(Program& program, Inheritance rule, Symbols& symbols,
                                  const Cancellation& cancellation, Diagnostics& diagnostics);

}  // namespace floe

#pragma once

#include "compiler/eval/frame.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"

// A comprehension has a step for its iterable, one for each element, and one that gathers them.
namespace floe::eval {

struct Machine;

// With a receiver, it reads its iterable gradually, feeds that receiver, and has no result.
void prepare_comprehension(Machine& machine, const LoopNode& node, Frame& frame, Draft& user,
                           Receiver* receiver);
void run_iterable(Machine& machine, Step& step);
// The element goes to `result`, or if that is null to the receiver after `map`.
void start_element(Machine& machine, Receiver& map, Value item, Identity origin, Value* result);
void run_gather(Machine& machine, Step& step);

}  // namespace floe::eval

#pragma once

#include "compiler/eval/frame.h"
#include "compiler/eval/step.h"
#include "compiler/plan/node.h"

namespace floe::eval {

struct Machine;

// Makes the step of a statement, or those of a block. None of them runs yet.
void start_statement(Machine& machine, const Node& statement, Frame& frame);
void run_statement(Machine& machine, Step& step);

}  // namespace floe::eval

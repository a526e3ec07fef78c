#pragma once

#include "compiler/eval/frame.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"
#include "model/instance.h"

// Gives attributes their values, for assignments and for constructors.
namespace floe::eval {

struct Machine;

// Starts the step that gives the field the value of `source`. Until that ends, it holds a promise.
void start_write(Machine& machine, Instance& instance, const Field& field, const Node& source,
                 Frame& frame);
// Whether that step would be queued at once, and have no effect until it runs.
bool is_plain_write(Machine& machine, const Instance& instance, const Field& field,
                    const Node& source, Frame& frame);
void run_store(Machine& machine, Step& step);
void run_fill(Machine& machine, Step& step);

// As InstanceStore's assign() and link(), but they report what it rejects. `value` may be failed.
void store(Machine& machine, Instance& instance, const Field& field, Value value, Site site,
           Frame& frame);
void link(Machine& machine, Instance& instance, const Field& field, Value member, Site site,
          Frame& frame);
// Marks the field as failed, so that it does not look forgotten.
void abandon_write(Machine& machine, Instance& instance, const Field& field, Site site);

}  // namespace floe::eval

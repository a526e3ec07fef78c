#pragma once

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"
#include "model/instance_store.h"

namespace floe::eval {

// Gives attributes their values, for assignments and for constructors.
class Writes {
 public:
  struct Parts {
    const Program& program;
    CompileState& compile;
    Scheduler& scheduler;
    ValueArena& values;
    ErrorState& errors;
    Steps& steps;
    SecretValues& secrets;
    InstanceStore& store;
    Foresight& foresight;
    Expressions& expressions;
    Streams& streams;
  };

  explicit Writes(const Parts& parts) : parts_(parts) {}

  // Starts the step that gives the field the value of `source`. Until that ends, it holds a
  // promise.
  void start_write(Instance& instance, const Field& field, const Node& source, Frame& frame);
  // Whether that step would be queued at once, and have no effect until it runs.
  bool is_plain_write(const Instance& instance, const Field& field, const Node& source,
                      Frame& frame);
  void run_store(Step& step);
  void run_fill(Step& step);

  // As InstanceStore's assign() and link(), but they report what it rejects. `value` may be failed.
  void store(Instance& instance, const Field& field, Value value, Site site, Frame& frame);
  void link(Instance& instance, const Field& field, Value member, Site site, Frame& frame);
  // Marks the field as failed, so that it does not look forgotten.
  void abandon_write(Instance& instance, const Field& field, Site site);

 private:
  bool streams_into(const Field& field, const Node& source, Frame& frame);
  void keep_promise(const Step& step, Instance& instance, const Field& field);
  [[gnu::noinline]] void report(const Rejection& rejection, Instance& instance,
                                const Field& written, Site site);

  const Parts parts_;
};

}  // namespace floe::eval

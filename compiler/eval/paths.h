#pragma once

#include <optional>

#include "compiler/eval/frame.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"
#include "model/instance.h"

// Reads attributes, and tests them with `is defined`.
//
// Each dot of a path is a step, which reports what is wrong there and makes its consumer wait for
// the attribute. It leaves no result: the consumer walks the path again.
namespace floe::eval {

struct Machine;

bool is_complete(Machine& machine, Instance& instance, const Field& field);
// A list for a many-valued relation, and null for an empty optional one. A relation that is not
// complete is pending in the instance's slot, which never holds the list itself.
Value read_field(Machine& machine, Instance& instance, const Field& field);
// Notes the read if `value`, which read_field() gave, has an order.
void note_order(Machine& machine, const Field& field, Value value, Site read);
// Null after an error.
const Field* require_field(Machine& machine, const AttributeNode& node, Frame& frame, Value object,
                           std::optional<Fault> fault = {});

// The value of a name or path, or the first slot that it lacks. It fails without an error.
Value peek(Machine& machine, const Node& path, Frame& frame);

// An attribute of one instance.
struct Location {
  Instance* instance = nullptr;
  const Field* field = nullptr;  // Null if there is none.

  [[nodiscard]] bool is_many() const {
    return field != nullptr && field->attribute->shape == Attribute::Shape::kMany;
  }
  [[nodiscard]] Value& slot() const { return instance->slot(field->slot); }
};
// The one that a kOwn or kAttribute node names. Other nodes name none.
Location locate(Machine& machine, const Node& path, Frame& frame);

// For a kOwn, kAttribute or kItself node.
Value read_path(Machine& machine, const Node& path, Frame& frame);
void prepare_own_attribute(Machine& machine, const AttributeNode& node, Frame& frame, Draft& user);
// With a receiver, a many-valued relation is read gradually.
void prepare_dot(Machine& machine, const Node& node, Frame& frame, Draft& user, Receiver* receiver);
void run_dot(Machine& machine, Step& step);

void prepare_test(Machine& machine, const Node& test, Frame& frame, Draft& user);
void run_test(Machine& machine, Step& step);
void run_answer(Machine& machine, Step& step);
// The list that a kAnswer step waits for has gained an instance.
void answer_early(Machine& machine, Step& step);

}  // namespace floe::eval

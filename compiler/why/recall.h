#pragma once

#include <utility>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/operators.h"
#include "compiler/why/history.h"
#include "model/value_arena.h"

namespace floe {

// An expression, in one of the frames in which it has run.
struct Evaluation {
  const Node* node;
  eval::Frame* frame;
};

// Gives the value that an expression had, from the frames that a History has kept. It applies
// operators again, but runs no plugin and no constructor.
class Recall {
 public:
  Recall(const Program& program, const History& history, ValueArena& values)
      : history_(history), values_(values), operators_(program, values_) {}

  // Not ready if that cannot be told.
  Value value_of(Evaluation evaluation);
  // The operands, or for a comprehension its element in the frame of each item.
  [[nodiscard]] std::vector<Evaluation> parts_of(Evaluation whole) const;
  // The instance whose attribute a kOwn or kAttribute reads, and that field. Null after an error.
  std::pair<Instance*, const Field*> place_of(Evaluation path);
  // The operand that a conditional has chosen. Null after an error.
  const Node* branch_of(Evaluation conditional);

 private:
  Value read(Evaluation path);
  Value apply(Evaluation operation);

  const History& history_;
  ValueArena& values_;
  Operators operators_;
};

}  // namespace floe

#pragma once

#include <cstdint>

#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/one_of.h"
#include "model/instance.h"
#include "scheduler/ids.h"

namespace floe::eval {

struct Delivery;
struct Promise;
struct Retry;
struct Receiver;

inline constexpr auto kNobody = static_cast<WaiterId>(UINT32_MAX);

// Whether an expression is all that a receiver is fed, or one item of that.
enum class Portion : bool { kWhole, kItem };

// One turn in the scheduler's queue: the host's side of a waiter. Which work is a step of its own,
// and when that step is made, decides the order of members: see docs/evaluation.md.
struct Step {
  // Each with its node, and what its subject is.
  enum class Kind : uint8_t {
    kFree,

    kStatement,  // Finishes a statement. `promises` of an `if`, `receiver` of a `for`.
    kStore,      // Gives a value to the field `index` of `instance`.
    kFill,       // Feeds a value to the relation of `receiver`.
    kArguments,  // Stores `count` arguments of a constructor, from `index` on, in `instance`.
    kImplement,  // Tries choice `index` on `instance`. The node is its kSelect, or the constructor.
    kConstruct,  // A constructor that does not wait for the expression around it.

    kDot,      // Has the consumer wait for an attribute, as its need `index`, or feeds `receiver`.
    kTest,     // The last dot before `is defined`.
    kAnswer,   // `is defined`, once its subject is complete.
    kPromise,  // Seeks the list that a target names, for `promises`.
    kForesee,  // Looks ahead from the steps that still wait.
    kRecheck,  // Has step `index` looked at again, once `result` is set.
    kRevisit,  // The same for the stranded constructors of step `index`, once a key is set.

    kCall,    // `retry`, from the first time that the plugin missed a value.
    kLookup,  // It stays on, blocked, until an instance has the key.

    kOperand,    // Term `index` of `and` or `or`.
    kJunction,   // The operator before term `index`.
    kCondition,  // Of `?:`, perhaps for `receiver`.
    kBranch,     // Operand `index` of `?:`, perhaps for `receiver`.

    kItem,      // Feeds an item of a list, or an element of a comprehension, to `receiver`.
    kIterable,  // Of a comprehension, whose `receiver` takes the items.
    kElement,   // Of a comprehension, into `result`.
    kGather,    // Ends the comprehension of `receiver`.
    kDelivery,  // A `delivery` that would have gone too deep on the stack.

    kLast = kDelivery,
  };

  Kind kind = Kind::kFree;
  Portion portion : 1 = Portion::kWhole;
  bool is_tentative : 1 = false;  // It serves a promise, so a path that leads nowhere is no error.
  bool holds_promise : 1 = false;
  bool has_run : 1 = false;  // A call or lookup that waits again, having evaluated its arguments.
  bool is_tracked : 1 = false;  // By Foresight.
  uint16_t count = 0;
  uint32_t index = 0;
  const Node* node = nullptr;
  Frame* frame = nullptr;
  OneOf<Receiver, Instance, Promise, Retry, Value, Delivery> subject{};
  WaiterId consumer = kNobody;  // The step that cannot run before this one has ended.
  uint32_t age = 0;             // Counts the steps in the order in which they were started.

  [[nodiscard]] Receiver* receiver() const { return subject.get<Receiver>(); }
  [[nodiscard]] Instance* instance() const { return subject.get<Instance>(); }
  [[nodiscard]] Promise* promises() const { return subject.get<Promise>(); }
  [[nodiscard]] Retry* retry() const { return subject.get<Retry>(); }
  [[nodiscard]] Value* result() const { return subject.get<Value>(); }
  [[nodiscard]] Delivery* delivery() const { return subject.get<Delivery>(); }
};
static_assert(sizeof(Step) == 40);

}  // namespace floe::eval

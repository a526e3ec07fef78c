#pragma once

#include <cstdint>
#include <span>

#include "compiler/eval/frame.h"
#include "compiler/plan/node.h"
#include "model/index_table.h"
#include "model/instance.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe {

// One of the promises of a statement that waits.
struct Promise {
  enum class State : uint8_t { kSeeking, kOpen, kKept };  // Seeking: its list is not known yet.

  State state;
  VariableId list;
  Promise* next;
};

// Takes the items of a list one at a time, as they come. It starts on the stack, and is copied to
// the arena only if some of its items must be waited for.
struct Sink {
  enum class Kind : uint8_t {
    kRelation,  // Adds each to `field` of `instance`.
    kLoop,      // Runs the body of `node` for each.
    kMap,       // Feeds the element of the comprehension `node` for each to `next`.
  };

  Kind kind;
  uint32_t open_sources = 0;  // While there are any, it promises what it may write.
  const Node* node;
  Frame* frame;
  Instance* instance = nullptr;
  const Field* field = nullptr;
  Sink* next = nullptr;
  Sink* kept = nullptr;  // Its copy in the arena.
  Promise* promises = nullptr;
};

// Whether an expression is all that a sink is fed, or one item of that.
enum class Portion : bool { kWhole, kItem };

// A step of a plan that had to wait: the host's side of a waiter. Behind it lie its inputs, of
// which some are pending.
struct Task {
  enum class Kind : uint8_t {
    kApply,       // Applies `node` to the first inputs, its strict operands.
    kRetryCall,   // The same, but only once nothing else can run.
    kForward,     // Its result is its input.
    kCollect,     // Its result is a list of its inputs, flattened.
    kStore,       // Assigns its second input to `field` of its first.
    kFeedSource,  // Goes on feeding `sink` from `node`, whose first operand is its input.
    kFeedValue,   // Feeds its input to `sink`.
    kFollow,      // Feeds `sink` the members of its first input, from the position in its second.
    kPromise,     // Seeks the list that `node` names, for `promise`.
  };

  // A plugin that has met this many missing values is likely to walk much of the model.
  static constexpr uint8_t kManyTries = 5;

  Task(Kind kind, const Node& node, Frame& frame, uint32_t size)
      : kind(kind), size(size), node(&node), frame(&frame) {}

  Kind kind;
  Portion portion = Portion::kWhole;
  bool is_waiting : 1 = true;
  bool holds_sink : 1 = false;
  uint8_t tries = 0;  // How often its plugin has been called in vain, up to kManyTries.
  uint32_t size;
  const Node* node;
  Frame* frame;
  Value result;  // A slot.
  union {
    Promise* promise = nullptr;  // Of a kPromise, or all of those of a waiting `if`.
    const Field* field;
    Sink* sink;
  };

  [[nodiscard]] std::span<Value> inputs() { return {trailing<Value>(this), size}; }
  [[nodiscard]] std::span<const Value> inputs() const {
    return {trailing<const Value>(this), size};
  }
  [[nodiscard]] bool feeds() const { return kind >= Kind::kFeedSource && kind <= Kind::kFollow; }
};

// A lookup that found nothing at first. If its entry is still unset at the end, it never matched.
struct EarlyLookup {
  const Task* task;
  const Entity* entity;
  const Index* index;
  const IndexTable::Entry* entry;
};

}  // namespace floe

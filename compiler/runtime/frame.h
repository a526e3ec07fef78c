#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/plan/program.h"
#include "model/arena.h"
#include "model/instance.h"
#include "model/poison.h"
#include "scheduler/ids.h"

namespace floe::eval {

// One run of a body, or of a loop's body for one item. Behind it lie the slots of its variables and
// of its nodes' results.
struct Frame {
  Frame* parent;
  Instance* self;  // Null at the top level.
  const Body* body;
  Identity identity;
  uint32_t size;
  uint32_t users = 1;  // Steps, listeners, the frames inside it, and whoever opened it.

  [[nodiscard]] Value& slot(uint32_t index) {
    assert(index < size);
    return trailing<Value>(this)[index];
  }
  [[nodiscard]] Value& result_of(const Node& node) { return slot(node.result); }
  [[nodiscard]] Frame& up(uint32_t hops) {
    Frame* frame = this;
    for (; hops != 0; --hops) {
      frame = frame->parent;
    }
    return *frame;
  }
  void retain() { ++users; }
};

// Gives a frame out again once its last user has released it.
class Frames {
 public:
  Frames(Arena& arena, uint32_t global_count)
      : arena_(arena), globals_(open({nullptr, nullptr, nullptr, 0, global_count})) {}

  Frame& open(const Frame& header) {
    if (header.parent != nullptr) {
      header.parent->retain();
    }
    if (header.size >= spare_.size() || spare_[header.size] == nullptr) {
      return *arena_.make(header, header.size * sizeof(Value));
    }
    Frame& frame = *spare_[header.size];
    unpoison(&frame, bytes_of(header));
    spare_[header.size] = frame.parent;
    frame = header;
    std::fill_n(trailing<Value>(&frame), frame.size, Value());
    return frame;
  }

  void release(Frame& released) {
    assert(released.users > 0);
    for (Frame* frame = &released; frame != nullptr && --frame->users == 0;) {
      if (frame->size >= spare_.size()) {
        spare_.resize(frame->size + 1);
      }
      Frame* const parent = std::exchange(frame->parent, spare_[frame->size]);
      spare_[frame->size] = frame;
      poison(frame, bytes_of(*frame));
      frame = parent;
    }
  }

  [[nodiscard]] Frame& globals() const { return globals_; }
  [[nodiscard]] Value& slot_of(const VariableNode& variable, Frame& frame) const {
    return (variable.op == Op::kGlobal ? globals_ : frame.up(variable.hops)).slot(variable.slot);
  }

 private:
  static size_t bytes_of(const Frame& frame) {
    return sizeof(Frame) + (frame.size * sizeof(Value));
  }

  Arena& arena_;
  std::vector<Frame*> spare_;  // By size, linked through `parent`.
  Frame& globals_;
};

// What a node stands for in this frame: itself, or the operand that a kItemOr or kSelfOr picks.
inline const Node& resolve(const Node& start, Frame& frame) {
  const Node* node = &start;
  if (node->op == Op::kItemOr) {
    node = &node->operand(frame.slot(0).is(Value::Tag::kUnknown) ? 1 : 0);
  }
  if (node->op == Op::kSelfOr) {
    node = &node->operand(node->as<AttributeNode>().find_in(*frame.self->entity) ? 0 : 1);
  }
  return *node;
}

}  // namespace floe::eval

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "compiler/plan/program.h"
#include "model/arena.h"
#include "model/instance.h"
#include "scheduler/ids.h"

namespace floe {

// One run of a body, or of a loop's body for one item. Behind it lie the slots of its variables.
struct Frame {
  Frame* parent;
  Instance* self;  // Null at the top level.
  const Body* body;
  Identity identity;
  uint32_t size;
  bool is_kept;  // Something that waits will need it.

  [[nodiscard]] Value& slot(uint32_t index) { return trailing<Value>(this)[index]; }
  [[nodiscard]] Frame& up(uint32_t hops) {
    Frame* frame = this;
    for (; hops != 0; --hops) {
      frame = frame->parent;
    }
    return *frame;
  }
  void keep() {
    for (Frame* frame = this; frame != nullptr && !frame->is_kept; frame = frame->parent) {
      frame->is_kept = true;
    }
  }
};

// Most bodies run to their end at once, so most frames are used again while still in the cache.
class FramePool {
 public:
  explicit FramePool(Arena& arena) : arena_(arena) {}

  Frame& open(const Frame& header) {
    if (header.size >= spare_.size() || spare_[header.size] == nullptr) {
      return *arena_.make(header, header.size * sizeof(Value));
    }
    Frame& frame = *spare_[header.size];
    spare_[header.size] = frame.parent;
    frame = header;
    std::fill_n(trailing<Value>(&frame), frame.size, Value());
    return frame;
  }

  void close(Frame& frame) {
    if (frame.is_kept) {
      return;
    }
    if (frame.size >= spare_.size()) {
      spare_.resize(frame.size + 1);
    }
    frame.parent = spare_[frame.size];
    spare_[frame.size] = &frame;
  }

 private:
  Arena& arena_;
  std::vector<Frame*> spare_;  // By size, linked through `parent`.
};

// The slot that a kLocal or kGlobal node names.
inline Value& variable_slot(const VariableNode& variable, Frame& frame, Frame& globals) {
  return (variable.op == Op::kGlobal ? globals : frame.up(variable.hops)).slot(variable.slot);
}

// The operand of a kSelfOr node that holds for the frame's instance.
inline const Node& self_or_other(const Node& node, const Frame& frame) {
  return node.operand(node.as<AttributeNode>().find_in(*frame.self->entity) != nullptr ? 0 : 1);
}

}  // namespace floe

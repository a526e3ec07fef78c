#include "compiler/eval/record_waits.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <vector>

#include "compiler/eval/expressions.h"
#include "compiler/runtime/receiver.h"

namespace floe::eval {
namespace {

using Kind = Step::Kind;
using Tag = Value::Tag;

// Finds the slot behind each variable of the scheduler that something may wait for.
class SlotFinder {
 public:
  void add(const Value& slot) {
    if (slot.is(Tag::kAwaited)) {
      slots_[slot.as_awaited()] = &slot;
    } else if (slot.is(Tag::kMembers)) {
      slots_[slot.as_members().variable] = &slot;
    }
  }
  void add(Frame& innermost) {
    for (Frame* frame = &innermost; frame != nullptr && frames_.insert(frame).second;
         frame = frame->parent) {
      for (uint32_t i = 0; i < frame->size; ++i) {
        add(frame->slot(i));
      }
    }
  }
  [[nodiscard]] const Value* at(VariableId variable) const { return slots_.at(variable); }

 private:
  absl::flat_hash_map<VariableId, const Value*> slots_;
  absl::flat_hash_set<const Frame*> frames_;
};

void add_constructors(const Node& expression, Frame& frame, Wait& wait) {
  const Node& node = resolve(expression, frame);
  if (node.op < Op::kList || has_own_steps(node.op)) {
    return;
  }
  if (node.op == Op::kConstruct) {
    if (!frame.result_of(node).is_unset()) {
      return;
    }
    wait.unfinished.push_back(&node);
  }
  for (const Node* operand : node.operands.first(node.strict)) {
    add_constructors(*operand, frame, wait);
  }
}

void add_receiver(const Receiver* receiver, Wait& wait) {
  for (; receiver != nullptr; receiver = receiver->next()) {
    if (receiver->kind() == Receiver::Kind::kRelation) {
      wait.writes = receiver->field().attribute;
    } else {
      wait.unstarted.push_back(&receiver->node->operand(1));
    }
  }
}

Wait describe(const Frames& frames, const Step& step) {
  const Node& node = *step.node;
  Wait wait{.site = node.site, .self = step.frame->self};
  for (const Node* input : inputs_of(step)) {
    add_constructors(*input, *step.frame, wait);
  }
  switch (step.kind) {
    case Kind::kStatement:
      if (node.op > Op::kBlock) {
        wait.unfinished.push_back(&node);
      }
      if (node.op == Op::kAssignVariable) {
        wait.sets = &frames.slot_of(*node.as<AssignNode>().target, *step.frame);
      }
      break;
    case Kind::kStore: {
      wait.writes = step.instance()->entity->fields[step.index].attribute;
      if (wait.writes->shape != Attribute::Shape::kMany) {
        wait.sets = &step.instance()->slot(step.index);
      }
      break;
    }
    case Kind::kImplement:
      wait.refines = step.instance();
      [[fallthrough]];
    case Kind::kConstruct:
    case Kind::kCondition:
      wait.unfinished.push_back(&node);
      break;
    case Kind::kOperand:
      wait.unstarted.assign(node.operands.begin() + step.index + 1, node.operands.end());
      break;
    case Kind::kFill:
    case Kind::kIterable:
      add_receiver(step.receiver(), wait);
      break;
    default:
      break;
  }
  return wait;
}

}  // namespace

WaitRecord record_waits(const Scheduler& scheduler, const Steps& steps, const Frames& frames,
                        const InstanceStore& store, const Lookups& lookups) {
  WaitRecord record;
  absl::flat_hash_map<WaiterId, size_t> places;
  SlotFinder slots;
  const std::vector<WaiterId> live = steps.live();
  for (const WaiterId id : live) {
    const Step& step = steps[id];
    // Nothing hangs on a promise, or on a test that has its answer.
    if (!step.is_tentative && (step.kind != Kind::kAnswer || step.consumer != kNobody)) {
      places[id] = record.size();
      record.push_back(describe(frames, step));
      slots.add(*step.frame);
    }
  }
  if (record.empty()) {
    return record;
  }

  for (const WaiterId id : live) {
    if (places.contains(id) && steps[id].consumer != kNobody) {
      record[places.at(steps[id].consumer)].parts.push_back(places.at(id));
    }
  }
  slots.add(frames.globals());
  for (Instance* instance : store.instances()) {
    for (const Field& field : instance->entity->fields) {
      slots.add(instance->slot(field.slot));
    }
  }
  for (const StalledRead& read : scheduler.stall()) {
    if (const auto place = places.find(read.waiter); place != places.end()) {
      record[place->second].reads.push_back({slots.at(read.variable), read.site});
    }
  }
  for (const auto& [id, search] : lookups.waiting()) {
    record[places.at(id)].search = search;
  }
  return record;
}

}  // namespace floe::eval

#include "compiler/eval/streams.h"

#include "compiler/eval/checks.h"
#include "compiler/eval/choices.h"
#include "compiler/eval/compile_state.h"
#include "compiler/eval/comprehensions.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/item_identity.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/secret_values.h"
#include "compiler/eval/statements.h"
#include "compiler/eval/writes.h"
#include "compiler/runtime/work_meter.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe {

// The listeners of one list form a ring, and the list points to the newest.
struct Listener {
  eval::Receiver* receiver;  // Null for `is defined`.
  Identity origin;
  WaiterId answer;      // Of `is defined`, until it is answered.
  uint32_t number = 0;  // Rises from the oldest to the newest.
  Listener* next = nullptr;
};

namespace eval {
namespace {

using Tag = Value::Tag;

// Lists may feed one another in a chain of any length, so past some depth a member goes through the
// queue. Depth is counted in the Python frames that inmanta-core needs at least. It has no more
// than this, so there is no order to match beyond.
constexpr uint32_t kDeepestDelivery = 1000;
constexpr uint32_t kFramesPerWrite = 5;

class Depth {
 public:
  Depth(uint32_t& depth, uint32_t frames) : depth_(depth), before_(depth) { depth += frames; }
  Depth(const Depth&) = delete;
  Depth& operator=(const Depth&) = delete;
  ~Depth() { depth_ = before_; }

 private:
  uint32_t& depth_;
  uint32_t before_;
};

}  // namespace

bool Streams::can_stream(const Node& source, Frame& frame) const {
  const Node& node = resolve(source, frame);
  switch (node.op) {
    case Op::kList:
    case Op::kComprehension:
    case Op::kConditional:
    case Op::kElement:
    case Op::kAttribute:
      return true;
    default:
      return parts_.reads.locate(node, frame).is_many();
  }
}

void Streams::prepare(const Node& source, Frame& frame, Draft& user, Receiver* receiver,
                      Portion portion) {
  if (receiver == nullptr || !can_stream(source, frame)) {
    parts_.expressions.prepare(source, frame, user);
    return;
  }
  const Depth deeper(depth_, 1);
  const Node& node = resolve(source, frame);
  switch (node.op) {
    case Op::kList:
      for (const Node* operand : node.operands) {
        Draft item = parts_.steps.open_for(
            user,
            {.kind = Step::Kind::kItem, .node = operand, .frame = &frame, .subject = receiver});
        prepare(*operand, frame, item, receiver, Portion::kItem);
        parts_.steps.start(item);
      }
      break;
    case Op::kComprehension:
      parts_.comprehensions.prepare_comprehension(node.as<LoopNode>(), frame, user, receiver);
      break;
    case Op::kConditional:
      parts_.choices.prepare_conditional(node, frame, user, receiver, portion);
      break;
    case Op::kElement:
      feed_value(node, frame, parts_.expressions.evaluate(node, frame), *receiver, portion);
      break;
    case Op::kAttribute:
      parts_.paths.prepare_dot(node, frame, user, receiver);
      break;
    default: {
      const Location list = parts_.reads.locate(node, frame);
      follow(node, frame, list, *receiver);
      parts_.steps.read(user, list.slot(), node.site, Reading::kGradual);
    }
  }
}

void Streams::feed(const Node& source, Frame& frame, Receiver& receiver, Portion portion) {
  const Node& node = resolve(source, frame);
  const bool is_fed = node.op == Op::kAttribute ? parts_.reads.locate(node, frame).is_many()
                                                : can_stream(node, frame);
  if (!is_fed) {
    feed_value(node, frame, parts_.expressions.evaluate(node, frame), receiver, portion);
  }
}

void Streams::finish(Receiver& receiver) {
  for (; receiver.unknowns != 0; --receiver.unknowns) {
    deliver(receiver, parts_.values.unknown(),
            origin_of(*receiver.node, *receiver.frame) + receiver.unknowns);
  }
}

void Streams::abandon(Receiver& receiver) {
  if (receiver.kind() == Receiver::Kind::kRelation) {
    parts_.writes.abandon_write(*receiver.instance(), receiver.field(), receiver.node->site);
    return;
  }
  parts_.errors.abandon(*receiver.node);
  if (receiver.next() != nullptr) {
    abandon(*receiver.next());
  }
}

// It listens even after a freeze: what a late member sets off teaches the next attempt more.
void Streams::follow(const Node& source, Frame& frame, Location list, Receiver& receiver) {
  Members& members = parts_.store.members(*list.instance, *list.field);
  const Identity origin = origin_of(source, frame);
  // The receiver may add to the very list that feeds it.
  for (uint32_t i = 0; i < members.size; ++i) {
    deliver(receiver, members.items[i], origin);
  }
  if (receiver.kind() != Receiver::Kind::kLoop || is_new_to(receiver, members)) {
    for (const Receiver* stage = &receiver;
         stage != nullptr && stage->kind() != Receiver::Kind::kRelation; stage = stage->next()) {
      stage->frame->retain();
    }
    add_listener(members, {&receiver, origin, kNobody});
  }
}

// As in inmanta-core, a loop that names a list twice hears only once of each member that comes
// later.
bool Streams::is_new_to(Receiver& loop, const Members& list) {
  if (loop.first_followed() == nullptr) {
    loop.state = &list;
    return true;
  }
  return loop.first_followed() != &list && also_followed_.emplace(&loop, &list).second;
}

void Streams::listen_for_instance(Members& list, WaiterId answer) {
  add_listener(list, {nullptr, 0, answer});
}

void Streams::add_listener(Members& list, Listener listener) {
  Listener* added = parts_.values.arena().make(listener);
  added->next = added;
  if (Listener* newest = list.listeners) {
    added->number = newest->number + 1;
    added->next = std::exchange(newest->next, added);
  }
  list.listeners = added;
}

// A listener may add members and listeners to this list. Those listeners have had the member.
void Streams::on_member(Members& list, Value member) {
  const uint32_t last = list.listeners->number;
  for (Listener *before = list.listeners, *at = before->next;;) {
    const bool goes_on = tell(*at, list, member);
    if (!goes_on && at != list.listeners && before->next == at) {
      before->next = at->next;
    } else {
      before = at;
    }
    if (at->next->number <= at->number || at->next->number > last) {
      return;
    }
    at = at->next;
  }
}

bool Streams::tell(Listener& listener, const Members& list, Value member) {
  if (listener.receiver == nullptr) {
    // Once the list is complete, the step has ended or is about to.
    if (listener.answer == kNobody || parts_.scheduler.is_complete(list.variable)) {
      return false;
    }
    if (member.is(Tag::kInstance)) {
      parts_.paths.answer_early(parts_.steps[std::exchange(listener.answer, kNobody)]);
    }
  } else if (depth_ < kDeepestDelivery) {
    deliver(*listener.receiver, member, listener.origin);
  } else {
    parts_.steps.add({.kind = Step::Kind::kDelivery,
                      .node = listener.receiver->node,
                      .frame = &parts_.frames.globals(),
                      .subject = parts_.values.arena().make(
                          Delivery{listener.receiver, member, listener.origin})});
  }
  return true;
}

void Streams::feed_value(const Node& source, Frame& frame, Value value, Receiver& receiver,
                         Portion portion) {
  if (!value.is_ready()) {
    if (portion == Portion::kItem) {
      parts_.errors.close_error();  // To inmanta-core, an item is no part of the write.
    }
    abandon(receiver);
  } else if (receiver.kind() == Receiver::Kind::kRelation) {
    if (portion == Portion::kWhole && value.is(Tag::kNull)) {
      parts_.writes.store(*receiver.instance(), receiver.field(), value, source.site,
                          *receiver.frame);
    } else {
      parts_.values.charge(value.is(Tag::kList) ? value.as_list().size() : 0);
      deliver(receiver, value, 0);
    }
  } else if (value.is(Tag::kList)) {
    const std::span<const Value> items = value.as_list();
    RepeatCounter repeats(items);
    for (size_t i = 0; i < items.size(); ++i) {
      deliver(receiver, items[i], origin_of(source, frame) + repeats.before(i));
    }
  } else if (portion == Portion::kItem || value.is(Tag::kUnknown)) {
    deliver(receiver, value, origin_of(source, frame));
  } else {
    report_not_iterable(parts_.errors, *receiver.node, *receiver.frame, value);
    abandon(receiver);
  }
}

void Streams::deliver(Receiver& receiver, Value item, Identity origin) {
  parts_.meter.tick();
  const Depth deeper(depth_, receiver.kind() == Receiver::Kind::kRelation ? kFramesPerWrite : 2);
  if (receiver.kind() == Receiver::Kind::kRelation) {
    parts_.writes.link(*receiver.instance(), receiver.field(), item, receiver.node->site,
                       *receiver.frame);
  } else if (receiver.kind() == Receiver::Kind::kMap) {
    parts_.comprehensions.start_element(receiver, item, origin, nullptr);
  } else if (!item.is(Tag::kUnknown)) {
    Frame& frame = open_frame(receiver, item, origin);
    parts_.statements.start_statement(receiver.node->operand(1), frame);
    parts_.frames.release(frame);
  }
}

Frame& Streams::open_frame(const Receiver& loop, Value item, Identity origin) {
  Frame& around = *loop.frame;
  Frame& frame = parts_.frames.open({&around, around.self, around.body, identity_of(item, origin),
                                     loop.node->as<LoopNode>().frame_size});
  frame.slot(0) = item;
  parts_.secrets.note(loop.node->as<LoopNode>().scope->variables.front().name, item);
  if (Monitor* monitor = parts_.compile.monitor) [[unlikely]] {
    monitor->on_item(*loop.node, frame);
  }
  return frame;
}

}  // namespace eval
}  // namespace floe

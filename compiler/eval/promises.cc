#include "compiler/eval/evaluator.h"
#include "model/slot.h"

namespace floe {
namespace {

using Tag = Value::Tag;

}  // namespace

Sink& Evaluator::keep(Sink& sink) {
  if (sink.kept == nullptr) {
    Sink& copy = *values_.arena().make(sink);
    sink.kept = &copy;
    copy.kept = &copy;
    copy.next = sink.next == nullptr ? nullptr : &keep(*sink.next);
    copy.frame->keep();
  }
  return *sink.kept;
}

void Evaluator::hold(Sink& kept) {
  if (kept.open_sources++ != 0) {
    return;
  }
  switch (kept.kind) {
    case Sink::Kind::kRelation:
      scheduler_.promise(store_.members(*kept.instance, *kept.field).variable);
      break;
    case Sink::Kind::kLoop:
      kept.promises = promise_targets(kept.node->as<LoopNode>().targets, *kept.frame);
      break;
    case Sink::Kind::kMap:
      hold(*kept.next);
      break;
  }
}

void Evaluator::release(Sink& kept) {
  if (--kept.open_sources != 0) {
    return;
  }
  switch (kept.kind) {
    case Sink::Kind::kRelation:
      scheduler_.keep_promise(store_.members(*kept.instance, *kept.field).variable);
      break;
    case Sink::Kind::kLoop:
      keep_promises(kept.promises);
      break;
    case Sink::Kind::kMap:
      release(*kept.next);
      break;
  }
}

Promise* Evaluator::promise_targets(Targets targets, Frame& frame) {
  values_.charge(targets.size());
  Promise* promises = nullptr;
  for (const AttributeNode* target : targets) {
    promises = values_.arena().make(Promise{Promise::State::kSeeking, {}, promises});
    seek(*promises, *target, frame);
  }
  return promises;
}

// Opens the promise, now or once the instance that it concerns is known. The body may never run, so
// a path that leads nowhere is no error, and no reason to freeze anything.
void Evaluator::seek(Promise& promise, const AttributeNode& target, Frame& frame) {
  if (promise.state == Promise::State::kKept) {
    return;
  }
  const Value object = peek(target.operand(0), frame);
  if (object.is(Tag::kInstance)) {
    const Field* field = target.find_in(*object.as_instance().entity);
    if (field != nullptr && field->attribute->is_delayed()) {
      promise.state = Promise::State::kOpen;
      promise.list = store_.members(object.as_instance(), *field).variable;
      scheduler_.promise(promise.list);
    }
  } else if (object.is(Tag::kPending)) {
    suspend(Task::Kind::kPromise, target, frame, {&object, 1}).promise = &promise;
  } else if (object.is(Tag::kMembers) && !scheduler_.is_complete(object.as_members().variable)) {
    const auto [task, waiter] = add_task(Task::Kind::kPromise, target, frame, {});
    task.promise = &promise;
    scheduler_.wait_for_member(waiter, object.as_members().variable, Demand::kNo, target.site);
  }
}

// The value of a path such as `a.b.c`, or the first thing that it lacks: a pending slot, or the
// members of an optional relation.
Value Evaluator::peek(const Node& path, Frame& frame) {
  switch (path.op) {
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kSelf:
      return eval(path, frame);
    case Op::kSelfOr:
      return peek(self_or_other(path, frame), frame);
    case Op::kAttribute:
      break;
    default:
      return Value::failed();
  }
  const Value object = peek(path.operand(0), frame);
  if (!object.is(Tag::kInstance)) {
    return object.is_ready() ? Value::failed() : object;
  }
  Instance& instance = object.as_instance();
  const Field* field = path.as<AttributeNode>().find_in(*instance.entity);
  if (field == nullptr || field->attribute->shape == Attribute::Shape::kMany) {
    return Value::failed();
  }
  if (!field->attribute->is_delayed()) {
    return read_slot(instance.slot(field->slot));
  }
  Members& optional = store_.members(instance, *field);
  return optional.size == 0 ? Value::of(&optional) : optional.first;
}

void Evaluator::keep_promises(Promise* promises) {
  for (Promise* promise = promises; promise != nullptr; promise = promise->next) {
    if (std::exchange(promise->state, Promise::State::kKept) == Promise::State::kOpen) {
      scheduler_.keep_promise(promise->list);
    }
  }
}

}  // namespace floe

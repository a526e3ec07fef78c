#include "compiler/eval/calls.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <vector>

#include "compiler/eval/arguments.h"
#include "compiler/eval/compile_state.h"
#include "compiler/eval/constraints.h"
#include "compiler/eval/construction.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/frame_scope.h"
#include "compiler/eval/monitor_scope.h"
#include "compiler/eval/reads.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/attempt.h"
#include "compiler/runtime/steps.h"
#include "model/operations/cast.h"
#include "model/value_arena.h"
#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

// What these take, in the time of a plain statement.
constexpr uint64_t kStepsPerCall = 4;
constexpr uint64_t kStepsPerWarning = 20;

// A plugin that has given up at its first missing value this often will do so again. Then pausing
// it comes to the same as calling it anew.
constexpr uint32_t kStopsBeforePausing = 5;
// A call that has failed this often is not made again, as each failure may take a timeout.
constexpr uint32_t kMostFailures = 3;

Value apply_cast(ErrorState& errors, ValueArena& values, const CastNode& node, Frame& frame,
                 std::span<const Value> operands, const Keywords& keywords) {
  if (node.positional != 1 || !keywords.empty()) {
    return errors.fail(node, frame, Fault::kValue,
                       "a cast takes exactly one argument, with no name");
  }
  const absl::StatusOr<Value> result = cast(node.target, operands[0], values);
  return result.ok()
             ? *result
             : errors.fail(node, frame, Fault::kValue, std::string(result.status().message()));
}

bool calls_impure_plugin(const Node& node, const Linkage& linkage) {
  if (node.op == Op::kCall &&
      !std::ranges::all_of(*linkage.callees[node.as<CallNode>().number].providers,
                           &Plugin::is_pure)) {
    return true;
  }
  return std::ranges::any_of(
      node.operands, [&](const Node* operand) { return calls_impure_plugin(*operand, linkage); });
}

}  // namespace

// What a call keeps between its tries.
struct Retry {
  std::span<const Value> operands;
  std::span<const Value> in_turn;  // Values that it has yet to wait for, one after another.
  uint32_t stops = 0;              // Tries in a row that ended at their first missing value.
};

class Calls::Try final : public PluginCall {
 public:
  Try(Calls& calls, const CallNode& node, Frame& frame, std::span<const Value> operands,
      const Keywords& keywords, WaiterId id)
      : calls_(calls),
        parts_(calls.parts_),
        node_(node),
        frame_(frame),
        operands_(operands),
        keywords_(keywords),
        id_(id) {}

  [[nodiscard]] std::span<const Value> positional() const override {
    return operands_.first(node_.positional);
  }
  [[nodiscard]] std::span<const Keyword> keywords() const override { return keywords_; }
  [[nodiscard]] ValueArena& values() override { return parts_.values; }
  [[nodiscard]] const Schema& schema() const override { return parts_.program.schema; }
  [[nodiscard]] Span span() const override { return parts_.program.span(node_.site); }
  [[nodiscard]] std::string_view caller() const override { return node_.scope->space->name(); }
  [[nodiscard]] bool is_in_constraint() const override { return node_.scope->is_in_constraint; }

  Value read(Instance& instance, const Field& field) override {
    return parts_.reads.read_for_plugin(instance, field, node_.site);
  }
  [[nodiscard]] CallScope& scope() override {
    return *values().arena().make(FrameScope(parts_.reads, parts_.frames, node_, frame_));
  }

  Value wait_for(Value missing) override {
    missing_.push_back(missing);
    return missing;
  }
  Value wait_in_turn(Value missing) override {
    is_in_turn_ = true;
    return wait_for(missing);
  }

  bool pause_for(Value missing, Pause pause) override {
    const Retry* retry = id_ == kNobody ? nullptr : parts_.steps[id_].retry();
    if (pause == Pause::kNever || retry == nullptr || retry->stops < kStopsBeforePausing ||
        refusals_ != 0 || !missing_.empty() || !missing.is(Tag::kPending) ||
        parts_.scheduler.is_paused()) {
      ++refusals_;
      return false;
    }
    parts_.steps.wait(id_, missing.as_pending(), node_.site, 0);
    // A constraint is checked in the middle of a step, where the pause could not end.
    calls_.pause_ =
        pause == Pause::kBesidePure && calls_.has_impure_constraint() ? Pause::kAlone : pause;
    const absl::Cleanup resume = [this] { calls_.pause_ = Pause::kNever; };
    is_waiting_ = !parts_.scheduler.pause();
    refusals_ += is_waiting_ ? 1 : 0;
    parts_.errors.enter(node_.site, frame_.self);
    return !is_waiting_;
  }

  std::optional<std::string> mismatch(const Type& type, Value value) override {
    const std::optional<Mismatch> found = check_type(type, value, parts_.constraints);
    return found ? std::optional(found->explain(type)) : std::nullopt;
  }
  Value construct(const Entity& entity, std::span<const Keyword> attributes) override {
    ErrorLog& errors = parts_.errors.logged();
    const size_t earlier_errors = errors.size();
    const Value made = parts_.construction.construct(entity, attributes, node_, frame_);
    if (errors.size() != earlier_errors) {
      errors.last().details().ends_call = true;
    }
    return made;
  }

  void print(std::string_view text) override {
    values().arena().require_room(parts_.compile.output.size() + text.size(), 3);
    parts_.compile.output.append(text);
  }
  void warn(Fault fault, std::string message) override {
    values().charge(kStepsPerWarning);
    parts_.errors.warn(Diagnostic::warning(fault, span(), std::move(message)));
  }
  Value fail(Diagnostic error) override {
    // The plugin was only unwinding from a pause that has ended, and the call will be made again.
    if (is_waiting_) {
      return waiting();
    }
    error.span = error.span.is_located() ? error.span : span();
    ++calls_.failures_[&node_];
    return parts_.errors.fail(node_, frame_, std::move(error));
  }

  Value decline(std::string reason) override {
    reason_ = std::move(reason);
    missing_.clear();
    is_in_turn_ = false;
    refusals_ = 0;
    return {};
  }

  [[nodiscard]] std::string take_reason() { return std::move(reason_); }

  // Has the call made once the paused one has ended.
  Value end_pause() {
    keep_operands();
    parts_.scheduler.end_pause();
    return waiting();
  }

  // What the call gives, now that the plugin has returned `result`.
  Value finish(Value result) {
    if (is_waiting_) {
      return waiting();
    }
    if (result.is_ready() || result.is(Tag::kFailed)) {
      return result;
    }
    if (missing_.empty() ||
        std::ranges::any_of(missing_, [](Value missing) { return missing.is(Tag::kFailed); })) {
      return Value::failed();
    }
    if (id_ == kNobody) {
      return PluginCall::fail("a typedef's constraint cannot wait for a value");
    }
    wait();
    return waiting();
  }

 private:
  Value waiting() { return Value::pending(&frame_.result_of(node_)); }

  // Arguments are evaluated once, however often the plugin is called.
  void keep_operands() {
    if (Step& step = parts_.steps[id_]; step.retry() == nullptr) {
      Arena& arena = values().arena();
      step.subject = arena.make(Retry{.operands = arena.copy(operands_), .in_turn = {}});
      step.has_run = true;
    }
  }

  void wait() {
    keep_operands();
    Arena& arena = values().arena();
    const Step& step = parts_.steps[id_];
    step.retry()->stops = refusals_ == 1 && missing_.size() == 1 ? step.retry()->stops + 1 : 0;
    const size_t at_once = is_in_turn_ ? 1 : missing_.size();
    step.retry()->in_turn = arena.copy(std::span(missing_).subspan(at_once));
    parts_.controls.block(id_);
    for (uint32_t i = 0; i < at_once; ++i) {
      parts_.steps.wait(id_, missing_[i].as_pending(), node_.site, i);
    }
    parts_.controls.unblock(id_);
  }

  Calls& calls_;
  const Parts& parts_;
  const CallNode& node_;
  Frame& frame_;
  std::span<const Value> operands_;
  const Keywords& keywords_;
  const WaiterId id_;
  std::vector<Value> missing_;
  std::string reason_;  // For declining.
  bool is_in_turn_ = false;
  bool is_waiting_ = false;  // Its pause ended before its turn came, so its step is to run again.
  uint32_t refusals_ = 0;
};

bool Calls::run(WaiterId id) {
  const Step& step = parts_.steps[id];
  const Node& node = *step.node;
  Frame& frame = *step.frame;
  Value result = Value::failed();
  if (step.retry() != nullptr) {
    if (wait_for_next(id, *step.retry())) {
      return false;
    }
    result = call(node, frame, step.retry()->operands, id);
  } else if (Values operands; parts_.expressions.evaluate_operands(node, frame, operands)) {
    result = call(node, frame, operands, id);
  }
  if (result.is(Tag::kPending)) {
    return false;
  }
  frame.result_of(node) = result;
  return true;
}

Value Calls::call_at_once(const Node& node, Frame& frame, std::span<const Value> operands) {
  return call(node, frame, operands, kNobody);
}

Value Calls::call(const Node& node, Frame& frame, std::span<const Value> operands, WaiterId id) {
  Keywords keywords;
  if (!gather_keywords(parts_.errors, parts_.values, node.as<ArgumentsNode>(), frame, operands,
                       keywords)) {
    return Value::failed();
  }
  if (node.op == Op::kCast) {
    return apply_cast(parts_.errors, parts_.values, node.as<CastNode>(), frame, operands, keywords);
  }
  const auto& call = node.as<CallNode>();
  Try attempt(*this, call, frame, operands, keywords, id);
  return call_plugin(call, attempt);
}

Value Calls::call_plugin(const CallNode& node, Try& attempt) {
  const auto& [name, providers] = parts_.compile.linkage.callees[node.number];
  const bool has_effects = providers->front()->has_effects();
  if (has_effects && are_effects_over()) {
    return parts_.errors.abandon(node);
  }
  effects_ += has_effects ? 1 : 0;
  ++parts_.compile.plugin_calls;
  parts_.values.charge(kStepsPerCall);
  const MonitorScope scope(parts_.compile.monitor, Monitor::Activity::kPlugin, parts_.program,
                           node.site, name);
  for (const std::unique_ptr<Plugin>& provider : *providers) {
    if (provider->has_effects() && !failures_.empty() && failures_[&node] >= kMostFailures) {
      return parts_.errors.abandon(node);
    }
    if (pause_ == Pause::kBesidePure && !provider->is_pure()) {
      --parts_.compile.plugin_calls;
      return attempt.end_pause();
    }
    try {
      if (const Value result = provider->call(attempt); !result.is_unset()) {
        return attempt.finish(result);
      }
    } catch (const MissingValue& missing) {
      return attempt.finish(attempt.wait_for(missing.pending));
    }
  }
  if (!declined_) {
    declined_ = {attempt.take_reason(), attempt.span()};
  }
  parts_.scheduler.stop();
  return Value::failed();
}

bool Calls::are_effects_over() {
  // No other freeze order can mend such an error, and inmanta-core would have stopped at it.
  if (parts_.errors.errors_before_first_freeze() != 0) {
    return true;
  }
  // It would have stopped at a late write too. Going on only serves to learn for a restart.
  if (!may_restart_ && parts_.controls.has_late_write()) {
    may_restart_ = parts_.compile.may_restart();
  }
  return !may_restart_.value_or(true);
}

bool Calls::has_impure_constraint() {
  if (!has_impure_constraint_) {
    const auto is_impure = [this](const Field& field) {
      for (const Typedef* type = field.attribute->type.named; type != nullptr;
           type = type->base.named) {
        if (calls_impure_plugin(*parts_.program.constraints[type->id]->root,
                                parts_.compile.linkage)) {
          return true;
        }
      }
      return false;
    };
    has_impure_constraint_ = std::ranges::any_of(
        parts_.program.schema.entities,
        [&](const Entity& entity) { return std::ranges::any_of(entity.fields, is_impure); });
  }
  return *has_impure_constraint_;
}

bool Calls::wait_for_next(WaiterId id, Retry& retry) {
  while (!retry.in_turn.empty()) {
    Value& slot = retry.in_turn.front().as_pending();
    retry.in_turn = retry.in_turn.subspan(1);
    if (slot.is(Tag::kMembers) ? !parts_.scheduler.is_complete(slot.as_members().variable)
                               : slot.is_unset()) {
      parts_.steps.wait(id, slot, parts_.steps[id].node->site, 0);
      return true;
    }
  }
  return false;
}

}  // namespace floe::eval

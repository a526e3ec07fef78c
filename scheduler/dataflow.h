#pragma once

// Typed variables and lambdas on top of Scheduler, for a host that keeps no stores of its own.
// examples/dataflow is a whole program. A handle is a pointer into one attempt: copy it freely, but
// do not keep it beyond that attempt. A Site comes back in reports, and is typically a line number.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "scheduler/controls.h"
#include "scheduler/freeze_order.h"
#include "scheduler/ids.h"
#include "scheduler/observer.h"
#include "scheduler/run_result.h"
#include "scheduler/scheduler.h"
#include "scheduler/stats.h"

namespace floe::dataflow {

class Flow;

// A list that ended below its lower bound.
struct ShortList {
  Identity list;
  RelationId relation;
  uint32_t members;
  uint32_t lower;
};

struct Outcome {
  [[nodiscard]] bool succeeded() const { return result == RunResult::kFinished; }

  RunResult result = RunResult::kStopped;
  std::optional<OrderFailure>
      failure{};                    // No freeze order was found. Then the next five are empty.
  std::vector<Site> stalled{};      // The reads that never got their value.
  std::vector<Site> lost_values{};  // The writes that were refused.
  std::vector<ShortList> short_lists{};
  // If set, the result rests on this freeze, and another valid order may give another result.
  std::optional<ConflictStep> choice{};
  PolicySuggestion suggestion{};
  SchedulerStats stats{};
};

// Calls `program` once for each attempt, and then runs the callbacks that it has registered. An
// attempt may be thrown away, so only what is given to Flow::on_success() or finally() should have
// side effects. What a callback throws passes through, unless its attempt is thrown away.
Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options = {});
// The same, with an observer for every attempt.
Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options,
            Observer& observer);

// One attempt. It owns its cells, lists and callbacks.
class Flow final : private Host {
 public:
  // Queues `task`.
  void spawn(std::function<void()> task) { scheduler_.schedule(add_task(std::move(task))); }
  // Runs `effect` at the very end, if the outcome has succeeded().
  void on_success(std::function<void()> effect) { effects_.push_back({std::move(effect), true}); }
  // The same, but after a stall, a lost value or a short list too. All effects run in the order
  // given.
  void finally(std::function<void()> effect) { effects_.push_back({std::move(effect), false}); }
  // Why the attempt before this one was thrown away. Empty in the first.
  [[nodiscard]] const std::optional<LateWrite>& restart_cause() const {
    return order_.restart_cause();
  }

  // An object that lives as long as this attempt.
  template <typename T, typename... Arguments>
  T& make(Arguments&&... arguments) {
    const auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    objects_.push_back(object);
    return *object;
  }

 private:
  template <typename>
  friend class Cell;
  template <typename>
  friend class List;
  friend Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options,
                     Observer& observer);

  struct Effect {
    std::function<void()> run;
    bool needs_success;
  };

  Flow(const FreezeOrder& order, Scheduler& scheduler) : order_(order), scheduler_(scheduler) {}
  Outcome finish(RunResult result);

  Write note(Write write, Site site) {
    if (write == Write::kRefused) lost_values_.push_back(site);
    return write;
  }
  WaiterId add_task(std::function<void()> task) {
    tasks_.push_back(std::move(task));
    return scheduler_.add_waiter();
  }
  void run(WaiterId waiter) override {
    running_ = waiter;
    tasks_[static_cast<size_t>(waiter)]();
  }

  const FreezeOrder& order_;
  Scheduler& scheduler_;
  std::vector<std::shared_ptr<void>> objects_;
  std::deque<std::function<void()>> tasks_;  // By waiter. A task stays in place while it adds more.
  std::vector<Effect> effects_;
  std::deque<ShortList> bounded_;  // Each list with a lower bound, short or not.
  std::vector<Site> lost_values_;
  WaiterId running_{};
};

// A value that is written once.
template <typename T>
class Cell {
 public:
  explicit Cell(Flow& flow) : state_(&flow.make<State>(flow)) {}

  // False, and no change, if it has a value already. The new value is then lost, and the run
  // fails, unless it is the same number, pointer or string.
  bool set(T value, Site site = {}) const {  // NOLINT(modernize-use-nodiscard)
    if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
      if (state_->value == value) return false;
    }
    if (!state_->value) state_->value = std::move(value);
    Flow& flow = state_->flow;
    return flow.note(flow.scheduler_.set(state_->variable), site) == Write::kTimely;
  }

  // Queues reader(value) for when there is one.
  void then(std::function<void(const T&)> reader, Site site = {}) const {
    Flow& flow = state_->flow;
    const WaiterId waiter =
        flow.add_task([state = state_, reader = std::move(reader)] { reader(*state->value); });
    flow.scheduler_.wait_for(waiter, state_->variable, site);
  }

 private:
  struct State {
    explicit State(Flow& owner) : flow(owner), variable(owner.scheduler_.add_variable()) {}

    Flow& flow;
    VariableId variable;
    std::optional<T> value;
  };

  State* state_;
};

// Collects members from anywhere, until the scheduler freezes it. It keeps repeats.
template <typename T>
class List {
 public:
  // Without an identity in a spec, learning knows a list by its place in the order of creation.
  // That can differ between attempts for a list made in a callback, so give such a list one.
  explicit List(Flow& flow) : List(flow, ListSpec{}) {}
  List(Flow& flow, const ListSpec& spec) : state_(&flow.make<State>(flow, spec)) {}

  // What an outcome and an observer call this list.
  [[nodiscard]] Identity identity() const {
    return Controls(scheduler()).identity(state_->variable);
  }

  // A member past the upper bound or after close() is lost, and the run fails.
  Write add(T member, Site site = {}) const {  // NOLINT(modernize-use-nodiscard)
    const Write write = state_->flow.note(scheduler().add_member(state_->variable, site), site);
    if (write == Write::kRefused) return write;
    if (state_->bound != nullptr) ++state_->bound->members;
    (write == Write::kLate ? state_->late_members : state_->members).push_back(std::move(member));
    return write;
  }

  // Says that no member will come: its readers need not wait for a freeze, and add() is refused.
  void close() const { scheduler().close(state_->variable); }

  // As in Scheduler. A promise saves restarts, but a program is correct without.
  void promise() const { scheduler().promise(state_->variable); }
  void keep_promise() const { scheduler().keep_promise(state_->variable); }

  // A blocking read: queues reader(members) for when the list is complete.
  void then(std::function<void(std::span<const T>)> reader, Site site = {}) const {
    const WaiterId waiter = state_->flow.add_task(
        [state = state_, reader = std::move(reader)] { reader(state->members); });
    scheduler().wait_for(waiter, state_->variable, site);
  }

  // A gradual read: queues reader(member) for each member, present or future.
  void each(std::function<void(T)> reader, Site site = {}) const {
    state_->flow.spawn(
        [list = *this, reader = std::move(reader), site, seen = size_t{0}]() mutable {
          const State& state = *list.state_;
          while (seen < state.size()) reader(state.at(seen++));
          if (list.scheduler().is_complete(state.variable)) {
            Controls(list.scheduler()).wait_for_late_member(state.flow.running_, state.variable);
          } else {
            list.scheduler().wait_for_member(state.flow.running_, state.variable, site);
          }
        });
  }

 private:
  struct State {
    State(Flow& owner, const ListSpec& spec)
        : flow(owner), variable(owner.scheduler_.add_list(spec)) {
      if (spec.lower == 0) return;
      bound = &flow.bounded_.emplace_back(
          ShortList{Controls(flow.scheduler_).identity(variable), spec.relation, 0, spec.lower});
    }

    [[nodiscard]] size_t size() const { return members.size() + late_members.size(); }
    [[nodiscard]] const T& at(size_t index) const {
      return index < members.size() ? members[index] : late_members[index - members.size()];
    }

    Flow& flow;
    VariableId variable;
    ShortList* bound = nullptr;
    std::vector<T> members;
    std::vector<T> late_members;  // Apart, so that they cannot move what a blocking reader holds.
  };

  [[nodiscard]] Scheduler& scheduler() const { return state_->flow.scheduler_; }

  State* state_;
};

}  // namespace floe::dataflow

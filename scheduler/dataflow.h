#pragma once

// Typed variables and lambdas on top of Scheduler, for a host that keeps no stores of its own.
// examples/dataflow is a whole program. A Cell or a List is a handle into one attempt: copy it
// freely. Beyond that attempt, its methods throw std::logic_error. A Site comes back in reports,
// and is typically a line number.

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
#include "scheduler/internal/refuse.h"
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
  // No freeze order was found. Then the next five are empty.
  std::optional<OrderFailure> failure{};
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
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  ~Flow() override;

  // Queues `task`.
  void spawn(std::function<void()> task) { scheduler_.schedule(add_task(std::move(task))); }
  // Runs `effect` at the very end, if the outcome has succeeded(). The attempt is over by then, so
  // a write, a read or a spawn() throws std::logic_error.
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
    return *keep(std::make_shared<T>(std::forward<Arguments>(arguments)...));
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

  template <typename T>
  std::shared_ptr<T> keep(std::shared_ptr<T> object) {
    objects_.push_back(object);
    return object;
  }
  template <typename State>
  static State& state_of(const std::weak_ptr<State>& handle) {
    State* const state = handle.lock().get();  // Its flow owns it.
    if (state == nullptr) scheduling::refuse("a Cell or a List of an attempt that has ended");
    return *state;
  }
  void require_running() const {
    if (is_over_) scheduling::refuse("a write, a read or a spawn() once the attempt is over");
  }

  Write note(Write write, Site site) {
    if (write == Write::kRefused) lost_values_.push_back(site);
    return write;
  }
  WaiterId add_task(std::function<void()> task) {
    require_running();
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
  bool is_over_ = false;
};

// A value that is written once.
template <typename T>
class Cell {
 public:
  explicit Cell(Flow& flow) : state_(flow.keep(std::make_shared<State>(flow))) {}

  // False, and no change, if it has a value already. The new value is then lost, and the run
  // fails, unless it is the same number, pointer or string.
  bool set(T value, Site site = {}) const {  // NOLINT(modernize-use-nodiscard)
    State& state = Flow::state_of(state_);
    state.flow.require_running();
    if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
      if (state.value == value) return false;
    }
    if (!state.value) state.value = std::move(value);
    return state.flow.note(state.flow.scheduler_.set(state.variable), site) == Write::kTimely;
  }

  // Queues reader(value) for when there is one.
  void then(std::function<void(const T&)> reader, Site site = {}) const {
    const State& state = Flow::state_of(state_);
    const WaiterId waiter =
        state.flow.add_task([&state, reader = std::move(reader)] { reader(*state.value); });
    state.flow.scheduler_.wait_for(waiter, state.variable, site);
  }

 private:
  struct State {
    explicit State(Flow& owner) : flow(owner), variable(owner.scheduler_.add_variable()) {}

    Flow& flow;
    VariableId variable;
    std::optional<T> value;
  };

  std::weak_ptr<State> state_;
};

// Collects members from anywhere, until the scheduler freezes it. It keeps repeats.
template <typename T>
class List {
 public:
  // Without an identity in a spec, learning knows a list by its place in the order of creation.
  // That can differ between attempts for a list made in a callback, so give such a list one.
  explicit List(Flow& flow) : List(flow, ListSpec{}) {}
  List(Flow& flow, const ListSpec& spec) : state_(flow.keep(std::make_shared<State>(flow, spec))) {}

  // What an outcome and an observer call this list.
  [[nodiscard]] Identity identity() const { return Controls(scheduler()).identity(variable()); }

  // A member past the upper bound or after close() is lost, and the run fails.
  Write add(T member, Site site = {}) const {  // NOLINT(modernize-use-nodiscard)
    State& state = Flow::state_of(state_);
    Flow& flow = state.flow;
    flow.require_running();
    const Write write = flow.note(flow.scheduler_.add_member(state.variable, site), site);
    if (write == Write::kRefused) return write;
    if (state.bound != nullptr) ++state.bound->members;
    (write == Write::kLate ? state.late_members : state.members).push_back(std::move(member));
    return write;
  }

  // Says that no member will come: its readers need not wait for a freeze, and add() is refused.
  void close() const { scheduler().close(variable()); }

  // As in Scheduler. A promise saves restarts, but a program is correct without.
  void promise() const { scheduler().promise(variable()); }
  void keep_promise() const { scheduler().keep_promise(variable()); }

  // A blocking read: queues reader(members) for when the list is complete.
  void then(std::function<void(std::span<const T>)> reader, Site site = {}) const {
    const State& state = Flow::state_of(state_);
    const WaiterId waiter =
        state.flow.add_task([&state, reader = std::move(reader)] { reader(state.members); });
    state.flow.scheduler_.wait_for(waiter, state.variable, site);
  }

  // A gradual read: queues reader(member) for each member, present or future.
  void each(std::function<void(T)> reader, Site site = {}) const {
    const State& state = Flow::state_of(state_);
    state.flow.spawn([&state, reader = std::move(reader), site, seen = size_t{0}]() mutable {
      while (seen < state.size()) reader(state.at(seen++));
      const Flow& flow = state.flow;
      if (flow.scheduler_.is_complete(state.variable)) {
        Controls(flow.scheduler_).wait_for_late_member(flow.running_, state.variable);
      } else {
        flow.scheduler_.wait_for_member(flow.running_, state.variable, site);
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
    // A copy, as a std::vector<bool> has no references to give.
    [[nodiscard]] T at(size_t index) const {
      return index < members.size() ? members[index] : late_members[index - members.size()];
    }

    Flow& flow;
    VariableId variable;
    ShortList* bound = nullptr;
    std::vector<T> members;
    std::vector<T> late_members;  // Apart, so that they cannot move what a blocking reader holds.
  };

  [[nodiscard]] Scheduler& scheduler() const { return Flow::state_of(state_).flow.scheduler_; }
  [[nodiscard]] VariableId variable() const { return Flow::state_of(state_).variable; }

  std::weak_ptr<State> state_;
};

}  // namespace floe::dataflow

#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/controls.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

// Lists that join a line take their places from the same numbers as arrivals, so a host has to
// leave room for them between its reservations.
inline constexpr uint64_t kReservationGap = uint64_t{1} << 32;

// The stand-ins for Scheduler have the calls of Controls too.
inline Controls controls_of(Scheduler& scheduler) { return Controls(scheduler); }
template <typename StandIn>
StandIn& controls_of(StandIn& scheduler) {
  return scheduler;
}

// What one attempt did, as its host saw it.
struct Execution {
  struct Read {  // Of a list that was said to be complete.
    uint32_t list;
    size_t members;
  };

  [[nodiscard]] bool is_clean() const { return result == RunResult::kFinished && !broke_bounds; }

  Answer answer;
  std::vector<Read> reads;
  std::vector<uint32_t> completions;  // By statement: how often it acted, or found a guard false.
  RunResult result = RunResult::kFinished;
  bool wrote_late = false;
  bool refused = false;       // A write was lost to a bound or a close.
  bool broke_bounds = false;  // That, or a list ended below its lower bound.
};

// Runs a program on any scheduler. A statement's waiter and site are its index.
template <typename SchedulerType>
class Interpreter final : public Host {
 public:
  Interpreter(const Program& program, SchedulerType& scheduler)
      : program_(program), scheduler_(scheduler), states_(program.statements.size()) {
    execution_.answer.resize(program.lists.size());
    execution_.completions.resize(program.statements.size());
  }

  Execution execute() && {
    const std::vector<bool> born_late = program_.born_late();
    for (uint32_t list = 0; list < program_.lists.size(); ++list) {
      lists_.push_back({.birth = scheduler_.add_variable()});
      if (!born_late[list]) create(list);
    }
    for (const Statement& statement : program_.statements) {
      const WaiterId waiter = scheduler_.add_waiter();
      if (statement.manner.start == Manner::Start::kAtOnce) {
        scheduler_.schedule(waiter);
      } else {
        deferred_.push_back(waiter);
      }
    }
    execution_.result = scheduler_.run(*this);
    execution_.broke_bounds = execution_.refused;
    for (uint32_t list = 0; list < lists_.size(); ++list) {
      const bool is_short = lists_[list].members.size() < program_.relation_of(list).lower;
      if (is_short && scheduler_.is_complete(lists_[list].birth)) execution_.broke_bounds = true;
    }
    return std::move(execution_);
  }

  void run(WaiterId waiter) override {
    const auto index = static_cast<uint32_t>(waiter);
    if (index >= states_.size()) {
      notify(watchers_[index - states_.size()]);
      return;
    }
    const bool pauses = program_.statements[index].manner.wait == Manner::Wait::kPauses;
    while (!advance(waiter) && pauses && !scheduler_.is_paused() && scheduler_.pause()) {
    }
  }

  void on_idle() override {
    if (deferred_.empty()) return;
    scheduler_.schedule(deferred_.front());
    deferred_.pop_front();
  }

 private:
  using Action = Statement::Action;
  struct List {
    VariableId birth;
    ListSpec spec{};
    std::optional<VariableId> variable{};  // Empty while it is only reserved.
    std::vector<uint32_t> members{};
    std::vector<WaiterId> listeners{};  // The gradual readers that this host feeds itself.
  };
  struct State {
    size_t guard = 0;
    size_t copied = 0;
    bool announced = false;  // Its write is promised or foreseen.
    bool copied_all = false;
  };

  [[nodiscard]] Site site() const { return static_cast<Site>(waiter_); }

  [[nodiscard]] const Manner& manner() const {
    return program_.statements[static_cast<size_t>(waiter_)].manner;
  }
  [[nodiscard]] Seniority seniority() const {
    return Seniority{manner().seniority.value_or(static_cast<uint32_t>(waiter_))};
  }

  VariableId variable_of(uint32_t index) {
    List& list = lists_[index];
    if (!list.variable) {
      list.variable =
          scheduler_.add_reserved_list(list.spec, static_cast<uint32_t>(list.members.size()));
    }
    return *list.variable;
  }

  // True if the statement is done.
  bool advance(WaiterId waiter) {
    waiter_ = waiter;
    const auto index = static_cast<uint32_t>(waiter);
    const Statement& statement = program_.statements[index];
    State& state = states_[index];
    const bool foresees =
        program_.foresees && statement.adds_item() && controls_of(scheduler_).is_restart();
    if ((statement.promises() || foresees) && !state.announced &&
        scheduler_.is_complete(lists_[statement.target].birth)) {
      state.announced = true;
      const VariableId target = variable_of(statement.target);
      statement.promises() ? scheduler_.promise(target) : scheduler_.foresee(target);
    }

    bool passes = true;
    for (; passes && state.guard < statement.guards.size(); ++state.guard) {
      const std::optional<bool> verdict = evaluate(statement.guards[state.guard]);
      if (!verdict) return false;
      passes = *verdict;
    }
    if (passes && !act(statement, state)) return false;
    ++execution_.completions[index];
    if (state.announced) {
      const VariableId target = variable_of(statement.target);
      statement.promises() ? scheduler_.keep_promise(target) : scheduler_.end_foreseen(target);
    }
    return true;
  }

  // False if the waiter now waits.
  bool await(VariableId variable) {
    if (scheduler_.is_complete(variable)) return true;
    if (manner().seniority) {
      controls_of(scheduler_).wait_for(waiter_, variable, site(), seniority());
    } else {
      scheduler_.wait_for(waiter_, variable, site());
    }
    return false;
  }

  bool await_members(uint32_t list) { return await(variable_of(list)); }

  // Waits for the next member, or for the end.
  void listen(uint32_t list, bool demands) {
    const VariableId variable = variable_of(list);
    const bool is_open = !scheduler_.is_complete(variable);
    if (manner().is_fed_by_host) {
      controls_of(scheduler_).block(waiter_);
      lists_[list].listeners.push_back(waiter_);
      if (!is_open) return;
      watchers_.push_back(list);
      controls_of(scheduler_).wait_for_end(scheduler_.add_waiter(), variable, site(), seniority());
    } else if (is_open) {
      scheduler_.wait_for_member(waiter_, variable, site());
    } else {
      controls_of(scheduler_).wait_for_late_member(waiter_, variable);
    }
    if (demands) controls_of(scheduler_).demand(variable, site(), seniority());
  }

  void notify(uint32_t list) {
    if (lists_[list].variable) controls_of(scheduler_).end_demands(*lists_[list].variable);
    for (const WaiterId waiter : std::exchange(lists_[list].listeners, {})) {
      controls_of(scheduler_).unblock(waiter);
    }
  }

  size_t read(uint32_t list) {
    execution_.reads.push_back({list, lists_[list].members.size()});
    return lists_[list].members.size();
  }

  std::optional<bool> evaluate(const Guard& guard) {
    const std::vector<uint32_t> lists = guard.lists();
    bool is_ready = true;
    for (const uint32_t list : lists) {
      is_ready &= await(lists_[list].birth) && (!guard.blocks() || await_members(list));
    }
    if (!is_ready) return std::nullopt;

    if (guard.demands() && !lists_[guard.list].members.empty()) return guard.holds(1);
    if (!scheduler_.is_complete(variable_of(guard.list))) {
      listen(guard.list, guard.demands());
      return std::nullopt;
    }
    size_t count = 0;
    for (const uint32_t list : lists) count += read(list);
    return guard.holds(count);
  }

  // True, once, when the statement is done.
  bool act(const Statement& statement, State& state) {
    const List& target = lists_[statement.target];
    if (statement.action == Action::kCreate) {
      create(statement.target);
      return true;
    }
    if (!await(target.birth)) return false;
    if (statement.action == Action::kCopy) return copy(statement, state);
    if (statement.action == Action::kCount) {
      if (!await_members(statement.target)) return false;
      read(statement.target);
    } else if (statement.action == Action::kClose) {
      execution_.refused |= !target.members.empty();
      scheduler_.close(variable_of(statement.target));
    } else {
      add(statement.target, static_cast<uint32_t>(waiter_));
    }
    return true;
  }

  // It goes on listening after the source is frozen, to pass on late members.
  bool copy(const Statement& statement, State& state) {
    const List& source = lists_[statement.source];
    if (!await(source.birth)) return false;
    while (state.copied < source.members.size()) {
      add(statement.target, source.members[state.copied++]);
    }
    listen(statement.source, /*demands=*/false);
    return scheduler_.is_complete(variable_of(statement.source)) &&
           !std::exchange(state.copied_all, true);
  }

  void create(uint32_t index) {
    List& list = lists_[index];
    const auto [lower, upper, is_reserved] = program_.relation_of(index);
    list.spec = {program_.lists[index], lower, upper, index, derive_identity(0, index)};
    if (is_reserved &&
        std::ranges::count(program_.rules, list.spec.relation, &PrecedenceRule::first) == 0) {
      list.spec.arrival = ++reservations_ * kReservationGap;
      scheduler_.reserve_arrivals(list.spec.arrival + 1);
    } else {
      list.variable = scheduler_.add_list(list.spec);
    }
    scheduler_.set(list.birth);
  }

  void add(uint32_t list, uint32_t item) {
    if (execution_.answer[list].contains(item)) return;
    const bool is_unseen =
        !lists_[list].variable && lists_[list].members.size() < lists_[list].spec.upper;
    Write write = Write::kTimely;
    if (!is_unseen) {
      write = program_.names_members ? scheduler_.add_member(variable_of(list), site(), item)
                                     : scheduler_.add_member(variable_of(list), site());
    }
    execution_.wrote_late |= write == Write::kLate;
    execution_.refused |= write == Write::kRefused;
    if (write == Write::kRefused) return;
    execution_.answer[list].insert(item);
    lists_[list].members.push_back(item);
    notify(list);
  }

  const Program& program_;
  SchedulerType& scheduler_;
  std::vector<List> lists_;
  std::vector<State> states_;
  std::vector<uint32_t> watchers_;  // The list of each waiter beyond those of the statements.
  std::deque<WaiterId> deferred_;
  uint64_t reservations_ = 0;
  WaiterId waiter_{};  // The one that is running.
  Execution execution_;
};

}  // namespace floe::graphs

#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/scheduler.h"
#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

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
    for (size_t count = 0; count < states_.size(); ++count) {
      scheduler_.schedule(scheduler_.add_waiter());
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
    waiter_ = waiter;
    const auto index = static_cast<uint32_t>(waiter);
    const Statement& statement = program_.statements[index];
    State& state = states_[index];
    const List& target = lists_[statement.target];
    if (statement.promises() && !state.promised && scheduler_.is_complete(target.birth)) {
      state.promised = true;
      scheduler_.promise(target.variable);
    }

    bool passes = true;
    for (; passes && state.guard < statement.guards.size(); ++state.guard) {
      const std::optional<bool> verdict = evaluate(statement.guards[state.guard]);
      if (!verdict) return;
      passes = *verdict;
    }
    if (passes && !act(statement, state)) return;
    ++execution_.completions[index];
    if (state.promised) scheduler_.keep_promise(target.variable);
  }

 private:
  using Action = Statement::Action;
  struct List {
    VariableId birth;
    VariableId variable{};
    std::vector<uint32_t> members{};
  };
  struct State {
    size_t guard = 0;
    size_t copied = 0;
    bool promised = false;
    bool copied_all = false;
  };

  [[nodiscard]] Site site() const { return static_cast<Site>(waiter_); }

  // False if the waiter now waits.
  bool await(VariableId variable) {
    if (scheduler_.is_complete(variable)) return true;
    scheduler_.wait_for(waiter_, variable, site());
    return false;
  }

  size_t read(uint32_t list) {
    execution_.reads.push_back({list, lists_[list].members.size()});
    return lists_[list].members.size();
  }

  std::optional<bool> evaluate(const Guard& guard) {
    const std::vector<uint32_t> lists = guard.lists();
    bool is_ready = true;
    for (const uint32_t list : lists) {
      is_ready &= await(lists_[list].birth) && (!guard.blocks() || await(lists_[list].variable));
    }
    if (!is_ready) return std::nullopt;

    const List& first = lists_[guard.list];
    if (guard.demands() && !first.members.empty()) return guard.holds(1);
    if (!scheduler_.is_complete(first.variable)) {
      scheduler_.wait_for_member(waiter_, first.variable, Demand{guard.demands()}, site());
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
      if (!await(target.variable)) return false;
      read(statement.target);
    } else if (statement.action == Action::kClose) {
      execution_.refused |= !target.members.empty();
      scheduler_.close(target.variable);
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
    scheduler_.wait_for_member(waiter_, source.variable, Demand::kNo, site());
    return scheduler_.is_complete(source.variable) && !std::exchange(state.copied_all, true);
  }

  void create(uint32_t list) {
    const auto [lower, upper] = program_.relation_of(list);
    lists_[list].variable =
        scheduler_.add_list({program_.lists[list], lower, upper, list, derive_identity(0, list)});
    scheduler_.set(lists_[list].birth);
  }

  void add(uint32_t list, uint32_t item) {
    if (execution_.answer[list].contains(item)) return;
    const Write write = scheduler_.add_member(lists_[list].variable, site());
    execution_.wrote_late |= write == Write::kLate;
    execution_.refused |= write == Write::kRefused;
    if (write == Write::kRefused) return;
    execution_.answer[list].insert(item);
    lists_[list].members.push_back(item);
  }

  const Program& program_;
  SchedulerType& scheduler_;
  std::vector<List> lists_;
  std::vector<State> states_;
  WaiterId waiter_{};  // The one that is running.
  Execution execution_;
};

}  // namespace floe::graphs

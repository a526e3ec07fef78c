#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "scheduler/scheduler.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/interpreter.h"

namespace floe::graphs {

// Makes any call that the scheduler allows, to no purpose. That reaches states which programs
// seldom do: promises that come and go, demands that end without a member, lists that appear
// between freezes.
template <typename SchedulerType>
class RandomHost final : public Host {
 public:
  static constexpr uint32_t kRelations = 4;

  RandomHost(Choices choices, const Precedence& precedence, SchedulerType& scheduler)
      : choices_(choices), precedence_(precedence), scheduler_(scheduler) {}

  RunResult execute() && {
    add_list();
    for (uint32_t count = choices_.below(8); count > 0; --count) add_list();
    scheduler_.schedule(scheduler_.add_waiter());
    return scheduler_.run(*this);
  }

  void run(WaiterId waiter) override {
    while (take_turn(waiter) && !scheduler_.is_paused() && scheduler_.pause()) {
    }
  }

  void on_idle() override {
    if (calls_left_ > 0) scheduler_.schedule(scheduler_.add_waiter());
  }

 private:
  struct List {
    VariableId variable;
    uint32_t promises = 0;
  };

  // True if the waiter now waits, and would like to pause.
  bool take_turn(WaiterId waiter) {
    for (uint32_t count = 1 + choices_.below(8); count > 0; --count) {
      if (calls_left_ == 0) return false;
      --calls_left_;
      call();
    }
    if (choices_.percent(30)) return false;
    wait(waiter);
    return choices_.percent(30);
  }

  void call() {
    List& list = any_list();
    const VariableId variable = list.variable;
    const uint32_t draw = choices_.below(100);
    if (draw < 18) {
      add_list();
    } else if (draw < 26) {
      add_reserved_list();
    } else if (draw < 38) {
      ++list.promises;
      scheduler_.promise(variable);
    } else if (draw < 54) {
      if (list.promises == 0) return;
      --list.promises;
      scheduler_.keep_promise(variable);
    } else if (draw < 60) {
      scheduler_.add_member(variable, site());
    } else if (draw < 61) {
      scheduler_.close(variable);
    } else if (draw < 66) {
      if (!scheduler_.is_complete(variable)) scheduler_.demand(variable, site(), seniority());
    } else if (draw < 73) {
      scheduler_.end_demands(variable);
    } else if (draw < 78) {
      scheduler_.freeze_if_next(variable, site());
    } else if (draw < 80) {
      scheduler_.schedule_last(scheduler_.add_waiter());
    } else if (draw < 82) {
      if (blocked_.empty()) return;
      scheduler_.unblock(blocked_.back());
      blocked_.pop_back();
    } else {
      wait(scheduler_.add_waiter());
    }
  }

  void wait(WaiterId waiter) {
    if (choices_.percent(25)) {
      const VariableId list = any_list().variable;
      scheduler_.wait_for_member(waiter, list, Demand{choices_.percent(40)}, site());
      return;
    }
    do {
      const VariableId list = any_list().variable;
      const uint32_t draw = choices_.below(100);
      if (draw < 55) {
        scheduler_.wait_for(waiter, list, site(), seniority());
      } else if (draw < 92) {
        scheduler_.wait_for_end(waiter, list, site(), seniority());
      } else {
        scheduler_.block(waiter);
        blocked_.push_back(waiter);
      }
    } while (choices_.percent(20));
  }

  void add_list() {
    ListSpec spec = {.relation = RelationId{choices_.below(kRelations)},
                     .lower = choices_.percent(15) ? 1U : 0U,
                     .upper = choices_.percent(15) ? 2U : kUnbounded,
                     .arrival = choices_.below(8)};
    if (lists_.empty() || precedence_.precedes_another(spec.relation) || choices_.percent(70)) {
      lists_.push_back({scheduler_.add_list(spec)});
      return;
    }
    spec.arrival = ++reservations_ * kReservationGap;
    for (uint32_t count = 1 + choices_.below(2); count > 0; --count, ++spec.arrival) {
      reserved_.push_back(spec);
    }
    scheduler_.reserve_arrivals(spec.arrival);
  }

  void add_reserved_list() {
    if (reserved_.empty()) return;
    std::swap(reserved_[choices_.below(reserved_.size())], reserved_.back());
    lists_.push_back({scheduler_.add_reserved_list(reserved_.back(), choices_.below(3))});
    reserved_.pop_back();
  }

  // An open one, mostly.
  List& any_list() {
    for (uint32_t tries = 6;; --tries) {
      List& list = lists_[choices_.below(lists_.size())];
      if (tries == 0 || !scheduler_.is_complete(list.variable)) return list;
    }
  }
  [[nodiscard]] Site site() const { return Site{calls_left_}; }
  Seniority seniority() { return Seniority{choices_.below(20)}; }

  Choices choices_;
  const Precedence& precedence_;
  SchedulerType& scheduler_;
  uint32_t calls_left_ = 150;
  uint64_t reservations_ = 0;
  std::vector<List> lists_;
  std::vector<ListSpec> reserved_;
  std::vector<WaiterId> blocked_;
};

}  // namespace floe::graphs

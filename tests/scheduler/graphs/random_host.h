#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "scheduler/controls.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/interpreter.h"

namespace floe::graphs {

inline constexpr uint32_t kRandomRelations = 4;

// Makes any call that the scheduler allows, to no purpose. That reaches states which programs
// seldom do: promises that come and go, demands that end without a member, lists that appear
// between freezes. It makes wrong calls too, each of which must be refused and change nothing.
template <typename SchedulerType>
class RandomHost final : public Host {
 public:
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
      if (!scheduler_.is_complete(variable))
        controls_of(scheduler_).demand(variable, site(), seniority());
    } else if (draw < 73) {
      controls_of(scheduler_).end_demands(variable);
    } else if (draw < 80) {
      misuse(list);
    } else if (draw < 82) {
      if (blocked_.empty()) return;
      controls_of(scheduler_).unblock(blocked_.back());
      blocked_.pop_back();
    } else {
      wait(scheduler_.add_waiter());
    }
  }

  void misuse(const List& any) {
    const VariableId list = any.variable;
    const VariableId variable = scheduler_.add_variable();
    const VariableId closed = scheduler_.add_list({.upper = 0});
    const auto no_variable = static_cast<VariableId>(static_cast<uint32_t>(closed) + 1);
    const WaiterId reader = scheduler_.add_waiter();
    const WaiterId idle = scheduler_.add_waiter();
    const auto no_waiter = static_cast<WaiterId>(static_cast<uint32_t>(idle) + 1);
    scheduler_.wait_for(reader, variable, site());

    const auto calls = std::to_array<std::function<void(Scheduler&)>>({
        [&](Scheduler& s) { s.set(list); },
        [&](Scheduler& s) { s.set(no_variable); },
        [&](Scheduler& s) { s.add_member(variable, site()); },
        [&](Scheduler& s) { s.close(variable); },
        [&](Scheduler& s) { s.promise(variable); },
        [&](Scheduler& s) { s.keep_promise(any.promises == 0 ? list : closed); },
        [&](Scheduler& s) { s.foresee(no_variable); },
        [&](Scheduler& s) { s.end_foreseen(list); },
        [&](Scheduler& s) { s.schedule(reader); },
        [&](Scheduler& s) { s.schedule(no_waiter); },
        [&](Scheduler& s) { s.wait_for(no_waiter, list, site()); },
        [&](Scheduler& s) { s.wait_for(idle, no_variable, site()); },
        [&](Scheduler& s) { s.wait_for_member(idle, variable, site()); },
        [&](Scheduler& s) { s.wait_for_member(idle, closed, site()); },
        [&](Scheduler& s) { s.wait_for_member(no_waiter, list, site()); },
        [&](Scheduler& s) { s.add_reserved_list({.upper = 1}, 2); },
        [&](Scheduler& s) { s.is_paused() ? static_cast<void>(s.pause()) : s.end_pause(); },
        [&](Scheduler& s) { s.run(*this); },
        [&](Scheduler& s) { Controls(s).unblock(reader); },
        [&](Scheduler& s) { Controls(s).unblock(idle); },
        [&](Scheduler& s) { Controls(s).block(no_waiter); },
        [&](Scheduler& s) { Controls(s).wait_for_end(idle, variable, site(), {}); },
        [&](Scheduler& s) { Controls(s).wait_for_late_member(idle, variable); },
        [&](Scheduler& s) { Controls(s).demand(closed, site(), {}); },
        [&](Scheduler& s) { Controls(s).end_demands(variable); },
    });
    const uint32_t draw = choices_.below(calls.size());
    scheduler_.expect_refusal(draw, calls[draw]);
    scheduler_.schedule(idle);
    scheduler_.set(variable);
  }

  void wait(WaiterId waiter) {
    if (choices_.percent(25)) {
      const VariableId list = any_list().variable;
      if (scheduler_.is_complete(list)) {
        controls_of(scheduler_).wait_for_late_member(waiter, list);
      } else {
        scheduler_.wait_for_member(waiter, list, site());
      }
      return;
    }
    do {
      const VariableId list = any_list().variable;
      const uint32_t draw = choices_.below(100);
      if (draw < 55) {
        controls_of(scheduler_).wait_for(waiter, list, site(), seniority());
      } else if (draw < 92) {
        controls_of(scheduler_).wait_for_end(waiter, list, site(), seniority());
      } else {
        controls_of(scheduler_).block(waiter);
        blocked_.push_back(waiter);
      }
    } while (choices_.percent(20));
  }

  void add_list() {
    ListSpec spec = {.relation = RelationId{choices_.below(kRandomRelations)},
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

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "scheduler/internal/guidance.h"
#include "scheduler/scheduler.h"

namespace floe {

struct Candidate {
  FreezeKey key;
  VariableId list;

  auto operator<=>(const Candidate&) const = default;
};

// Scheduler's contract, with no index: it finds each candidate by scanning all waits and all
// variables, and sorting. It is the oracle of the tests and the baseline of the benchmarks.
class NaiveScheduler {
 public:
  // With `guidance`, it follows what a FreezeOrder has learned. It does not shuffle.
  explicit NaiveScheduler(const FreezeOrder& order, Observer* observer = nullptr,
                          const scheduling::Guidance* guidance = nullptr)
      : precedence_(order.precedence()), observer_(observer), guidance_(guidance) {}

  WaiterId add_waiter() { return static_cast<WaiterId>(waiters_++); }
  void schedule(WaiterId waiter) { runnable_.push_back(waiter); }
  VariableId add_variable();
  void set(VariableId variable) { complete(variable, State::kClosed); }
  VariableId add_list(const ListSpec& spec);
  Write add_member(VariableId list, Site site);
  void close(VariableId list);
  void promise(VariableId list) { ++at(list).promises; }
  void keep_promise(VariableId list) { --at(list).promises; }
  void wait_for(WaiterId waiter, VariableId variable, Site site);
  void wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site);
  [[nodiscard]] bool is_complete(VariableId variable) const {
    return at(variable).state != State::kOpen;
  }
  [[nodiscard]] std::optional<VariableId> find_wait_cycle() const;
  RunResult run(Host& host);

  // In the order in which they would be frozen.
  [[nodiscard]] std::vector<Candidate> candidates() const;

 private:
  enum class State : uint8_t { kOpen, kFrozen, kClosed };
  enum class Need : uint8_t { kMember, kMemberOrEnd, kAll };
  struct Variable {
    std::optional<ListSpec> list{};
    State state = State::kOpen;
    uint32_t members = 0;
    uint32_t promises = 0;
    bool watched = false;
  };
  struct Wait {
    WaiterId waiter;
    VariableId variable;
    Need need;
    Site site;
  };

  Variable& at(VariableId id) { return variables_[static_cast<size_t>(id)]; }
  [[nodiscard]] const Variable& at(VariableId id) const {
    return variables_[static_cast<size_t>(id)];
  }
  [[nodiscard]] std::optional<Site> first_wait(VariableId variable, Need need) const;
  [[nodiscard]] std::optional<scheduling::Node> node_of(const ListSpec& list) const;
  [[nodiscard]] bool is_below_floor(const Variable& list) const;
  [[nodiscard]] bool is_held(const Variable& list) const;
  [[nodiscard]] uint8_t blame(const Variable& list) const;
  void wake(VariableId variable, bool blocking);
  void complete(VariableId variable, State state);
  void close_watched_lists(Host& host);
  void drain(Host& host);

  const Precedence& precedence_;
  Observer* observer_;
  const scheduling::Guidance* guidance_;
  uint32_t waiters_ = 0;
  std::vector<Variable> variables_;
  std::vector<Wait> waits_;
  std::deque<WaiterId> runnable_;
  std::vector<VariableId> watched_;
  std::vector<VariableId> postponed_;
};

}  // namespace floe

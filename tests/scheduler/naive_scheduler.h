#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "scheduler/internal/freeze_key.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/naive_line.h"

namespace floe {

struct Candidate {
  scheduling::FreezeKey key;
  VariableId list;

  auto operator<=>(const Candidate&) const = default;
};

// Scheduler's contract, with no index: it finds each candidate by scanning all waits and all
// variables, and sorting. It is the oracle of the tests and the baseline of the benchmarks.
class NaiveScheduler {
 public:
  // `options` are those of `order`. With `guidance`, it follows what that has learned. It does not
  // shuffle.
  explicit NaiveScheduler(const FreezeOrder& order, Observer* observer = nullptr,
                          const FreezeOrderOptions& options = {},
                          const scheduling::Guidance* guidance = nullptr);

  WaiterId add_waiter() { return static_cast<WaiterId>(waiters_++); }
  void schedule(WaiterId waiter);
  void block(WaiterId waiter) { waits_.push_back({waiter, kNoVariable, Need::kHost, {}}); }
  void unblock(WaiterId waiter);
  VariableId add_variable();
  void set(VariableId variable) { complete(variable, State::kClosed); }
  VariableId add_list(const ListSpec& spec);
  void reserve_arrivals(uint64_t end);
  VariableId add_reserved_list(const ListSpec& spec, uint32_t members);
  Write add_member(VariableId list, Site site, Identity member = 0);
  void close(VariableId list);
  void promise(VariableId list) { ++at(list).promises; }
  void keep_promise(VariableId list);
  void foresee(VariableId list) { ++at(list).foreseen; }
  void end_foreseen(VariableId list) { --at(list).foreseen; }
  [[nodiscard]] bool is_restart() const { return guidance_ != nullptr; }
  void wait_for(WaiterId waiter, VariableId variable, Site site) {
    wait_for(waiter, variable, site, static_cast<Seniority>(waiter));
  }
  void wait_for(WaiterId waiter, VariableId variable, Site site, Seniority seniority);
  void wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority);
  void demand(VariableId list, Site site, Seniority seniority);
  void end_demands(VariableId list) { at(list).has_demand = false; }
  void wait_for_member(WaiterId waiter, VariableId list, Site site);
  void wait_for_late_member(WaiterId waiter, VariableId list) {
    waits_.push_back({waiter, list, Need::kMember, {}});
  }
  // It never pauses. So the host ends the waiter, which runs again in its turn.
  static bool pause() { return false; }
  static bool is_paused() { return false; }
  [[nodiscard]] bool is_complete(VariableId variable) const {
    return at(variable).state != State::kOpen;
  }
  [[nodiscard]] std::optional<VariableId> find_wait_cycle() const;
  RunResult run(Host& host);

  [[nodiscard]] bool has_line() const { return line_.has_value(); }
  // In the order in which they would be frozen. Only without a line.
  [[nodiscard]] std::vector<Candidate> candidates() const;

 private:
  enum class State : uint8_t { kOpen, kFrozen, kClosed };
  enum class Need : uint8_t { kHost, kMember, kEnd, kAll };
  struct Variable {
    std::optional<ListSpec> list{};
    State state = State::kOpen;
    uint32_t members = 0;
    uint32_t promises = 0;
    uint32_t foreseen = 0;
    std::optional<Seniority> oldest_read{};
    Site first_demand{};  // Since it was last not needed.
    bool has_demand = false;
    bool followed = false;
  };
  struct Wait {
    [[nodiscard]] bool blocks() const { return need == Need::kEnd || need == Need::kAll; }

    WaiterId waiter;
    VariableId variable;
    Need need;
    Site site;
  };

  static constexpr auto kNoVariable = static_cast<VariableId>(UINT32_MAX);

  Variable& at(VariableId id) { return variables_[static_cast<size_t>(id)]; }
  [[nodiscard]] const Variable& at(VariableId id) const {
    return variables_[static_cast<size_t>(id)];
  }
  [[nodiscard]] std::optional<Site> first_wait(VariableId variable, Need need) const;
  [[nodiscard]] bool is_waiting(WaiterId waiter) const;
  [[nodiscard]] bool is_needed(VariableId list) const;
  [[nodiscard]] uint32_t rank(VariableId list) const;
  [[nodiscard]] NaiveLine::StatusOf status_of() const;
  [[nodiscard]] std::optional<VariableId> oldest_wait_cycle() const;
  [[nodiscard]] std::optional<VariableId> take_next(NaiveLine& line) const;
  [[nodiscard]] std::optional<scheduling::Node> node_of(const ListSpec& list) const;
  [[nodiscard]] bool is_held(const Variable& list) const;
  [[nodiscard]] scheduling::FreezeKey key(const Variable& list, Tier tier) const;
  void add_wait(const Wait& wait, Seniority seniority);
  void note_read(VariableId list, Seniority seniority);
  void follow(VariableId list);
  void join_if_ready(VariableId list);
  bool freeze_candidate();
  void freeze(VariableId list, Tier tier);
  void wake(VariableId variable, bool blocking);
  void complete(VariableId variable, State state);
  bool sweep();
  void close_followed_lists(Host& host);
  RunResult finish();
  void drain(Host& host);

  const Precedence& precedence_;
  Observer* observer_;
  const scheduling::Guidance* guidance_;
  std::optional<NaiveLine> line_;
  bool is_void_ = false;
  bool has_lost_value_ = false;
  uint32_t waiters_ = 0;
  WaiterId running_{};
  std::vector<Variable> variables_;
  std::vector<Wait> waits_;
  std::deque<WaiterId> runnable_;
  std::vector<VariableId> followed_;
  std::vector<VariableId> postponed_;
};

}  // namespace floe

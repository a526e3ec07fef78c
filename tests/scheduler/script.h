#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe {

inline constexpr RelationId kA{0};
inline constexpr RelationId kB{1};
inline constexpr RelationId kC{2};

inline Precedence precedence(const std::vector<PrecedenceRule>& rules) {
  return std::get<Precedence>(Precedence::from_rules(rules));
}

// One attempt, whose waiters are lambdas.
class Script final : public Host, public Observer {
 public:
  explicit Script(FreezeOrderOptions options = {}) : order(std::move(options)) {}

  WaiterId waiter(std::function<void()> task = [] {}) {
    tasks_.push_back(std::move(task));
    return scheduler.add_waiter();
  }
  WaiterId logger(char letter) {
    return waiter([this, letter] { log += letter; });
  }
  // A list with a blocked reader.
  VariableId awaited(const ListSpec& spec = {}, std::function<void()> reader = [] {}) {
    const VariableId list = scheduler.add_list(spec);
    scheduler.wait_for(waiter(std::move(reader)), list, {});
    return list;
  }
  RunResult run() { return scheduler.run(*this); }

  FreezeOrder order;
  Scheduler scheduler{order, this};
  Controls controls{scheduler};
  std::string log;
  std::vector<VariableId> frozen;
  std::function<void()> idle = [] {};

 private:
  void run(WaiterId id) override { tasks_[static_cast<size_t>(id)](); }
  void on_idle() override { idle(); }
  void on_freeze(const FreezeEvent& event) override { frozen.push_back(event.list); }

  std::deque<std::function<void()>> tasks_;
};

}  // namespace floe

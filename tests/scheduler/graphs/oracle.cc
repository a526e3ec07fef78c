#include "tests/scheduler/graphs/oracle.h"

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/interpreter.h"
#include "tests/scheduler/graphs/random_host.h"
#include "tests/scheduler/naive_scheduler.h"
#include "tests/scheduler/scheduler_test_peer.h"

namespace floe::graphs {
namespace {

struct Event {
  std::string_view name;
  uint32_t subject;
  std::optional<VariableId> top{};  // Afterwards, as are the rest.
  std::vector<bool> complete{};
  std::vector<Candidate> candidates{};

  bool operator==(const Event&) const = default;
};

// The keys in a line are the scheduler's own business.
std::vector<Candidate> candidates_of(const Scheduler& scheduler) {
  if (SchedulerTestPeer::has_line(scheduler)) return {};
  return SchedulerTestPeer::candidates(scheduler);
}
std::vector<Candidate> candidates_of(const NaiveScheduler& scheduler) {
  if (scheduler.has_line()) return {};
  return scheduler.candidates();
}

// Stands between a host and a scheduler, and notes each event with the state that it leaves.
template <typename SchedulerType>
class Recorder final : public Observer, public Host {
 public:
  template <typename... Extra>
  explicit Recorder(FreezeOrder& order, const Extra&... extra) : inner_(order, this, extra...) {}

  // `execute` runs a host on this, and returns its RunResult.
  template <typename Execute>
  std::vector<Event> record(Execute execute) && {
    note("end", execute(*this));
    return std::move(events_);
  }

  WaiterId add_waiter() { return inner_.add_waiter(); }
  void schedule(WaiterId waiter) { inner_.schedule(waiter); }
  void block(WaiterId waiter) { controls_of(inner_).block(waiter); }
  void unblock(WaiterId waiter) { controls_of(inner_).unblock(waiter); }
  VariableId add_variable() { return inner_.add_variable(); }
  void set(VariableId variable) { inner_.set(variable); }
  [[nodiscard]] bool is_complete(VariableId id) const { return inner_.is_complete(id); }
  VariableId add_list(const ListSpec& spec) {
    return note("add_list", lists_.emplace_back(inner_.add_list(spec)));
  }
  void reserve_arrivals(uint64_t end) { inner_.reserve_arrivals(end); }
  VariableId add_reserved_list(const ListSpec& spec, uint32_t members) {
    return note("add_reserved_list", lists_.emplace_back(inner_.add_reserved_list(spec, members)));
  }
  template <typename... Optional>
  Write add_member(VariableId list, Site site, Optional... identity) {
    return note("add_member", inner_.add_member(list, site, identity...));
  }
  void foresee(VariableId list) {
    inner_.foresee(list);
    note("foresee", list);
  }
  void end_foreseen(VariableId list) {
    inner_.end_foreseen(list);
    note("end_foreseen", list);
  }
  [[nodiscard]] bool is_restart() { return controls_of(inner_).is_restart(); }
  void close(VariableId list) {
    inner_.close(list);
    note("close", list);
  }
  void promise(VariableId list) {
    inner_.promise(list);
    note("promise", list);
  }
  void keep_promise(VariableId list) {
    inner_.keep_promise(list);
    note("keep_promise", list);
  }
  void wait_for(WaiterId waiter, VariableId variable, Site site) {
    inner_.wait_for(waiter, variable, site);
    note("wait_for", variable);
  }
  void wait_for(WaiterId waiter, VariableId variable, Site site, Seniority seniority) {
    controls_of(inner_).wait_for(waiter, variable, site, seniority);
    note("wait_for", variable);
  }
  void wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority) {
    controls_of(inner_).wait_for_end(waiter, list, site, seniority);
    read_.insert(note("wait_for_end", list));
  }
  void demand(VariableId list, Site site, Seniority seniority) {
    controls_of(inner_).demand(list, site, seniority);
    note("demand", list);
  }
  void end_demands(VariableId list) {
    controls_of(inner_).end_demands(list);
    note("end_demands", list);
  }
  void wait_for_member(WaiterId waiter, VariableId list, Site site) {
    inner_.wait_for_member(waiter, list, site);
    read_.insert(note("wait_for_member", list));
  }
  void wait_for_late_member(WaiterId waiter, VariableId list) {
    controls_of(inner_).wait_for_late_member(waiter, list);
  }
  // The oracle is spared the call, so any trace that it leaves shows as a difference.
  void expect_refusal(uint32_t number, const std::function<void(Scheduler&)>& call) {
    if constexpr (std::is_same_v<SchedulerType, Scheduler>) {
      try {
        call(inner_);
        note("accepted wrong call", number);
      } catch (const std::logic_error&) {
        note("refused wrong call", number);
      }
    } else {
      note("refused wrong call", number);
    }
  }
  // The end of a pause counts as a run, which is what it is for the oracle.
  bool pause() {
    const WaiterId waiter = running_;
    if (!inner_.pause()) return false;
    running_ = note("run", waiter);
    return true;
  }
  [[nodiscard]] bool is_paused() const { return inner_.is_paused(); }
  RunResult run(Host& host) {
    host_ = &host;
    return inner_.run(*this);
  }

 private:
  void run(WaiterId waiter) override {
    running_ = note("run", waiter);
    host_->run(waiter);
  }
  void on_idle() override { host_->on_idle(); }
  void on_freeze(const FreezeEvent& event) override {
    // The order in which a sweep takes the lists that nothing reads has no effect.
    if (event.tier == Tier::kGradual && !read_.contains(event.list)) {
      unread_freezes_.insert(event.list);
      return;
    }
    events_.push_back({"freeze", static_cast<uint32_t>(event.list)});
    events_.push_back({"freeze's tier", static_cast<uint32_t>(event.tier)});
    events_.push_back({"freeze's members", event.members});
    if (event.read) events_.push_back({"freeze's read", static_cast<uint32_t>(*event.read)});
  }

  template <typename Subject>
  Subject note(std::string_view name, Subject subject) {
    for (const VariableId list : std::exchange(unread_freezes_, {})) {
      events_.push_back({"freeze of an unread list", static_cast<uint32_t>(list)});
    }
    std::vector<bool> complete(lists_.size());
    for (size_t index = 0; index < lists_.size(); ++index) {
      complete[index] = inner_.is_complete(lists_[index]);
    }
    events_.push_back({name, static_cast<uint32_t>(subject), inner_.find_wait_cycle(),
                       std::move(complete), candidates_of(inner_)});
    return subject;
  }

  SchedulerType inner_;
  Host* host_ = nullptr;
  WaiterId running_{};
  std::vector<VariableId> lists_;
  std::set<VariableId> read_;  // Gradually.
  std::set<VariableId> unread_freezes_;
  std::vector<Event> events_;
};

std::string to_string(const Event& event) {
  return absl::StrCat(std::string(event.name), " ", event.subject);
}

std::string difference(const Event& got, const Event& wanted) {
  if (got.name != wanted.name || got.subject != wanted.subject) {
    return "the oracle has " + to_string(wanted);
  }
  if (got.complete != wanted.complete) return "other lists are complete";
  if (got.top != wanted.top) return "find_wait_cycle differs";
  return "the heap differs from a scan";
}

template <typename Execute>
std::optional<std::string> compare(FreezeOrder& order, Execute execute) {
  const std::vector<Event> real = Recorder<Scheduler>(order).record(execute);
  const std::vector<Event> naive =
      Recorder<NaiveScheduler>(order, SchedulerTestPeer::options(order),
                               SchedulerTestPeer::guidance(order))
          .record(execute);
  // Both end in the same kind of event, so neither is a prefix of the other.
  const auto [got, wanted] = std::ranges::mismatch(real, naive);
  if (got == real.end()) return std::nullopt;
  return absl::StrCat("event ", got - real.begin(), " (", to_string(*got),
                      "): ", difference(*got, *wanted));
}

Precedence random_precedence(Choices& choices) {
  std::vector<PrecedenceRule> rules;
  for (uint32_t count = choices.below(3); count > 0; --count) {
    const uint32_t then = 1 + choices.below(kRandomRelations - 1);
    rules.push_back({RelationId{choices.below(then)}, RelationId{then}});
  }
  return std::get<Precedence>(Precedence::from_rules(rules));
}

}  // namespace

std::optional<std::string> compare_with_oracle(const Program& program, FreezeOrder& order) {
  return compare(order,
                 [&](auto& scheduler) { return Interpreter(program, scheduler).execute().result; });
}

std::optional<std::string> compare_random_calls(uint64_t seed) {
  for (const Discipline discipline : kDisciplines) {
    Choices choices(seed);
    FreezeOrder order({.precedence = random_precedence(choices),
                       .max_restarts = choices.percent(10) ? 0U : 1U,
                       .discipline = discipline});
    const std::optional<std::string> fault = compare(order, [&](auto& scheduler) {
      return RandomHost(choices, order.precedence(), scheduler).execute();
    });
    if (fault) return absl::StrCat(name_of(discipline), ": ", *fault);
  }
  return std::nullopt;
}

}  // namespace floe::graphs

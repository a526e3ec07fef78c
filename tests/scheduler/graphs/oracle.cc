#include "tests/scheduler/graphs/oracle.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/scheduler/graphs/interpreter.h"
#include "tests/scheduler/naive_scheduler.h"
#include "tests/scheduler/scheduler_test_peer.h"

namespace floe::graphs {
namespace {

struct Event {
  std::string_view name;
  uint32_t subject;
  std::vector<Candidate> candidates{};  // Afterwards.
  std::optional<VariableId> top{};

  bool operator==(const Event&) const = default;
};

std::vector<Candidate> candidates_of(const Scheduler& scheduler) {
  return SchedulerTestPeer::candidates(scheduler);
}
std::vector<Candidate> candidates_of(const NaiveScheduler& scheduler) {
  return scheduler.candidates();
}

// Stands between a host and a scheduler, and notes each event with the candidates that it leaves.
template <typename SchedulerType>
class Recorder final : public Observer, public Host {
 public:
  template <typename... Extra>
  explicit Recorder(FreezeOrder& order, Extra... extra) : inner_(order, this, extra...) {}

  std::vector<Event> record(const Program& program) && {
    note("end", Interpreter(program, *this).execute().result);
    return std::move(events_);
  }

  WaiterId add_waiter() { return inner_.add_waiter(); }
  void schedule(WaiterId waiter) { inner_.schedule(waiter); }
  VariableId add_variable() { return inner_.add_variable(); }
  void set(VariableId variable) { inner_.set(variable); }
  [[nodiscard]] bool is_complete(VariableId id) const { return inner_.is_complete(id); }
  VariableId add_list(const ListSpec& spec) { return note("add_list", inner_.add_list(spec)); }
  Write add_member(VariableId list, Site site) {
    return note("add_member", inner_.add_member(list, site));
  }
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
  void wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site) {
    inner_.wait_for_member(waiter, list, demand, site);
    note("wait_for_member", list);
  }
  RunResult run(Host& host) {
    host_ = &host;
    return inner_.run(*this);
  }

 private:
  void run(WaiterId waiter) override { host_->run(note("run", waiter)); }
  void on_freeze(const FreezeEvent& event) override {
    events_.push_back({"freeze", static_cast<uint32_t>(event.list)});
    events_.push_back({"freeze's tier", static_cast<uint32_t>(event.tier)});
    events_.push_back({"freeze's members", event.members});
    if (event.read) events_.push_back({"freeze's read", static_cast<uint32_t>(*event.read)});
  }

  template <typename Subject>
  Subject note(std::string_view name, Subject subject) {
    events_.push_back(
        {name, static_cast<uint32_t>(subject), candidates_of(inner_), inner_.find_wait_cycle()});
    return subject;
  }

  SchedulerType inner_;
  Host* host_ = nullptr;
  std::vector<Event> events_;
};

}  // namespace

std::optional<std::string> compare_with_oracle(const Program& program, FreezeOrder& order) {
  const std::vector<Event> real = Recorder<Scheduler>(order).record(program);
  const std::vector<Event> naive =
      Recorder<NaiveScheduler>(order, SchedulerTestPeer::guidance(order)).record(program);
  // Both end in the same kind of event, so neither is a prefix of the other.
  const auto [got, wanted] = std::ranges::mismatch(real, naive);
  if (got == real.end()) return std::nullopt;
  const bool is_same_event = got->name == wanted->name && got->subject == wanted->subject;
  return absl::StrCat("event ", got - real.begin(), " (", std::string(got->name), "): ",
                      is_same_event ? "the heap differs from a scan" : "the oracle did otherwise");
}

}  // namespace floe::graphs

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"
#include "compiler/runtime/step_pool.h"
#include "model/arena.h"
#include "model/value.h"
#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

// Whether a reader needs a list complete, or takes its members as they come.
enum class Reading : bool { kBlocking, kGradual };

// A step that is being set up. Drafts are started in the reverse order of their opening.
struct Draft {
  WaiterId id;
  uint32_t first_read;  // Where its reads begin among those of all drafts.
  uint32_t needs = 0;   // The slots and steps that it waits for.
  bool is_tentative = false;
};

// The steps that have not ended yet. Each is a waiter, and both are used again.
class Steps {
 public:
  Steps(Scheduler& scheduler, Frames& frames, Arena& arena)
      : scheduler_(scheduler), frames_(frames), pool_(scheduler, arena) {}

  [[nodiscard]] Step& operator[](WaiterId id) const { return pool_[id]; }

  // Queues a step that needs nothing.
  [[gnu::always_inline]] WaiterId add(const Step& step) {
    const WaiterId id = allocate(step);
    scheduler_.schedule(id);
    return id;
  }
  // Begins a step that may need something. It cannot run before start().
  [[gnu::always_inline]] Draft open(const Step& step) {
    const WaiterId id = allocate(step);
    Controls(scheduler_).block(id);
    return {id, static_cast<uint32_t>(reads_.size()), 0, step.is_tentative};
  }
  // The same for a step that `consumer` needs.
  [[gnu::always_inline]] Draft open_for(Draft& consumer, Step step) {
    step.consumer = consumer.id;
    step.is_tentative = consumer.is_tentative;
    ++consumer.needs;
    return open(step);
  }
  // The draft needs this slot, which is unset or holds a list that is open.
  void read(Draft& draft, Value& slot, Site site, Reading reading = Reading::kBlocking) {
    reads_.push_back({&slot, site, draft.needs++, reading});
  }
  // It begins to wait only now, so behind the steps that it needs.
  void start(const Draft& draft) {
    (*this)[draft.id].age = ++age_;
    if (reads_.size() != draft.first_read) {
      begin_reads(draft);
    }
    Controls(scheduler_).unblock(draft.id);
  }
  // Has a started step wait for the slot as its need number `position`, unless it is complete.
  void wait(WaiterId id, Value& slot, Site site, uint32_t position,
            Reading reading = Reading::kBlocking);
  // That of a step that would be started now.
  Seniority next_seniority() { return seniority(++age_, 0); }

  void end(WaiterId id) {
    Step& step = (*this)[id];
    if (step.consumer != kNobody) {
      end_need(step.consumer);
    }
    frames_.release(*step.frame);
    pool_.remove(id);
  }
  // The consumer has what one of its steps was to give it.
  void end_need(WaiterId consumer) {
    Controls(scheduler_).unblock(consumer);
    note_change(consumer);
  }

  // The steps that have not ended, the oldest first.
  [[nodiscard]] std::vector<WaiterId> live() const { return oldest_first(pool_.live()); }
  // The first call gives live(). A later one gives only those that were made since the last, or
  // whose need has ended, or that note_change() has named.
  std::vector<WaiterId> take_changed();
  [[nodiscard]] bool has_changed() const { return !changed_.empty(); }
  void note_change(WaiterId id) {
    if (notes_changes_) [[unlikely]] {
      changed_.push_back(id);
    }
  }

 private:
  struct Read {
    Value* slot;
    Site site;
    uint32_t position;
    Reading reading;
  };

  static Seniority seniority(uint32_t age, uint32_t position) {
    return static_cast<Seniority>(uint64_t{age} << 32 | position);
  }

  // Inlined, so that the step is built in place.
  [[gnu::always_inline]] WaiterId allocate(const Step& step) {
    const WaiterId id = pool_.add(step);
    step.frame->retain();
    if (step.consumer != kNobody) {
      Controls(scheduler_).block(step.consumer);
    }
    note_change(id);
    return id;
  }
  [[nodiscard]] std::vector<WaiterId> oldest_first(std::vector<WaiterId> ids) const;
  [[gnu::noinline]] void begin_reads(const Draft& draft);

  Scheduler& scheduler_;
  Frames& frames_;
  StepPool pool_;
  uint32_t age_ = 0;
  bool notes_changes_ = false;
  std::vector<WaiterId> changed_;
  std::vector<Read> reads_;
};

}  // namespace floe::eval

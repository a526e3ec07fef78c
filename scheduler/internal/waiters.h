#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "scheduler/ids.h"
#include "scheduler/internal/refuse.h"
#include "scheduler/internal/store.h"

namespace floe::scheduling {

// Whether each waiter is queued, and how many waits it has. Reads and blocks are counted apart, so
// that a spare unblock() cannot end a read. Millions of waiters are alive at once, so each has one
// word, and the rare count that outgrows its bits goes on in a map.
class Waiters {
 public:
  enum class Wait : uint8_t { kRead, kBlock };

  WaiterId add() { return words_.add(0); }
  [[nodiscard]] bool is_waiting(WaiterId id) const { return (words_.at(id) & ~kQueued) != 0; }
  [[nodiscard]] bool is_idle(WaiterId id) const { return words_[id] == 0; }

  // False if it was queued already.
  bool mark_queued(WaiterId id) {
    return std::exchange(words_[id], words_[id] | kQueued) < kQueued;
  }
  // False if it waits: it was woken during its own run, and then waited again.
  bool mark_taken(WaiterId id) { return (words_[id] &= ~kQueued) == 0; }

  void begin_wait(WaiterId id, Wait kind) {
    uint32_t& word = words_.at(id);
    if (count(word, kind) == kFull) [[unlikely]] {
      add_surplus(id, kind);
    } else {
      word += unit(kind);
    }
  }
  // True if the waiter is now to be queued, and has been marked so.
  bool end_wait(WaiterId id, Wait kind) {
    uint32_t& word = words_.at(id);
    if (count(word, kind) == 0) refuse("unblock() without an open block()");
    if (count(word, kind) == kFull && take_surplus(id, kind)) [[unlikely]] {
      return false;
    }
    word -= unit(kind);
    if (word != 0) return false;
    word = kQueued;
    return true;
  }

  void prefetch(WaiterId id) const { __builtin_prefetch(&words_[id]); }
  [[nodiscard]] size_t memory_bytes() const { return words_.memory_bytes(); }

 private:
  // Not bit fields: reading the word just after writing one byte of it stalls the processor.
  static constexpr uint32_t kFull = (1U << 15) - 1;
  static constexpr uint32_t kQueued = 1U << 31;

  static uint32_t unit(Wait kind) { return kind == Wait::kRead ? 1 : kFull + 1; }
  static uint32_t count(uint32_t word, Wait kind) { return word / unit(kind) & kFull; }

  [[gnu::noinline]] void add_surplus(WaiterId id, Wait kind) { ++surplus_[{id, kind}]; }
  [[gnu::noinline]] bool take_surplus(WaiterId id, Wait kind) {
    const auto found = surplus_.find({id, kind});
    if (found == surplus_.end()) return false;
    if (--found->second == 0) surplus_.erase(found);
    return true;
  }

  Store<WaiterId, uint32_t> words_;
  std::map<std::pair<WaiterId, Wait>, uint64_t> surplus_;
};

}  // namespace floe::scheduling

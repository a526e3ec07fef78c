#pragma once

#include <cstddef>
#include <cstdint>

#include "scheduler/ids.h"
#include "scheduler/internal/store.h"

namespace floe::scheduling {

// Many first-in, first-out queues of waiters in one pool. A queue is a ring, named by its last
// link, so an empty one costs four bytes. Links are reused.
class WaitQueues {
 public:
  enum class Queue : uint32_t { kEmpty = UINT32_MAX };

  void push(Queue& queue, WaiterId waiter, Site site) {
    Queue added = free_;
    if (added == Queue::kEmpty) {
      added = links_.add({waiter, site, Queue::kEmpty});
    } else {
      free_ = links_[added].next;
    }
    Link& link = links_[added];
    link = {.waiter = waiter, .site = site, .next = added};
    if (queue != Queue::kEmpty) {
      Link& last = links_[queue];
      link.next = last.next;
      last.next = added;
    }
    queue = added;
  }

  // Calls visit(waiter, site) for each, oldest first. It must not change any queue.
  template <typename Visit>
  void for_each(Queue queue, Visit visit) const {
    if (queue == Queue::kEmpty) return;
    Queue at = queue;
    do {
      at = links_[at].next;
      visit(links_[at].waiter, links_[at].site);
    } while (at != queue);
  }

  // O(1): cuts the ring open, and puts it in front of the free links.
  void clear(Queue& queue) {
    if (queue == Queue::kEmpty) return;
    Link& last = links_[queue];
    const Queue first = last.next;
    last.next = free_;
    free_ = first;
    queue = Queue::kEmpty;
  }

  [[nodiscard]] size_t memory_bytes() const { return links_.memory_bytes(); }

 private:
  struct Link {
    WaiterId waiter;
    Site site;
    Queue next;
  };

  Store<Queue, Link> links_;
  Queue free_ = Queue::kEmpty;
};

}  // namespace floe::scheduling

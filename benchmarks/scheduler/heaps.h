#pragma once

#include <boost/heap/d_ary_heap.hpp>
#include <boost/heap/pairing_heap.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "scheduler/internal/freeze_heap.h"

// The contenders for FreezeHeap, behind one interface. Lists are below the constructor's argument.
namespace floe::scheduling {

template <typename Heap>
class BoostHeap {
 public:
  explicit BoostHeap(uint32_t lists) : handles_(lists) {}

  void insert(uint32_t list, const FreezeKey& key) {
    handles_[list] = heap_.push({key, ListId{list}});
  }
  void move(uint32_t list, const FreezeKey& key) {
    heap_.update(handles_[list], {key, ListId{list}});
  }
  void remove(uint32_t list) { heap_.erase(handles_[list]); }
  [[nodiscard]] ListId top() const { return heap_.top().list; }

 private:
  Heap heap_;
  std::vector<typename Heap::handle_type> handles_;
};

using LowestFirst = boost::heap::compare<std::greater<>>;
template <unsigned kArity>
using DAryHeap = BoostHeap<boost::heap::d_ary_heap<FreezeEntry, boost::heap::arity<kArity>,
                                                   boost::heap::mutable_<true>, LowestFirst>>;
using PairingHeap = BoostHeap<boost::heap::pairing_heap<FreezeEntry, LowestFirst>>;

// The yardstick: a binary heap of entries, and each list's position in it. It allocates no nodes.
class TwoArrayHeap {
 public:
  explicit TwoArrayHeap(uint32_t lists) : positions_(lists) {}

  void insert(uint32_t list, const FreezeKey& key) {
    entries_.emplace_back();
    settle(entries_.size() - 1, {key, ListId{list}});
  }
  void move(uint32_t list, const FreezeKey& key) { settle(positions_[list], {key, ListId{list}}); }
  void remove(uint32_t list) {
    const FreezeEntry last = entries_.back();
    entries_.pop_back();
    if (last.list != ListId{list}) settle(positions_[list], last);
  }
  [[nodiscard]] ListId top() const { return entries_.front().list; }

 private:
  // Moves the hole up or down until `entry` fits in it.
  void settle(size_t hole, const FreezeEntry& entry) {
    for (; hole > 0 && entry < entries_[(hole - 1) / 2]; hole = (hole - 1) / 2) {
      put(hole, entries_[(hole - 1) / 2]);
    }
    for (size_t child = 2 * hole + 1; child < entries_.size(); hole = child, child = 2 * hole + 1) {
      if (child + 1 < entries_.size() && entries_[child + 1] < entries_[child]) ++child;
      if (entry < entries_[child]) break;
      put(hole, entries_[child]);
    }
    put(hole, entry);
  }
  void put(size_t position, const FreezeEntry& entry) {
    entries_[position] = entry;
    positions_[static_cast<size_t>(entry.list)] = static_cast<uint32_t>(position);
  }

  std::vector<FreezeEntry> entries_;
  std::vector<uint32_t> positions_;
};

}  // namespace floe::scheduling

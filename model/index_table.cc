#include "model/index_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/operations/equality.h"
#include "scheduler/ids.h"

namespace floe {

uint64_t IndexTable::hash(std::span<const Value> key) {
  uint64_t hash = 0;
  for (const Value part : key) {
    hash = derive_identity(hash, stable_hash(part));
  }
  return hash;
}

IndexTable::Entry& IndexTable::entry(std::span<const Value> key, uint64_t hash, Arena& arena) {
  if (4 * size_ >= 3 * buckets_.size()) {
    grow();
  }
  const size_t mask = buckets_.size() - 1;
  for (size_t at = hash >> shift_;; at = (at + 1) & mask) {
    Bucket& bucket = buckets_[at];
    if (bucket.entry == nullptr) {
      bucket = {hash, arena.make(Entry{}, key.size_bytes())};
      std::ranges::copy(key, trailing<Value>(bucket.entry));
      ++size_;
      return *bucket.entry;
    }
    if (bucket.hash == hash &&
        std::equal(key.begin(), key.end(), trailing<Value>(bucket.entry), same_key)) {
      return *bucket.entry;
    }
  }
}

void IndexTable::grow() {
  const size_t capacity = std::max<size_t>(16, 2 * buckets_.size());
  const std::vector<Bucket> old = std::exchange(buckets_, std::vector<Bucket>(capacity));
  shift_ = std::countl_zero(uint64_t{capacity - 1});
  for (const Bucket& bucket : old) {
    if (bucket.entry != nullptr) {
      size_t at = bucket.hash >> shift_;
      while (buckets_[at].entry != nullptr) {
        at = (at + 1) & (capacity - 1);
      }
      buckets_[at] = bucket;
    }
  }
}

}  // namespace floe

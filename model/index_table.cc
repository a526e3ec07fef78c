#include "model/index_table.h"

#include <algorithm>
#include <bit>

#include "model/operations/equality.h"
#include "scheduler/ids.h"

namespace floe {

uint64_t IndexTable::hash(std::span<const Value> key) {
  uint64_t hash = 0;
  for (const Value part : key) {
    // All unknowns have one stable hash, yet each is a key of its own.
    hash = derive_identity(hash, part.is(Value::Tag::kUnknown) ? part.bits() : stable_hash(part));
  }
  return hash;
}

IndexTable::Entry& IndexTable::entry(std::span<const Value> key, uint64_t hash, Arena& arena) {
  if (size_t{4} * size_ >= 3 * buckets_.size()) {
    grow(arena);
  }
  const auto short_hash = static_cast<uint32_t>(hash >> 32);
  size_t at = short_hash >> shift_;
  for (; buckets_[at].entry != 0; at = (at + 1) & (buckets_.size() - 1)) {
    if (buckets_[at].hash == short_hash) {
      Entry& known = entry_at(buckets_[at].entry, key.size());
      if (std::equal(key.begin(), key.end(), trailing<Value>(&known), same_key)) {
        return known;
      }
    }
  }
  buckets_[at] = {short_hash, ++size_};
  if (size_ >> blocks_.size() != 0) {
    blocks_.push_back(
        static_cast<Value*>(arena.allocate(size_ * (sizeof(Entry) + key.size_bytes()))));
  }
  Entry& added = entry_at(size_, key.size());
  std::ranges::copy(key, trailing<Value>(&added));
  return added;
}

IndexTable::Entry& IndexTable::entry_at(uint32_t number, size_t key_size) {
  const size_t position = number - std::bit_floor(number);
  return reinterpret_cast<Entry&>(blocks_[std::bit_width(number) - 1][position * (1 + key_size)]);
}

void IndexTable::grow(Arena& arena) {
  const size_t capacity = std::max<size_t>(16, 2 * buckets_.size());
  const std::span<Bucket> old = buckets_;
  buckets_ = {static_cast<Bucket*>(arena.allocate(capacity * sizeof(Bucket))), capacity};
  shift_ = std::countl_zero(static_cast<uint32_t>(capacity - 1));
  for (const Bucket& bucket : old) {
    if (bucket.entry != 0) {
      size_t at = bucket.hash >> shift_;
      while (buckets_[at].entry != 0) {
        at = (at + 1) & (capacity - 1);
      }
      buckets_[at] = bucket;
    }
  }
  arena.recycle(old.data(), old.size_bytes());
}

}  // namespace floe

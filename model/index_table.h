#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/arena.h"
#include "model/value.h"

namespace floe {

// The instances of one index, by key.
class IndexTable {
 public:
  // Behind it lies its key.
  struct Entry {
    Value instance;  // A slot: a lookup may come before the constructor, and wait for it.
  };

  static uint64_t hash(std::span<const Value> key);

  // Adds the entry if it is new. Entries never move.
  Entry& entry(std::span<const Value> key, uint64_t hash, Arena& arena);

  [[nodiscard]] size_t memory_bytes() const { return buckets_.capacity() * sizeof(Bucket); }

 private:
  struct Bucket {
    uint64_t hash = 0;
    Entry* entry = nullptr;
  };

  void grow();

  // Probed linearly from the top bits of the hash. A large index misses the cache once a key, where
  // absl::flat_hash_set misses twice, and growing it reads and writes in sequence.
  std::vector<Bucket> buckets_;
  size_t size_ = 0;
  int shift_ = 0;
};

}  // namespace floe

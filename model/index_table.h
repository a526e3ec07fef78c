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

  // Adds the entry if it is new. Entries never move. Keys all have one size, and `arena` is always
  // the same one.
  Entry& entry(std::span<const Value> key, uint64_t hash, Arena& arena);

 private:
  struct Bucket {
    uint32_t hash;
    uint32_t entry;  // From 1, in the order of insertion. 0 if the bucket is empty.
  };

  Entry& entry_at(uint32_t number, size_t key_size);
  void grow(Arena& arena);

  // Probed linearly from the top bits of the hash. A large index misses the cache once a key, where
  // absl::flat_hash_set misses twice, and growing it reads and writes in sequence. It lies in the
  // arena for the sake of huge pages.
  std::span<Bucket> buckets_;
  int shift_ = 0;
  std::vector<Value*> blocks_;  // Block b holds the entries from number 2^b up to the next block.
  uint32_t size_ = 0;
};

}  // namespace floe

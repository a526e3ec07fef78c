#include "model/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <string>

#include "model/limits.h"

namespace floe {
namespace {

constexpr size_t kFirstChunk = size_t{256} << 10;
constexpr size_t kLargestChunk = size_t{16} << 20;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

Arena::~Arena() {
  for (const std::span<std::byte> chunk : chunks_) {
    unpoison(chunk.data(), chunk.size());
    munmap(chunk.data(), chunk.size());
  }
}

void Arena::require_room(uint64_t count, uint64_t item_bytes) const {
  const uint64_t limit = limit_mib_ << 20;
  if (bytes() > limit || count > (limit - bytes()) / item_bytes) {
    throw LimitExceeded("the model needs more than " + std::to_string(limit_mib_) + " MiB",
                        "--max-memory");
  }
}

// Chunks are mapped directly: the pages come zeroed, and go back to the system when the attempt
// ends, so a long-lived process does not drift.
void Arena::grow(size_t bytes) {
  require_room(bytes);
  size_t size = std::max(bytes, std::clamp(4 * bytes_, kFirstChunk, kLargestChunk));
  if (size > kFirstChunk) {
    size = (size + kHugePage - 1) & ~(kHugePage - 1);
  }
  chunks_.reserve(chunks_.size() + 1);
  void* chunk = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk == MAP_FAILED) {
    throw std::bad_alloc();
  }
  if (size >= kHugePage) {
    madvise(chunk, size, MADV_HUGEPAGE);  // Page faults are the largest single cost otherwise.
  }
  poison(chunk, size);
  next_ = static_cast<std::byte*>(chunk);
  end_ = next_ + size;
  bytes_ += size;
  chunks_.emplace_back(next_, size);
}

}  // namespace floe

#include "model/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "model/limits.h"

namespace floe {
namespace {

constexpr size_t kFirstChunk = size_t{256} << 10;
constexpr size_t kLargestChunk = size_t{16} << 20;
constexpr size_t kHugePage = size_t{2} << 20;
// A piece of this size starts no new run, which bounds what is left unused of the old one.
constexpr size_t kLargePiece = 512;
constexpr size_t kLongestRun = size_t{64} << 10;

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

void Arena::recycle(void* piece, size_t bytes) {
  if (bytes >= kLargePiece) {
    recycled_.emplace_back(static_cast<std::byte*>(piece), bytes & ~(kAlignment - 1));
    bytes_ -= recycled_.back().size();
    poison(piece, bytes);
  }
}

void* Arena::allocate_elsewhere(size_t bytes, size_t taken) {
  if (taken >= kLargePiece) {
    std::byte* const piece = take(taken);
    unpoison(piece, bytes);
    return piece;
  }
  const size_t run =
      recycled_.empty() ? kLongestRun : std::min(recycled_.back().size(), kLongestRun);
  next_ = take(run);
  end_ = next_ + run;
  return allocate(bytes);
}

// Recycled memory goes first, since a new page costs a fault and the system's own zeroing.
std::byte* Arena::take(size_t bytes) {
  const bool is_recycled = !recycled_.empty() && recycled_.back().size() >= bytes;
  if (!is_recycled && untouched_.size() < bytes) {
    grow(bytes);
  }
  std::span<std::byte>& source = is_recycled ? recycled_.back() : untouched_;
  std::byte* const piece = source.data();
  source = source.subspan(bytes);
  bytes_ += bytes;
  if (is_recycled) {
    unpoison(piece, bytes);
    std::memset(piece, 0, bytes);
    poison(piece, bytes);
    if (source.size() < kLargePiece) {
      recycled_.pop_back();
    }
  }
  return piece;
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
  untouched_ = chunks_.emplace_back(static_cast<std::byte*>(chunk), size);
}

}  // namespace floe

#include "compiler/driver/stack.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "compiler/system/exit_status.h"
#include "model/limits.h"

namespace floe {

uint32_t reserve_stack(uint32_t nesting) {
  const rlim_t needed = stack_bytes(nesting);
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur < needed) {
    limit.rlim_cur = std::min(needed, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
  if (limit.rlim_cur >= needed) {
    return nesting;
  }
  if (nesting > Limits().nesting) {
    throw CommandError(
        fmt::format("a nesting limit of {} needs {} KiB of stack", nesting, needed >> 10),
        "raise `ulimit -s`, or lower --max-nesting");
  }
  return std::min<rlim_t>(nesting, limit.rlim_cur / 2 / kStackBytesPerLevel);
}

size_t main_stack_bytes() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  return std::min<size_t>(limit.rlim_cur, stack_bytes(kMostNesting));
}

}  // namespace floe

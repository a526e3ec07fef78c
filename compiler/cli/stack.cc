#include "compiler/cli/stack.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include "compiler/cli/exit_status.h"

namespace floe {
namespace {

constexpr rlim_t kBaseBytes = rlim_t{1} << 20;
constexpr rlim_t kBytesPerLevel = rlim_t{6} << 10;

}  // namespace

void reserve_stack(uint32_t nesting) {
  const rlim_t needed = kBaseBytes + nesting * kBytesPerLevel;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur >= needed) {
    return;
  }
  limit.rlim_cur = needed;
  if (setrlimit(RLIMIT_STACK, &limit) != 0) {
    throw CommandError(
        fmt::format("a nesting limit of {} needs {} KiB of stack", nesting, needed >> 10),
        "raise `ulimit -s`, or lower --max-nesting");
  }
}

}  // namespace floe

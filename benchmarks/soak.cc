// Compiles the given projects round after round in one process, and prints a line of JSON a round.
// Usage: soak SECONDS PROJECT...

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <span>

#include "absl/strings/numbers.h"
#include "benchmarks/cpu_clock.h"
#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

int64_t resident_bytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

void run_round(std::span<char*> projects) {
  const double start = cpu_seconds();
  uint64_t failed = 0;
  uint64_t restarts = 0;
  for (const char* project : projects) {
    const auto std_host = make_std_host({});
    CompilationOptions options;
    options.project.path = project;
    options.hosts = {std_host.get()};
    Compilation compilation;
    compilation.run(options);
    failed += compilation.model() == nullptr ? 1 : 0;
    restarts += compilation.stats().scheduler.restarts;
  }
  fmt::print(R"({{"cpu_seconds": {}, "resident_bytes": {}, "failed": {}, "restarts": {}}}{})",
             cpu_seconds() - start, resident_bytes(), failed, restarts, '\n');
}

}  // namespace
}  // namespace floe

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::span<char*> arguments(argv, argc);
  int seconds = 0;
  if (arguments.size() < 3 || !absl::SimpleAtoi(arguments[1], &seconds)) {
    std::fputs("usage: soak SECONDS PROJECT...\n", stderr);
    return 2;
  }
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  while (std::chrono::steady_clock::now() < end) floe::run_round(arguments.subspan(2));
}

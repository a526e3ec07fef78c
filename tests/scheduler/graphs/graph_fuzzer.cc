// libFuzzer steers the generator's decisions, and every check runs on the result.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace floe::graphs;
  Choices choices(0, {data, size});
  const Program program = random_program(choices, kMaxBruteForceLists);
  if (check(program).fault) {
    std::fputs(describe_fault(program).c_str(), stderr);
    std::abort();
  }
  return 0;
}

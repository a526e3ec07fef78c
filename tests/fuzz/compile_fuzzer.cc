#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "tests/fuzz/checks.h"
#include "tests/fuzz/mutate.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

// Changes of bytes are still needed, for the insides of strings and numbers.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned int seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  const std::string mutant = floe::fuzz::mutate({reinterpret_cast<const char*>(data), size}, seed);
  return std::copy_n(mutant.begin(), std::min(mutant.size(), capacity), data) - data;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  floe::fuzz::check_compile({reinterpret_cast<const char*>(data), size});
  return 0;
}

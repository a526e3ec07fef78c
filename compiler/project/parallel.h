#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>

namespace floe {

// How many threads are worth running at once. It is one under a limit on address space, of which
// each thread would take some 70 MiB.
size_t available_threads();

// Calls `work` with each number below `count`, side by side. The caller's thread takes 0, and any
// number for which no thread could start. No thread outlives the call, so the process may fork
// afterwards. If some calls throw, one of their exceptions is thrown on.
void run_in_parallel(size_t count, size_t stack_bytes, absl::FunctionRef<void(size_t)> work);

}  // namespace floe

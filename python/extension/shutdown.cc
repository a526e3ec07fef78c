#include "python/extension/shutdown.h"

#include <cstdlib>

namespace floe::python {

py::list with_finalizers(const py::list& objects) {
  py::list found;
  for (const py::handle object : objects) {
    if (Py_TYPE(object.ptr())->tp_finalize != nullptr) {
      found.append(object);
    }
  }
  return found;
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): Python's own exit ends in the same call.
void exit_process(int status) { std::exit(status); }

}  // namespace floe::python

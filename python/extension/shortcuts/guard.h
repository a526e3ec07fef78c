#pragma once

#include <cstdint>
#include <vector>

#include "python/extension/objects.h"

namespace floe::python {

// Tells whether the classes and modules that some shortcuts stand in for are still as they were.
// Until one changes, that costs nothing.
class Guard {
 public:
  enum class Area : uint8_t { kProxies, kTemplates, kCalls, kExporter };

  // They live as long as the process.
  static Guard& of(Area area);

  // After each change to one of `owners`, `review()` says whether the shortcuts still hold.
  void watch(const py::list& owners, py::object review);

  [[nodiscard]] bool holds() { return is_stale_ ? review() : holds_; }

 private:
  static int hear(PyDict_WatchEvent event, PyObject* dict, PyObject* key, PyObject* value);
  bool review();

  bool is_stale_ = false;
  bool holds_ = false;
  py::handle review_;
  std::vector<PyTypeObject*> classes_;
};

}  // namespace floe::python

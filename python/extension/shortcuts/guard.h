#pragma once

#include <cstdint>
#include <vector>

#include "python/extension/objects.h"

namespace floe::python {

// Tells whether the classes and modules that some shortcuts stand in for are still as they were.
// Until one changes, that costs nothing.
class Guard {
 public:
  enum class Area : uint8_t { kProxies, kTemplates, kCalls };

  // They live as long as the process.
  static Guard& of(Area area);

  // `originals` has, for each class or module, the dict that it should have. Where one differs,
  // `is_harmless(name, now, before)` says whether the shortcuts hold all the same.
  void protect(py::dict originals, py::object is_harmless);

  [[nodiscard]] bool is_intact() { return is_stale_ ? review() : suspects_.empty(); }
  // Whether it protects anything, and that is not intact.
  [[nodiscard]] bool is_suspended() { return !originals_.empty() && !is_intact(); }

 private:
  // A name that may not be as it was. Without one, the whole dict has changed.
  struct Suspect {
    py::handle owner;
    py::object name;
  };

  static int on_dict_event(PyDict_WatchEvent event, PyObject* dict, PyObject* key, PyObject* value);
  void suspect(py::handle owner, py::handle name);
  [[nodiscard]] bool is_cleared(const Suspect& suspect) const;
  bool review();

  bool is_stale_ = false;
  std::vector<Suspect> suspects_ = {{}};  // Nothing holds before protect().
  py::dict originals_;
  py::object is_harmless_;
};

}  // namespace floe::python

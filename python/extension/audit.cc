#include "python/extension/audit.h"

#include <absl/container/flat_hash_set.h>

#include <string>

namespace floe::python {
namespace {

// An audit hook cannot be removed, so this lives as long as the process.
struct Audit {
  py::object listener;
  absl::flat_hash_set<std::string> events;
};

int hear(const char* event, PyObject* arguments, void* data) {
  const Audit& audit = *static_cast<const Audit*>(data);
  if (!audit.events.contains(event)) {
    return 0;
  }
  const py::object listener = audit.listener;
  const auto result = py::reinterpret_steal<py::object>(
      PyObject_CallFunction(listener.ptr(), "sO", event, arguments));
  return result ? 0 : -1;
}

}  // namespace

void listen_to_audit(py::object listener, const py::iterable& events) {
  static Audit& audit = *new Audit();
  [[maybe_unused]] static const int kAdded = PySys_AddAuditHook(hear, &audit);
  audit.events.clear();
  audit.listener = std::move(listener);
  if (!audit.listener.is_none()) {
    for (const py::handle event : events) {
      audit.events.insert(event.cast<std::string>());
    }
  }
}

}  // namespace floe::python

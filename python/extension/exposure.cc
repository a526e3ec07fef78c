#include "python/extension/exposure.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace floe::python {
namespace {

constexpr auto kProcessEvents =
    std::to_array<std::string_view>({"os.exec", "os.fork", "os.forkpty", "os.posix_spawn",
                                     "os.spawn", "os.system", "subprocess.Popen"});

// An audit hook cannot be removed.
PyObject* current_callback = nullptr;

bool opens_terminal(PyObject* arguments) {
  PyObject* const path = PyTuple_GET_ITEM(arguments, 0);
  return PyUnicode_Check(path) && PyUnicode_CompareWithASCIIString(path, "/dev/tty") == 0;
}

// In Python, a hook would slow down each call of id().
int hear(const char* name, PyObject* arguments, void* /*data*/) {
  if (current_callback == nullptr) {
    return 0;
  }
  const std::string_view event = name;
  const bool is_prompt = event == "builtins.input" || event == "builtins.breakpoint" ||
                         (event == "open" && opens_terminal(arguments));
  if (!is_prompt && std::ranges::count(kProcessEvents, event) == 0) {
    return 0;
  }
  const py::object callback = borrowed(current_callback);
  const auto result = py::reinterpret_steal<py::object>(
      PyObject_CallOneArg(callback.ptr(), is_prompt ? Py_True : Py_False));
  return result ? 0 : -1;
}

}  // namespace

void watch_for_exposure(py::object callback) {
  [[maybe_unused]] static const int kAdded = PySys_AddAuditHook(hear, nullptr);
  Py_XSETREF(current_callback, callback.is_none() ? nullptr : callback.release().ptr());
}

}  // namespace floe::python

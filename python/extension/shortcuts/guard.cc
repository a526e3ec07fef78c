#include "python/extension/shortcuts/guard.h"

#include <absl/container/flat_hash_map.h>

#include <array>

namespace floe::python {
namespace {

// By watched dict. None of those is ever freed.
absl::flat_hash_map<const PyObject*, Guard*>& guards_by_dict() {
  static auto& guards = *new absl::flat_hash_map<const PyObject*, Guard*>();
  return guards;
}

// CPython stops caching lookups in a class once that has changed a thousand times, which a module
// that patches it around each template soon does.
void keep_lookups_cached(PyTypeObject* type) {
  constexpr uint16_t kMostVersions = 1000;
  if (type->tp_versions_used <= kMostVersions) {
    type->tp_versions_used = 0;
  }
}

}  // namespace

Guard& Guard::of(Area area) {
  static auto& guards = *new std::array<Guard, 4>();
  return guards[static_cast<size_t>(area)];
}

void Guard::watch(const py::list& owners, py::object review) {
  static const int kWatcher = PyDict_AddWatcher(hear);
  classes_.clear();
  for (const py::handle owner : owners) {
    owner.inc_ref();
    if (PyType_Check(owner.ptr())) {
      classes_.push_back(reinterpret_cast<PyTypeObject*>(owner.ptr()));
    }
    PyObject* const dict =
        PyType_Check(owner.ptr()) ? classes_.back()->tp_dict : PyModule_GetDict(owner.ptr());
    if (PyDict_Watch(kWatcher, dict) != 0) {
      throw py::error_already_set();
    }
    guards_by_dict()[dict] = this;
  }
  std::exchange(review_, review.release()).dec_ref();
  is_stale_ = true;
}

int Guard::hear(PyDict_WatchEvent /*event*/, PyObject* dict, PyObject* /*key*/,
                PyObject* /*value*/) {
  if (const auto found = guards_by_dict().find(dict); found != guards_by_dict().end()) {
    found->second->is_stale_ = true;
  }
  return 0;
}

bool Guard::review() {
  is_stale_ = false;
  holds_ = false;
  holds_ = review_().cast<bool>();
  std::ranges::for_each(classes_, keep_lookups_cached);
  std::ranges::for_each(of(Area::kTemplates).classes_, keep_lookups_cached);
  return holds_;
}

}  // namespace floe::python

#include "python/extension/shortcuts/guard.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <utility>

namespace floe::python {
namespace {

struct Guarded {
  Guard* guard;
  py::handle owner;
};

absl::flat_hash_map<const PyObject*, Guarded>& guarded_dicts() {
  static auto& guarded = *new absl::flat_hash_map<const PyObject*, Guarded>();
  return guarded;
}

PyTypeObject* as_class(py::handle owner) {
  return PyType_Check(owner.ptr()) ? reinterpret_cast<PyTypeObject*>(owner.ptr()) : nullptr;
}

PyObject* dict_of(py::handle owner) {
  return as_class(owner) != nullptr ? as_class(owner)->tp_dict : PyModule_GetDict(owner.ptr());
}

// CPython stops caching lookups in a class once that has changed a thousand times, which a module
// that patches it around each template soon does.
void keep_lookups_cached(const py::dict& owners) {
  constexpr uint16_t kMostVersions = 1000;
  for (const auto& [owner, original] : owners) {
    if (PyTypeObject* type = as_class(owner);
        type != nullptr && type->tp_versions_used <= kMostVersions) {
      type->tp_versions_used = 0;
    }
  }
}

}  // namespace

Guard& Guard::of(Area area) {
  static auto& guards = *new std::array<Guard, 3>();
  return guards[static_cast<size_t>(area)];
}

void Guard::protect(py::dict originals, py::object is_harmless) {
  static const int kWatcher = PyDict_AddWatcher(on_dict_event);
  absl::erase_if(guarded_dicts(), [this](const auto& entry) { return entry.second.guard == this; });
  suspects_.clear();
  originals_ = std::move(originals);
  is_harmless_ = std::move(is_harmless);
  for (const auto& [owner, original] : originals_) {
    if (PyDict_Watch(kWatcher, dict_of(owner)) != 0) {
      throw py::error_already_set();
    }
    guarded_dicts()[dict_of(owner)] = {this, owner};
    for (const py::handle name : py::handle(dict_of(owner))) {
      if (!original.contains(name)) {
        suspect(owner, name);
      }
    }
  }
}

// It comes before the change, and must run no Python code.
int Guard::on_dict_event(PyDict_WatchEvent /*event*/, PyObject* dict, PyObject* key,
                         PyObject* /*value*/) {
  if (const auto found = guarded_dicts().find(dict); found != guarded_dicts().end()) {
    found->second.guard->suspect(found->second.owner,
                                 key != nullptr && PyUnicode_CheckExact(key) ? key : nullptr);
  }
  return 0;
}

void Guard::suspect(py::handle owner, py::handle name) {
  is_stale_ = true;
  const auto is_same = [&](const Suspect& known) {
    return known.owner.is(owner) && known.name.is(name);
  };
  if (std::ranges::none_of(suspects_, is_same)) {
    suspects_.push_back({owner, borrowed(name.ptr())});
  }
}

bool Guard::is_cleared(const Suspect& suspect) const {
  if (!suspect.name) {
    return false;
  }
  const auto find = [&](PyObject* dict) {
    PyObject* const value = PyDict_GetItem(dict, suspect.name.ptr());
    return borrowed(value == nullptr ? Py_None : value);
  };
  const py::object now = find(dict_of(suspect.owner));
  const py::object before = find(originals_[suspect.owner].ptr());
  return now.is(before) || is_harmless_(suspect.name, now, before).cast<bool>();
}

bool Guard::review() {
  is_stale_ = false;
  // Another thread may ask, or patch, while Python code runs here.
  const std::vector<Suspect> suspects = suspects_;
  std::vector<Suspect> remaining;
  std::ranges::remove_copy_if(suspects, std::back_inserter(remaining),
                              [this](const Suspect& suspect) { return is_cleared(suspect); });
  if (is_stale_) {
    return false;
  }
  suspects_ = std::move(remaining);
  keep_lookups_cached(originals_);
  keep_lookups_cached(of(Area::kTemplates).originals_);
  return suspects_.empty();
}

}  // namespace floe::python

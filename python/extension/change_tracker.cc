#include "python/extension/change_tracker.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <span>

#include "python/extension/value_bridge.h"

namespace floe::python {
namespace {

using Tag = Value::Tag;

bool is_container(Value value) { return value.is(Tag::kList) || value.is(Tag::kDict); }

}  // namespace

void ChangeTracker::note(Value value) {
  if (is_enabled_ && noted_.insert(value.bits()).second && is_affordable(value)) {
    given_.push_back(value);
  }
}

void ChangeTracker::expect_change(Value value) {
  if (is_enabled_) {
    noted_.insert(value.bits());
    given_.push_back(value);
  }
}

void ChangeTracker::apply_changes(ValueArena& values) {
  if (!is_enabled_ || noted_.empty()) {
    return;
  }
  is_enabled_ = false;
  const absl::Cleanup finish = [this] {
    given_.clear();
    noted_.clear();
    is_enabled_ = true;
  };
  noted_.clear();
  for (const Value value : given_) {
    update(value, values);
  }
}

void ChangeTracker::clear() noexcept {
  given_.clear();
  noted_.clear();
  spent_ = 0;
  has_seen_change_ = false;
}

bool ChangeTracker::is_affordable(Value value) {
  if (has_seen_change_ || value.weight() <= kHeaviestAlwaysCompared) {
    return true;
  }
  const bool fits = value.weight() <= kBudget - spent_;
  spent_ += fits ? value.weight() : 0;
  return fits;
}

// Inner containers come first, so that converting an outer one finds them unchanged.
void ChangeTracker::update(Value container, ValueArena& values) {
  if (!is_container(container) || !noted_.insert(container.bits()).second) {
    return;
  }
  if (container.is(Tag::kList)) {
    for (const Value item : container.as_list()) {
      update(item, values);
    }
  } else {
    for (const Dict::Entry& entry : container.as_dict().entries()) {
      update(entry.value, values);
    }
  }
  if (const py::object object = bridge_.to_python(container);
      !has_same_items(container, object.ptr())) {
    has_seen_change_ = true;
    replace(container, object, values);
  }
}

// A change stays in Python if the language cannot hold it, as with a key that is no string or a
// list inside itself, or if the holders of the container would have to know of it.
void ChangeTracker::replace(Value container, py::handle object, ValueArena& values) try {
  const Value fresh = bridge_.from_python(object, values);
  if ((container.is_plain() && !fresh.is_plain()) || (container.is_data() && !fresh.is_data())) {
    return;
  }
  ValueArena::replace_contents(container, fresh.is(Tag::kList)
                                              ? values.list(fresh.as_list())
                                              : values.dict(fresh.as_dict().entries()));
  bridge_.pair(container, object);
} catch (const py::type_error&) {
  return;
} catch (const py::error_already_set& error) {
  if (!error.matches(PyExc_RecursionError)) {
    throw;
  }
}

bool ChangeTracker::has_same_items(Value container, PyObject* object) {
  if (container.is(Tag::kList)) {
    const std::span items(PySequence_Fast_ITEMS(object), PyList_GET_SIZE(object));
    return std::ranges::equal(container.as_list(), items,
                              [this](Value value, PyObject* item) { return is_same(value, item); });
  }
  Py_ssize_t position = 0;
  const auto is_next = [&](const Dict::Entry& entry) {
    PyObject* key = nullptr;
    PyObject* item = nullptr;
    return PyDict_Next(object, &position, &key, &item) != 0 && is_same(entry.key, key) &&
           is_same(entry.value, item);
  };
  return std::cmp_equal(container.as_dict().size, PyDict_GET_SIZE(object)) &&
         std::ranges::all_of(container.as_dict().entries(), is_next);
}

bool ChangeTracker::is_same(Value item, PyObject* object) {
  if (item.is(Tag::kString) && item.is_plain()) {
    py::object storage;
    return PyUnicode_CheckExact(object) && view_of(object, storage) == item.as_string();
  }
  if (item.is(Tag::kNull) && object == Py_None) {
    return true;
  }
  const py::object expected = bridge_.to_python(item);
  if (expected.ptr() == object || !Py_IS_TYPE(object, Py_TYPE(expected.ptr()))) {
    return expected.ptr() == object;
  }
  if (is_container(item)) {
    return has_same_items(item, object);
  }
  return (item.is_number() || item.is(Tag::kNull)) && expected.equal(py::handle(object));
}

}  // namespace floe::python

#include "python/extension/value_bridge.h"

#include <absl/container/inlined_vector.h>

#include <bit>
#include <cstring>
#include <stdexcept>

#include "python/extension/foreign_object.h"
#include "python/extension/shortcuts/proxies.h"

namespace floe::python {
namespace {

using Tag = Value::Tag;

static_assert(std::endian::native == std::endian::little, "big integers are copied as bytes");

// A shorter string is converted anew each time, which is quicker than to look it up.
constexpr size_t kShortestKeptString = 128;

py::object big_integer_to_python(const BigInteger& number) {
  const py::bytes bytes(reinterpret_cast<const char*>(number.words().data()),
                        number.words().size_bytes());
  const py::object magnitude = py::type::handle_of(py::int_()).attr("from_bytes")(bytes, "little");
  return number.is_negative ? -magnitude : magnitude;
}

Value integer_from_python(py::handle number, ValueArena& values) {
  int overflow = 0;
  const int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (overflow == 0) {
    return values.integer(small);
  }
  const py::object magnitude = checked(PyNumber_Absolute(number.ptr()));
  std::vector<uint64_t> words((magnitude.attr("bit_length")().cast<size_t>() + 63) / 64);
  const size_t size = words.size() * sizeof(uint64_t);
  const py::bytes bytes = magnitude.attr("to_bytes")(size, "little");
  std::memcpy(words.data(), std::string_view(bytes).data(), size);
  return values.integer(overflow < 0, words);
}

}  // namespace

std::string left_over(std::string_view what) {
  return "a plugin kept this " + std::string(what) +
         " from an earlier compile or attempt; drop it in an `inmanta_reset_state` function";
}

// One conversion from Python. It gives an unset value for what it is not to convert.
//
// inmanta-core copies the lists and dicts that a plugin returns, but not those behind a proxy. What
// it has unwrapped is the model's own, so there each object keeps its identity.
//
// A plugin often returns the same data again, as from a cache. So each object is converted beside
// the value that stood in its place last time, whose strings and numbers serve again.
class ValueBridge::Import {
 public:
  Import(ValueBridge& bridge, ValueArena& values, bool is_unwrapped)
      : bridge_(bridge), values_(values), is_unwrapped_(is_unwrapped) {}

  Value convert(py::handle object, Value last = {}) {
    PyObject* const raw = object.ptr();
    if (PyUnicode_CheckExact(raw)) {
      return string(object, last);
    }
    if (PyBool_Check(raw)) {
      return Value::boolean(raw == Py_True);
    }
    if (PyLong_CheckExact(raw)) {
      return integer_from_python(object, values_);
    }
    if (PyFloat_CheckExact(raw)) {
      const double number = PyFloat_AS_DOUBLE(raw);
      const bool is_same = last.is(Tag::kFloat) && std::bit_cast<uint64_t>(last.as_float()) ==
                                                       std::bit_cast<uint64_t>(number);
      return is_same ? last : values_.real(number);
    }
    if (raw == Py_None || has_type(object, py::type::handle_of(ValueClasses::get().null))) {
      return Value::null();
    }
    if (PyList_CheckExact(raw) || PyDict_CheckExact(raw)) {
      return container(object, last);
    }
    return other(object);
  }

 private:
  Value string(py::handle object, Value last) {
    py::object storage;
    const std::string_view text = view_of(object, storage);
    if (last.is(Tag::kString) && last.is_plain() && last.as_string() == text) {
      return last;
    }
    return text.size() < kShortestKeptString || Py_REFCNT(object.ptr()) == 1
               ? values_.string(text)
               : shared_string(object, text);
  }

  Value shared_string(py::handle object, std::string_view text) {
    if (const auto known = bridge_.values_.find(object.ptr()); known != bridge_.values_.end()) {
      return known->second;
    }
    const Value value = values_.string(text);
    bridge_.pair(value, object);
    return value;
  }

  Value key(py::handle object, Value last) {
    if (!PyUnicode_CheckExact(object.ptr())) {
      return PyUnicode_Check(object.ptr()) ? other(object) : Value();
    }
    py::object storage;
    const std::string_view text = view_of(object, storage);
    if (last.is(Tag::kString) && last.is_plain() && last.as_string() == text) {
      return last;
    }
    return Py_REFCNT(object.ptr()) == 1 ? values_.string(text) : shared_string(object, text);
  }

  Value container(py::handle object, Value last) {
    PyObject* const raw = object.ptr();
    if (Py_REFCNT(raw) == 1) {
      return copy(raw, last);
    }
    if (!is_unwrapped_) {
      const auto earlier = bridge_.returned_.find(raw);
      const Value value = copy(raw, earlier == bridge_.returned_.end() ? last : earlier->second);
      return bridge_.returned_[raw] = value;
    }
    if (const auto seen = seen_.find(raw); seen != seen_.end()) {
      return seen->second;
    }
    const auto known = bridge_.values_.find(raw);
    const Value before = known == bridge_.values_.end() ? Value() : known->second;
    const Value value = copy(raw, before, /*keeps_identity=*/true);
    if (!value.is_same(before)) {
      bridge_.pair(value, object);
    }
    return seen_[raw] = value;
  }

  // With `keeps_identity` it gives `last`, unless the contents have changed.
  Value copy(PyObject* object, Value last, bool keeps_identity = false) {
    const Recursion recursion;
    values_.charge(1);
    return PyList_CheckExact(object) ? list(object, last, keeps_identity)
                                     : dict(object, last, keeps_identity);
  }

  Value list(PyObject* object, Value last, bool keeps_identity) {
    const std::span<const Value> before =
        last.is(Tag::kList) ? last.as_list() : std::span<const Value>();
    absl::InlinedVector<Value, 16> items;
    for (size_t i = 0; std::cmp_less(i, PyList_GET_SIZE(object)); ++i) {
      items.push_back(convert(PyList_GET_ITEM(object, i), i < before.size() ? before[i] : Value()));
      if (!items.back().is_ready()) {
        return {};
      }
    }
    return keeps_identity && last.is(Tag::kList) &&
                   std::ranges::equal(items, before, &Value::is_same)
               ? last
               : values_.list(items);
  }

  Value dict(PyObject* object, Value last, bool keeps_identity) {
    const std::span<const Dict::Entry> before =
        last.is(Tag::kDict) ? last.as_dict().entries() : std::span<const Dict::Entry>();
    absl::InlinedVector<Dict::Entry, 16> entries;
    bool is_same = keeps_identity && last.is(Tag::kDict) &&
                   std::cmp_equal(before.size(), PyDict_GET_SIZE(object));
    PyObject* name = nullptr;
    PyObject* item = nullptr;
    for (Py_ssize_t position = 0; PyDict_Next(object, &position, &name, &item) != 0;) {
      const Dict::Entry old =
          entries.size() < before.size() ? before[entries.size()] : Dict::Entry{};
      const Dict::Entry entry{key(name, old.key), convert(item, old.value)};
      if (!entry.key.is_ready() && is_unwrapped_) {
        throw py::type_error("the keys of a dict must be strings");
      }
      if (!entry.key.is_ready() || !entry.value.is_ready()) {
        return {};
      }
      is_same = is_same && entry.key.is_same(old.key) && entry.value.is_same(old.value);
      entries.push_back(entry);
    }
    return is_same ? last : values_.dict(entries);
  }

  Value other(py::handle object) {
    if (has_type(object, ValueClasses::get().instance)) {
      return is_unwrapped_ || bridge_.find_instance(object) != nullptr
                 ? Value::of(&bridge_.instance(object))
                 : Value();
    }
    if (!is_unwrapped_) {
      const py::object inside = behind_proxy(object);
      return inside ? bridge_.from_python(inside, values_) : Value();
    }
    if (const auto known = bridge_.values_.find(object.ptr()); known != bridge_.values_.end()) {
      return known->second;
    }
    if (PyList_Check(object.ptr()) || PyDict_Check(object.ptr())) {
      const py::object plain = PyList_Check(object.ptr()) ? checked(PySequence_List(object.ptr()))
                                                          : checked(PyDict_Copy(object.ptr()));
      return convert(plain);
    }
    const Value value = bridge_.make_foreign(object, values_);
    bridge_.pair(value, object);
    return value;
  }

  ValueBridge& bridge_;
  ValueArena& values_;
  const bool is_unwrapped_;
  absl::flat_hash_map<const PyObject*, Value> seen_;
};

ValueClasses& ValueClasses::get() {
  static ValueClasses classes;
  return classes;
}

py::object ValueBridge::to_python(Value value) {
  py::object object = convert(value);
  if (value.is(Tag::kList) || value.is(Tag::kDict)) {
    changes_.note(value);
  }
  return object;
}

py::object ValueBridge::convert(Value value) {
  switch (value.tag()) {
    case Tag::kNull:
      return borrowed(ValueClasses::get().null.ptr());
    case Tag::kBool:
      return py::bool_(value.as_bool());
    case Tag::kInteger:
      return py::int_(value.as_integer());
    case Tag::kBigInteger:
      return big_integer_to_python(value.as_big_integer());
    case Tag::kFloat:
      return py::float_(value.as_float());
    case Tag::kInstance:
      return instance_to_python(value.as_instance());
    case Tag::kString:
      if (value.as_string().size() < kShortestKeptString && value.is_plain()) {
        return to_text(value.as_string());
      }
      break;
    default:
      break;
  }
  if (const auto known = objects_.find(value.bits()); known != objects_.end()) {
    return borrowed(known->second.ptr());
  }
  py::object object = make_object(value);
  pair(value, object);
  return object;
}

py::object ValueBridge::to_python(const Value& slot, std::span<const Value> members) {
  const uint64_t key = Value::pending(const_cast<Value*>(&slot)).bits();
  if (const auto known = objects_.find(key); known != objects_.end()) {
    return borrowed(known->second.ptr());
  }
  py::object list = make_list(members);
  retain(list);
  objects_.emplace(key, list);
  return list;
}

py::object ValueBridge::instance_to_python(Instance& instance) {
  if (instance.id < instances_.size() && instances_[instance.id].object != nullptr) {
    return borrowed(instances_[instance.id].object);
  }
  const uint32_t entity = instance.entity->id;
  entities_.resize(std::max<size_t>(entities_.size(), entity + 1));
  if (entities_[entity] == nullptr) {
    entities_[entity] = model_.attr("entity")(entity).ptr();
  }
  if (!capsule_) {
    const py::capsule capsule(&session_);
    retain(capsule);
    capsule_ = capsule;
  }
  const ValueClasses& classes = ValueClasses::get();
  py::object object = allocate(classes.instance);
  classes.entity.fill(object, entities_[entity]);
  classes.dataclass.fill(object, Py_None);
  classes.id.fill(object, py::int_(instance.id));
  classes.session.fill(object, capsule_);
  retain(object);
  instances_.resize(std::max<size_t>(instances_.size(), instance.id + 1));
  instances_[instance.id] = {&instance, object.ptr()};
  return object;
}

py::object ValueBridge::make_object(Value value) {
  switch (value.tag()) {
    case Tag::kString:
      return to_text(value.as_string());
    case Tag::kList:
      return make_list(value.as_list());
    case Tag::kDict: {
      py::dict entries;
      for (const auto& [key, item] : value.as_dict().entries()) {
        // Many dicts have the same keys.
        const auto known = objects_.find(key.bits());
        const py::object name =
            known != objects_.end() ? borrowed(known->second.ptr()) : to_text(key.as_string());
        if (known == objects_.end()) {
          pair(key, name);
        }
        entries[name] = convert(item);
      }
      return entries;
    }
    case Tag::kUnknown:
      return ValueClasses::get().unknown(py::none());
    default:
      throw std::logic_error("a value that is not ready cannot go to Python");
  }
}

py::object ValueBridge::make_list(std::span<const Value> items) {
  py::list list(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    PyList_SET_ITEM(list.ptr(), i, convert(items[i]).release().ptr());
  }
  return list;
}

Value ValueBridge::from_python(py::handle object, ValueArena& values) {
  return Import(*this, values, /*is_unwrapped=*/true).convert(object);
}

std::optional<Value> ValueBridge::from_result(py::handle object, ValueArena& values) {
  const Value value = Import(*this, values, /*is_unwrapped=*/false).convert(object);
  return value.is_ready() ? std::optional(value) : std::nullopt;
}

Value ValueBridge::make_foreign(py::handle object, ValueArena& values) {
  if (py::isinstance(object, ValueClasses::get().unknown)) {
    return values.unknown();
  }
  Opaque& opaque = *opaques_.emplace_back(make_foreign_object(object, session_, model_));
  if (PyLong_Check(object.ptr())) {
    opaque.number = integer_from_python(object, values);
  } else if (PyFloat_Check(object.ptr())) {
    opaque.number = values.real(PyFloat_AS_DOUBLE(object.ptr()));
  }
  py::object storage;
  return PyUnicode_Check(object.ptr()) ? values.string(view_of(object, storage), opaque)
                                       : Value::of(&opaque);
}

Instance* ValueBridge::find_instance(py::handle object) const {
  const auto id = static_cast<size_t>(PyLong_AsSsize_t(ValueClasses::get().id.in(object).ptr()));
  return id < instances_.size() && instances_[id].object == object.ptr() ? instances_[id].instance
                                                                         : nullptr;
}

Instance& ValueBridge::instance(py::handle object) const {
  Instance* const found =
      has_type(object, ValueClasses::get().instance) ? find_instance(object) : nullptr;
  if (found == nullptr) {
    throw py::value_error(left_over("instance"));
  }
  return *found;
}

void ValueBridge::expect_change(py::handle object) {
  if (const auto known = values_.find(object.ptr()); known != values_.end()) {
    changes_.expect_change(known->second);
  }
}

void ValueBridge::retain(py::handle object) {
  if (!kept_) {
    kept_ = model_.attr("kept");
  }
  if (PyList_Append(kept_.ptr(), object.ptr()) != 0) {
    throw py::error_already_set();
  }
}

void ValueBridge::pair(Value value, py::handle object) {
  retain(object);
  objects_.emplace(value.bits(), object);
  values_.insert_or_assign(object.ptr(), value);
}

void ValueBridge::clear() noexcept {
  capsule_ = {};
  instances_.clear();
  entities_.clear();
  objects_.clear();
  values_.clear();
  returned_.clear();
  opaques_.clear();
  changes_.clear();
}

}  // namespace floe::python

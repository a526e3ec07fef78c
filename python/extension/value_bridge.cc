#include "python/extension/value_bridge.h"

#include <absl/cleanup/cleanup.h>

#include <bit>
#include <cstring>
#include <stdexcept>

#include "python/extension/descriptions.h"

namespace floe::python {
namespace {

static_assert(std::endian::native == std::endian::little, "big integers are copied as bytes");

constexpr const char* kLeftOver =
    "a plugin kept this instance from an earlier compile or attempt; "
    "drop it in an `inmanta_reset_state` function";

py::object checked(PyObject* result) {
  if (result == nullptr) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::object>(result);
}

// A reference, or any other object that a plugin returned.
class PythonOpaque final : public Opaque {
 public:
  PythonOpaque(py::handle object, py::handle model)
      : object_(object),
        model_(model),
        is_reference_(py::isinstance(object, model.attr("reference_class"))) {}

  [[nodiscard]] std::string type_name() const override {
    return to_utf8(py::type::handle_of(object_).attr("__name__"));
  }
  [[nodiscard]] std::string str() const override { return to_utf8(py::str(object_)); }
  [[nodiscard]] std::string repr() const override { return to_utf8(py::repr(object_)); }
  [[nodiscard]] bool equals(const Opaque& other) const override {
    const auto* same_kind = dynamic_cast<const PythonOpaque*>(&other);
    return same_kind != nullptr && object_.equal(same_kind->object_);
  }
  [[nodiscard]] bool is_reference() const override { return is_reference_; }
  [[nodiscard]] bool conforms_to(const Type& type) const override {
    return model_.attr("conforms")(object_, describe_type(type)).cast<bool>();
  }

 private:
  py::handle object_;
  py::handle model_;
  bool is_reference_;
};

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

py::str to_text(std::string_view text) {
  return checked(
      PyUnicode_DecodeUTF8(text.data(), static_cast<py::ssize_t>(text.size()), "surrogatepass"));
}

std::string to_utf8(py::handle text) {
  return py::bytes(checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass")));
}

py::object ValueBridge::to_python(Value value) {
  switch (value.tag()) {
    case Value::Tag::kNull:
      return model_.attr("null");
    case Value::Tag::kBool:
      return py::bool_(value.as_bool());
    case Value::Tag::kInteger:
      return py::int_(value.as_integer());
    case Value::Tag::kBigInteger:
      return big_integer_to_python(value.as_big_integer());
    case Value::Tag::kFloat:
      return py::float_(value.as_float());
    case Value::Tag::kString:
      if (!has_string_subclass_ || !objects_.contains(value.bits())) {
        return to_text(value.as_string());
      }
      break;
    default:
      break;
  }
  if (const auto known = objects_.find(value.bits()); known != objects_.end()) {
    return py::reinterpret_borrow<py::object>(known->second);
  }
  py::object object = make_object(value);
  pair(value, object);
  return object;
}

py::object ValueBridge::make_object(Value value) {
  switch (value.tag()) {
    case Value::Tag::kList: {
      py::list items;
      for (const Value item : value.as_list()) {
        items.append(to_python(item));
      }
      return items;
    }
    case Value::Tag::kDict: {
      py::dict entries;
      for (const Dict::Entry& entry : value.as_dict().entries()) {
        entries[to_python(entry.key)] = to_python(entry.value);
      }
      return entries;
    }
    case Value::Tag::kInstance:
      return model_.attr("make_instance")(value.as_instance().entity->id);
    case Value::Tag::kUnknown:
      return model_.attr("unknown_class")(py::none());
    default:
      throw std::logic_error("a value that is not ready cannot go to Python");
  }
}

Value ValueBridge::from_python(py::handle object, ValueArena& values) {
  PyObject* const raw = object.ptr();
  if (PyUnicode_CheckExact(raw)) {
    return values.string(to_utf8(object));
  }
  if (PyBool_Check(raw)) {
    return Value::boolean(raw == Py_True);
  }
  if (PyLong_Check(raw)) {
    return integer_from_python(object, values);
  }
  if (PyFloat_Check(raw)) {
    return values.real(PyFloat_AsDouble(raw));
  }
  if (const auto known = values_.find(raw); known != values_.end()) {
    return known->second;
  }
  if (PyList_Check(raw) || PyDict_Check(raw)) {
    return make_container(object, values);
  }
  if (object.is_none() || py::type::handle_of(object).is(py::type::of(model_.attr("null")))) {
    return Value::null();
  }
  const Value value = make_identified(object, values);
  pair(value, object);
  return value;
}

// The result is not paired with the object, which its plugin may go on to change.
Value ValueBridge::make_container(py::handle object, ValueArena& values) {
  if (Py_EnterRecursiveCall(" in the result of a plugin") != 0) {
    throw py::error_already_set();
  }
  const absl::Cleanup leave = [] { Py_LeaveRecursiveCall(); };
  if (PyList_Check(object.ptr())) {
    std::vector<Value> items;
    for (const py::handle item : object) {
      items.push_back(from_python(item, values));
    }
    return values.list(items);
  }
  std::vector<Dict::Entry> entries;
  for (const auto& [key, item] : py::reinterpret_borrow<py::dict>(object)) {
    if (!py::isinstance<py::str>(key)) {
      throw py::type_error("the keys of a dict must be strings");
    }
    entries.push_back({.key = from_python(key, values), .value = from_python(item, values)});
  }
  return values.dict(entries);
}

Value ValueBridge::make_identified(py::handle object, ValueArena& values) {
  if (PyUnicode_Check(object.ptr())) {
    has_string_subclass_ = true;
    return values.string(to_utf8(object));
  }
  if (py::isinstance(object, model_.attr("unknown_class"))) {
    return values.unknown();
  }
  if (py::isinstance(object, model_.attr("instance_class"))) {
    throw py::value_error(kLeftOver);
  }
  return Value::of(opaques_.emplace_back(std::make_unique<PythonOpaque>(object, model_)).get());
}

Instance& ValueBridge::instance(py::handle object) const {
  const auto known = values_.find(object.ptr());
  if (known == values_.end() || !known->second.is(Value::Tag::kInstance)) {
    throw py::value_error(kLeftOver);
  }
  return known->second.as_instance();
}

void ValueBridge::pair(Value value, py::handle object) {
  py::list(model_.attr("kept")).append(object);
  objects_.emplace(value.bits(), object);
  values_.emplace(object.ptr(), value);
}

void ValueBridge::clear() noexcept {
  objects_.clear();
  values_.clear();
  opaques_.clear();
  has_string_subclass_ = false;
}

}  // namespace floe::python

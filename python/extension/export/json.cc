#include "python/extension/export/json.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "python/extension/export/plain_data.h"
#include "python/extension/export/uuids.h"
#include "python/extension/value_bridge.h"

namespace floe::python {
namespace {

// By byte: whether a string can hold it as it is, wherever it stands.
constexpr auto kIsVerbatim = [] {
  std::array<bool, 256> table{};
  for (size_t byte = ' '; byte <= '~'; ++byte) {
    table[byte] = byte != '"' && byte != '\\' && byte != '<';
  }
  return table;
}();

// A bytes object in the making. A large one grows in place, and is handed over without a copy.
class GrowingBytes {
 public:
  GrowingBytes() = default;
  GrowingBytes(const GrowingBytes&) = delete;
  GrowingBytes& operator=(const GrowingBytes&) = delete;
  ~GrowingBytes() { Py_XDECREF(bytes_); }

  [[nodiscard]] size_t size() const { return size_; }
  void truncate(size_t size) { size_ = size; }
  // Gives the place of `count` more bytes.
  char* extend(size_t count) {
    if (size_ + count > static_cast<size_t>(PyBytes_GET_SIZE(bytes_))) {
      resize(2 * (size_ + count));
    }
    return PyBytes_AS_STRING(bytes_) + std::exchange(size_, size_ + count);
  }
  void operator+=(char character) { *extend(1) = character; }
  void operator+=(std::string_view text) { std::ranges::copy(text, extend(text.size())); }

  py::bytes release() {
    resize(size_);
    return py::reinterpret_steal<py::bytes>(std::exchange(bytes_, nullptr));
  }

 private:
  static constexpr Py_ssize_t kFirstCapacity = 448;  // Python's quick allocator still serves it.

  void resize(size_t capacity) {
    if (_PyBytes_Resize(&bytes_, static_cast<Py_ssize_t>(capacity)) != 0) {
      throw py::error_already_set();
    }
  }

  PyObject* bytes_ = checked(PyBytes_FromStringAndSize(nullptr, kFirstCapacity)).release().ptr();
  size_t size_ = 0;
};

class Encoder {
 public:
  // Without `encode_other`, the text is the canonical one.
  Encoder(const CoreClasses& core, py::handle encode_other)
      : core_(core), encode_other_(encode_other) {}

  py::bytes encode(py::handle value) && {
    if (!write(value)) {
      throw py::type_error("the value has no JSON");
    }
    return text_.release();
  }

 private:
  [[nodiscard]] bool is_canonical() const { return !encode_other_; }

  // pydantic decides how a part of a model is written, so a model is handed over whole.
  bool write(py::handle value) {
    const size_t start = text_.size();
    if (write_known(value)) {
      return true;
    }
    if (is_canonical() || is_in_model_) {
      return false;
    }
    text_.truncate(start);
    text_ += to_utf8(py::str(call(encode_other_, value)));
    return true;
  }

  bool write_known(py::handle value) {
    PyObject* const raw = value.ptr();
    if (PyUnicode_Check(raw)) {
      write_string(value);
    } else if (raw == Py_None) {
      text_ += "null";
    } else if (PyBool_Check(raw)) {
      text_ += raw == Py_True ? "true" : "false";
    } else if (PyLong_CheckExact(raw) ||
               (PyFloat_CheckExact(raw) && std::isfinite(PyFloat_AS_DOUBLE(raw)))) {
      text_ += to_utf8(py::repr(value));
    } else if (PyList_CheckExact(raw) || PyTuple_CheckExact(raw)) {
      return write_array(value);
    } else if (is_plain_dict(value)) {
      return write_object(value);
    } else if (has_type(value, core_.uuid)) {
      text_ += '"';
      text_ += uuid_text(value);
      text_ += '"';
    } else if (has_type(value, ValueClasses::get().unknown) && !is_in_model_) {
      write_string(py::object(py::module_::import("inmanta.const").attr("UNKNOWN_STRING")));
    } else {
      return is_model(value) && write_model(value);
    }
    return true;
  }

  bool write_array(py::handle items) {
    const Recursion recursion;
    text_ += '[';
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(items.ptr()); ++i) {
      if (i > 0) {
        text_ += ", ";
      }
      if (!write(borrowed(PySequence_Fast_GET_ITEM(items.ptr(), i)))) {
        return false;
      }
    }
    text_ += ']';
    return true;
  }

  bool write_object(py::handle dict) {
    const Recursion recursion;
    absl::InlinedVector<std::pair<py::object, py::object>, 24> entries;
    for (const auto& [key, value] : py::reinterpret_borrow<py::dict>(dict)) {
      entries.emplace_back(borrowed(key.ptr()), borrowed(value.ptr()));
    }
    if (is_canonical()) {
      std::ranges::sort(entries, [](const auto& left, const auto& right) {
        return PyUnicode_Compare(left.first.ptr(), right.first.ptr()) < 0;
      });
    }
    text_ += '{';
    std::string_view separator;
    for (const auto& [key, value] : entries) {
      text_ += std::exchange(separator, ", ");
      write_string(key);
      text_ += ": ";
      if (!write(value)) {
        return false;
      }
    }
    text_ += '}';
    return true;
  }

  [[nodiscard]] bool is_model(py::handle value) const {
    const std::array<py::handle, 7> models = {core_.literal_argument,     core_.reference_argument,
                                              core_.resource_argument,    core_.reference_model,
                                              core_.mutator_model,        core_.json_argument,
                                              core_.mutated_json_argument};
    return std::ranges::any_of(models, [&](py::handle type) { return has_type(value, type); });
  }

  bool write_model(py::handle model) {
    const bool was_in_model = std::exchange(is_in_model_, true);
    const bool is_written = write_known(variables_of(model));
    is_in_model_ = was_in_model;
    return is_written;
  }

  void write_string(py::handle string) {
    PyObject* const raw = string.ptr();
    const auto size = static_cast<size_t>(PyUnicode_GET_LENGTH(raw));
    text_ += '"';
    switch (PyUnicode_KIND(raw)) {
      case PyUnicode_1BYTE_KIND:
        write_characters<Py_UCS1>({PyUnicode_1BYTE_DATA(raw), size});
        break;
      case PyUnicode_2BYTE_KIND:
        write_characters<Py_UCS2>({PyUnicode_2BYTE_DATA(raw), size});
        break;
      default:
        write_characters<Py_UCS4>({PyUnicode_4BYTE_DATA(raw), size});
    }
    text_ += '"';
  }

  template <typename Character>
  void write_characters(std::span<const Character> characters) {
    const Character* const end = characters.data() + characters.size();
    for (const Character* next = characters.data();; ++next) {
      const Character* const special = std::find_if_not(next, end, [](Py_UCS4 character) {
        return character < kIsVerbatim.size() && kIsVerbatim[character];
      });
      std::copy(next, special, text_.extend(special - next));
      next = special;
      if (next == end) {
        return;
      }
      if (*next == '<') {
        text_ += !is_canonical() && next + 1 != end && next[1] == '/' ? "<\\" : "<";
      } else {
        write_escape(*next);
      }
    }
  }

  void write_escape(Py_UCS4 character) {
    constexpr std::u32string_view kNamed = U"\n\"\\\t\r\b\f";
    constexpr std::string_view kNames = "n\"\\trbf";
    constexpr std::string_view kDigits = "0123456789abcdef";
    if (character > 0xFFFF) {
      write_escape(Py_UNICODE_HIGH_SURROGATE(character));
      write_escape(Py_UNICODE_LOW_SURROGATE(character));
    } else if (const size_t index = kNamed.find(character); index < kNames.size()) {
      text_ += '\\';
      text_ += kNames[index];
    } else {
      text_ += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) {
        text_ += kDigits[(character >> shift) & 0x0F];
      }
    }
  }

  const CoreClasses& core_;
  py::handle encode_other_;
  bool is_in_model_ = false;
  GrowingBytes text_;
};

}  // namespace

py::bytes export_json(const CoreClasses& core, py::handle value, py::handle encode_other) {
  return Encoder(core, encode_other).encode(value);
}

py::bytes canonical_json(const CoreClasses& core, py::handle value) {
  return Encoder(core, {}).encode(value);
}

}  // namespace floe::python

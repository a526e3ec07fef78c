#pragma once

#include <absl/status/statusor.h>

#include <cassert>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/arena.h"
#include "scheduler/ids.h"

namespace floe {

struct BigInteger;
struct Container;
struct Dict;
struct Instance;
struct List;
struct Members;
class Opaque;

// Behind it lie its bytes.
struct String {
  uint64_t size : 63;
  uint64_t is_foreign : 1;  // Then a pointer to its Opaque lies before it.
};

// A value of the language, or the state of one that is not there yet, in one word: a tag in the
// low byte, and above it a number or a pointer into an arena. The language never changes a
// value. Only a plugin's code can, with a list or a dict: see ValueArena::replace_contents().
class Value {
 public:
  enum class Tag : uint8_t {
    // What a slot holds before it has a value.
    kUnset,    // Zero, so that fresh arena memory needs no initialising.
    kAwaited,  // Unset, and something waits for it.
    kMembers,  // A relation that collects members.
    // What an evaluation gives in place of a value.
    kPending,  // The value will be in this slot.
    kFailed,   // An error was reported.
    // The values.
    kNull,
    kBool,
    kInteger,
    kBigInteger,  // Only outside the range of kInteger.
    kFloat,
    kString,
    kList,
    kDict,
    kInstance,
    kUnknown,  // Not known until deployment. Equal only to itself.
    kOpaque,   // An object of a plugin's own.
  };

  static constexpr int64_t kMaxInteger = (int64_t{1} << 55) - 1;
  static constexpr int64_t kMinInteger = -kMaxInteger - 1;
  static constexpr bool fits_inline(int64_t number) {
    return number >= kMinInteger && number <= kMaxInteger;
  }

  constexpr Value() = default;

  // The values that need memory come from a ValueArena.
  static constexpr Value null() { return {Tag::kNull, 0}; }
  static constexpr Value boolean(bool truth) { return {Tag::kBool, truth ? 1U : 0U}; }
  // `number` must fit inline.
  static constexpr Value integer(int64_t number) {
    return {Tag::kInteger, static_cast<uint64_t>(number)};
  }
  static Value of(Instance* instance) { return pointing(Tag::kInstance, instance); }
  static Value of(const Opaque* opaque) { return pointing(Tag::kOpaque, opaque); }
  static Value of(Members* members) { return pointing(Tag::kMembers, members); }
  static Value pending(Value* slot) { return pointing(Tag::kPending, slot); }
  static constexpr Value failed() { return {Tag::kFailed, 0}; }
  static constexpr Value awaited(VariableId variable) {
    return {Tag::kAwaited, static_cast<uint64_t>(variable)};
  }

  [[nodiscard]] constexpr Tag tag() const { return static_cast<Tag>(bits_ & 0xff); }
  [[nodiscard]] constexpr bool is(Tag wanted) const { return tag() == wanted; }
  // Whether it is a value of the language.
  [[nodiscard]] constexpr bool is_ready() const { return tag() >= Tag::kNull; }
  [[nodiscard]] constexpr bool is_unset() const { return tag() <= Tag::kAwaited; }
  // As in Python, a boolean is an integer.
  [[nodiscard]] constexpr bool is_integral() const {
    return tag() >= Tag::kBool && tag() <= Tag::kBigInteger;
  }
  [[nodiscard]] constexpr bool is_number() const {
    return tag() >= Tag::kBool && tag() <= Tag::kFloat;
  }
  // The same object or inline number. For the language's `==`, see equality.h.
  [[nodiscard]] constexpr bool is_same(Value other) const { return bits_ == other.bits_; }
  [[nodiscard]] constexpr uint64_t bits() const { return bits_; }

  [[nodiscard]] constexpr bool as_bool() const {
    assert(is(Tag::kBool));
    return (bits_ >> 8) != 0;
  }
  // The number in a kInteger or a kBool, or the serial number of a kUnknown.
  [[nodiscard]] constexpr int64_t as_integer() const {
    assert(is(Tag::kInteger) || is(Tag::kBool) || is(Tag::kUnknown));
    return static_cast<int64_t>(bits_) >> 8;
  }
  [[nodiscard]] const BigInteger& as_big_integer() const {
    return *pointer<const BigInteger>(Tag::kBigInteger);
  }
  [[nodiscard]] double as_float() const { return *pointer<const double>(Tag::kFloat); }
  // UTF-8.
  [[nodiscard]] std::string_view as_string() const {
    const auto* header = pointer<const String>(Tag::kString);
    return {trailing<const char>(header), header->size};
  }
  [[nodiscard]] inline std::span<const Value> as_list() const;
  [[nodiscard]] inline const Dict& as_dict() const;
  [[nodiscard]] Instance& as_instance() const { return *pointer<Instance>(Tag::kInstance); }
  [[nodiscard]] const Opaque& as_opaque() const { return *pointer<const Opaque>(Tag::kOpaque); }
  [[nodiscard]] Members& as_members() const { return *pointer<Members>(Tag::kMembers); }
  [[nodiscard]] Value& as_pending() const { return *pointer<Value>(Tag::kPending); }
  [[nodiscard]] VariableId as_awaited() const {
    assert(is(Tag::kAwaited));
    return static_cast<VariableId>(bits_ >> 8);
  }

  // The plugin's object that it is, or that a string stands for. Null for all other values.
  [[nodiscard]] inline const Opaque* foreign() const;
  // Whether it holds no instance and nothing foreign.
  [[nodiscard]] inline bool is_plain() const;
  // Whether `list` and `dict` attributes accept it.
  [[nodiscard]] inline bool is_data() const;
  // The bytes behind it, counting what it shares each time, so far more than it may take. Zero for
  // all but strings and containers.
  [[nodiscard]] inline uint64_t weight() const;

 private:
  friend class ValueArena;

  constexpr Value(Tag tag, uint64_t payload) : bits_(payload << 8 | static_cast<uint64_t>(tag)) {}
  static Value pointing(Tag tag, const void* target) {
    return {tag, reinterpret_cast<uintptr_t>(target)};
  }
  template <typename T>
  [[nodiscard]] T* pointer([[maybe_unused]] Tag expected) const {
    assert(is(expected));
    return reinterpret_cast<T*>(bits_ >> 8);  // NOLINT(performance-no-int-to-ptr)
  }
  // For a list or a dict: the header of what it holds now.
  [[nodiscard]] inline const Container& container() const;

  uint64_t bits_ = 0;
};

struct BigInteger {
  uint32_t size;
  bool is_negative;

  // The magnitude, least significant word first.
  [[nodiscard]] std::span<const uint64_t> words() const {
    return {trailing<const uint64_t>(this), size};
  }
};

// What lists and dicts know of their contents. Depth is limited when one is made, so code may
// recurse over any value. Weight is not: such code must count its steps.
struct Container {
  uint32_t size;
  uint32_t depth : 29;
  uint32_t is_plain : 1;
  uint32_t is_data : 1;
  uint32_t is_replaced : 1;
  union {
    uint64_t weight;
    const Container* replacement;  // It is never replaced itself.
  };
};

struct List : Container {};

struct Dict : Container {
  struct Entry {
    Value key;  // A string.
    Value value;
  };

  // In the order of insertion.
  [[nodiscard]] std::span<const Entry> entries() const {
    return {trailing<const Entry>(this), size};
  }
  [[nodiscard]] std::vector<std::string_view> keys() const;
  // Null if the key is absent. O(log n).
  [[nodiscard]] const Value* find(std::string_view key) const;
};

const Container& Value::container() const {
  const auto* header = pointer<const Container>(tag());
  if (header->is_replaced) [[unlikely]] {
    return *header->replacement;
  }
  return *header;
}

std::span<const Value> Value::as_list() const {
  assert(is(Tag::kList));
  const Container& list = container();
  return {trailing<const Value>(&list), list.size};
}

const Dict& Value::as_dict() const {
  assert(is(Tag::kDict));
  return static_cast<const Dict&>(container());
}

uint64_t Value::weight() const {
  if (is(Tag::kList) || is(Tag::kDict)) {
    return container().weight;
  }
  return is(Tag::kString) ? as_string().size() : 0;
}

struct Type;

// A value that only a plugin host understands. The host owns it, for as long as the model lives.
class Opaque {
 public:
  virtual ~Opaque() = default;

  [[nodiscard]] virtual std::string type_name() const = 0;
  [[nodiscard]] virtual std::string repr() const = 0;
  // As repr(), but with all that tells it from another, and the same in every process.
  [[nodiscard]] virtual std::string contents() const { return repr(); }
  [[nodiscard]] virtual bool equals(Value other) const = 0;
  // Whether an attribute of this type accepts it.
  [[nodiscard]] virtual bool conforms_to(const Type& type) const = 0;
  // `operation` is an operator or a cast as a model spells it, or "format", whose further operands
  // are a conversion and a spec. This is among the operands. An invalid argument is a wrong type.
  [[nodiscard]] virtual absl::StatusOr<Value> apply(std::string_view operation,
                                                    std::span<const Value> operands) const = 0;

  // It stands for a value that is resolved at deployment, so it cannot go into a string or an
  // index.
  bool is_reference = false;
  bool is_data = false;
  Value number;  // If its class extends that of a number. Otherwise unset.
};

const Opaque* Value::foreign() const {
  if (is(Tag::kString)) {
    const auto* header = pointer<const String>(Tag::kString);
    return header->is_foreign ? reinterpret_cast<const Opaque* const*>(header)[-1] : nullptr;
  }
  return is(Tag::kOpaque) ? &as_opaque() : nullptr;
}

bool Value::is_plain() const {
  if (is(Tag::kList) || is(Tag::kDict)) {
    return container().is_plain;
  }
  return !is(Tag::kInstance) && foreign() == nullptr;
}

bool Value::is_data() const {
  if (is(Tag::kList) || is(Tag::kDict)) {
    return container().is_data;
  }
  return is(Tag::kOpaque) ? as_opaque().is_data : !is(Tag::kInstance);
}

}  // namespace floe

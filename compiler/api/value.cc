#include "compiler/api/value.h"

#include <fmt/core.h>

#include <limits>

#include "compiler/api/bridge.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"

namespace floe::compiler {
namespace {

using Tag = floe::Value::Tag;

floe::Value expect(Value value, Value::Kind kind, std::string_view wanted) {
  const floe::Value inner = Bridge::unwrap(value);
  if (value.kind() != kind) {
    throw Error(fmt::format("expected {}, but got {}", wanted, describe_type(inner)));
  }
  return inner;
}

}  // namespace

std::vector<Value> Bridge::wrap(std::span<const floe::Value> values) {
  std::vector<Value> wrapped;
  wrapped.reserve(values.size());
  for (const floe::Value value : values) {
    wrapped.push_back(wrap(value));
  }
  return wrapped;
}

const Field& Bridge::field(Value instance, std::string_view name) {
  const std::string_view entity = instance.entity();
  const Field* found = unwrap(instance).as_instance().entity->find(name);
  if (found == nullptr) {
    throw Error(fmt::format("`{}` has no attribute `{}`", entity, name));
  }
  return *found;
}

Value::Value() : bits_(floe::Value::null().bits()) {}

Value::Kind Value::kind() const {
  switch (Bridge::unwrap(*this).tag()) {
    case Tag::kNull:
      return Kind::kNull;
    case Tag::kBool:
      return Kind::kBool;
    case Tag::kInteger:
    case Tag::kBigInteger:
      return Kind::kInteger;
    case Tag::kFloat:
      return Kind::kFloat;
    case Tag::kString:
      return Kind::kString;
    case Tag::kList:
      return Kind::kList;
    case Tag::kDict:
      return Kind::kDict;
    case Tag::kInstance:
      return Kind::kInstance;
    default:
      return Kind::kUnknown;
  }
}

bool Value::as_bool() const { return expect(*this, Kind::kBool, "a bool").as_bool(); }

int64_t Value::as_integer() const {
  const floe::Value number = expect(*this, Kind::kInteger, "an int");
  if (number.is(Tag::kInteger)) {
    return number.as_integer();
  }
  const BigInteger& big = number.as_big_integer();
  const uint64_t magnitude = big.words().front();
  const uint64_t largest =
      uint64_t{std::numeric_limits<int64_t>::max()} + (big.is_negative ? 1 : 0);
  if (big.size > 1 || magnitude > largest) {
    throw Error(fmt::format("{} does not fit in 64 bits", describe(number)));
  }
  return static_cast<int64_t>(big.is_negative ? -magnitude : magnitude);
}

double Value::as_float() const { return expect(*this, Kind::kFloat, "a float").as_float(); }

std::string_view Value::as_string() const {
  return expect(*this, Kind::kString, "a string").as_string();
}

std::vector<Value> Value::as_list() const {
  return Bridge::wrap(expect(*this, Kind::kList, "a list").as_list());
}

std::map<std::string_view, Value> Value::as_dict() const {
  std::map<std::string_view, Value> entries;
  for (const auto& [key, value] : expect(*this, Kind::kDict, "a dict").as_dict().entries()) {
    entries.emplace(key.as_string(), Bridge::wrap(value));
  }
  return entries;
}

std::string_view Value::entity() const {
  return expect(*this, Kind::kInstance, "an instance").as_instance().entity->name;
}

std::string Value::str() const {
  std::string text;
  append_str(text, Bridge::unwrap(*this));
  return text;
}

bool Value::operator==(const Value& other) const {
  return equal(Bridge::unwrap(*this), Bridge::unwrap(other));
}

}  // namespace floe::compiler

#pragma once

#include <string>

#include "model/operations/text.h"
#include "model/value.h"

namespace floe::stdlib {

// Python's repr() and str() of a value as a plugin receives it: null is `None`, and a list, a dict
// or an instance is a proxy, which shows as `@` and then what it stands for.
inline std::string proxy_repr(Value value) {
  if (value.is(Value::Tag::kNull)) {
    return "None";
  }
  const bool is_proxy =
      value.is(Value::Tag::kList) || value.is(Value::Tag::kDict) || value.is(Value::Tag::kInstance);
  std::string text = is_proxy ? "@" : "";
  append_repr(text, value);
  return text;
}

inline std::string proxy_str(Value value) {
  return value.is(Value::Tag::kString) ? std::string(value.as_string()) : proxy_repr(value);
}

}  // namespace floe::stdlib

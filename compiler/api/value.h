#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace floe::compiler {

// Thrown for a value of the wrong kind or a name that does not exist. Out of a plugin, whether
// from floe or from the plugin itself, it becomes a diagnostic at the call.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A view of a value of the language, cheap to copy. One from a Model lives as long as that model,
// and one from a Call until the plugin returns.
class Value {
 public:
  enum class Kind : uint8_t {
    kNull,
    kBool,
    kInteger,
    kFloat,
    kString,
    kList,
    kDict,
    kInstance,
    kUnknown,  // Not known until deployment.
  };

  Value();  // Null.

  [[nodiscard]] Kind kind() const;

  // Each throws Error for another kind.
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] int64_t as_integer() const;  // Also throws for one that needs more bits: use str().
  [[nodiscard]] double as_float() const;
  [[nodiscard]] std::string_view as_string() const;  // UTF-8.
  [[nodiscard]] std::vector<Value> as_list() const;
  [[nodiscard]] std::map<std::string_view, Value> as_dict() const;
  // The full name of an instance's entity, such as "std::Host".
  [[nodiscard]] std::string_view entity() const;

  // What `std::print` would show.
  [[nodiscard]] std::string str() const;
  // The language's `==`, so an instance equals only itself.
  [[nodiscard]] bool operator==(const Value& other) const;

 private:
  friend struct Bridge;

  uint64_t bits_;
};

}  // namespace floe::compiler

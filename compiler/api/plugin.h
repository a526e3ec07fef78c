#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/api/value.h"

namespace floe::compiler {

// One try at one call of a plugin. Let whatever its functions throw pass out of the plugin.
class Call {
 public:
  // By the name of its parameter, however the model passed it.
  [[nodiscard]] virtual Value argument(std::string_view parameter) const = 0;

  // An attribute or relation of an instance: a list if its upper bound is above 1, and otherwise
  // null if it is empty. Gives nothing if the value is not there yet. The plugin's result is then
  // ignored, and it runs again once all such values are there, so try every read before returning.
  virtual std::optional<Value> read(Value instance, std::string_view name) = 0;

  // These make values. Text must be UTF-8.
  virtual Value boolean(bool truth) = 0;
  virtual Value integer(int64_t number) = 0;
  virtual Value real(double number) = 0;
  virtual Value string(std::string_view text) = 0;
  virtual Value list(const std::vector<Value>& items) = 0;
  virtual Value dict(const std::map<std::string, Value>& entries) = 0;

 protected:
  ~Call() = default;
};

// A function that models can call. A missing value or a restart runs it again, so it should have no
// side effects. If an argument is unknown, it does not run and the result is unknown.
struct Plugin {
  std::vector<std::string> parameters;
  // Returns the result, or nothing if a read gave nothing. Throw Error to refuse the call.
  // The result, and all in it, must come from this Call.
  std::function<std::optional<Value>(Call&)> function;
};

}  // namespace floe::compiler

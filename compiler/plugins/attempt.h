#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "compiler/diagnostics/diagnostic.h"
#include "model/instance.h"
#include "model/schema.h"
#include "model/value_arena.h"

namespace floe {

// Thrown by a plugin's object whose code has read a value that is not there yet. As in
// inmanta-core, the step that used the object waits for the value, and then runs again from its
// start.
struct MissingValue {
  Value pending;
};

// What a host may ask of an attempt, in a call or outside one, and also once the attempt is over.
class Attempt {
 public:
  // Until it is over, a list may be open.
  [[nodiscard]] virtual bool is_running() const = 0;
  // Whether a member has reached a frozen list, so that nothing of the attempt will be used.
  [[nodiscard]] virtual bool is_void() const = 0;
  [[nodiscard]] virtual ValueArena& values() = 0;
  // As PluginCall::read().
  virtual Value read(Instance& instance, const Field& field) = 0;
  // All that it has made so far, by id.
  [[nodiscard]] virtual std::span<Instance* const> instances() const = 0;
  // A variable at the top level of a namespace. Empty if there is none, and perhaps not ready.
  virtual std::optional<Value> global(std::string_view space, std::string_view name) = 0;
  // The values that have had a secret name as a variable, a key or a refused write.
  [[nodiscard]] virtual std::span<const Value> secret_values() const = 0;
  // As Constraints::satisfies().
  virtual Value satisfies(const Typedef& type, Value value) = 0;
  // At the statement that is running.
  virtual void report(Diagnostic diagnostic) = 0;

 protected:
  ~Attempt() = default;
};

}  // namespace floe

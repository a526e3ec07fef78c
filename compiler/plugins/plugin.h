#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "model/instance.h"
#include "model/schema.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

struct Keyword {
  std::string_view name;
  Value value;
};

// The names that are visible where a plugin was called. It lasts as long as the attempt.
class CallScope {
 public:
  // As PluginCall::read(). Empty if there is no such name.
  virtual std::optional<Value> lookup(std::string_view name) = 0;
  // The instance whose attribute that name is, if it is one.
  [[nodiscard]] virtual Instance* owner_of(std::string_view name) const = 0;

 protected:
  ~CallScope() = default;
};

// What may run while a call is paused. A paused call still holds its locks and its patches, so it
// has to end before any code runs that could notice them.
enum class Pause : uint8_t {
  kNever,       // The call must not pause.
  kAlone,       // Lists are frozen, and no step runs.
  kBesidePure,  // Any step runs, but of plugins only the pure ones.
  kBesideAll,   // For floe's own plugins, which hold nothing.
};

// One try at one call of a plugin: its arguments, and all that it may ask of the compiler.
class PluginCall {
 public:
  // Every argument is ready, but may be unknown. Keywords are distinct.
  [[nodiscard]] virtual std::span<const Value> positional() const = 0;
  [[nodiscard]] virtual std::span<const Keyword> keywords() const = 0;

  [[nodiscard]] virtual ValueArena& values() = 0;
  [[nodiscard]] virtual const Schema& schema() const = 0;
  [[nodiscard]] virtual Span span() const = 0;
  // The namespace that the call is written in.
  [[nodiscard]] virtual std::string_view caller() const = 0;
  // In a typedef's constraint nothing can wait, and there is no scope to look in.
  [[nodiscard]] virtual bool is_in_constraint() const = 0;

  // The value of an attribute: a list for a many-valued relation, and null for an empty optional
  // one. If the result is not ready, pass it to wait_for().
  virtual Value read(Instance& instance, const Field& field) = 0;
  [[nodiscard]] virtual CallScope& scope() = 0;
  // Has the plugin called again once this and every other value passed here is ready. Return the
  // result. Name all missing values in one try, or a plugin that reads n of them runs n times.
  virtual Value wait_for(Value missing) = 0;
  // The same for a plugin that stands in for one that would stop at each missing value: they are
  // waited for one after another, which decides when its result comes.
  virtual Value wait_in_turn(Value missing) = 0;
  // Call it just before giving up over one missing value. Once a plugin has done that several times
  // over, this goes on with the compile until the value is there, and returns true: read it again.
  virtual bool pause_for(Value missing, Pause pause) = 0;

  // Why an attribute of this type would refuse the value. Empty if it would not.
  virtual std::optional<std::string> mismatch(const Type& type, Value value) = 0;
  // Makes an instance as a constructor at the call would. The result is failed after an error.
  virtual Value construct(const Entity& entity, std::span<const Keyword> attributes) = 0;

  // Output and warnings reach the user only from the last attempt.
  virtual void print(std::string_view text) = 0;
  virtual void warn(Fault fault, std::string message) = 0;
  // Reports an error, at the call unless it has a span of its own. Return the result.
  virtual Value fail(Diagnostic error) = 0;
  Value fail(std::string message) {
    return fail(Diagnostic::error(Fault::kPlugin, {}, std::move(message)));
  }
  // Leaves the call to the next provider, having had no effect. Return the result. `reason` is
  // shown if there is none.
  virtual Value decline(std::string reason) = 0;

 protected:
  ~PluginCall() = default;
};

// What one host offers for a function that models can call. It checks its own arguments. It lives
// for one compile, and a restart calls it again.
class Plugin {
 public:
  virtual ~Plugin() = default;
  // Returns a value, or the result of wait_for(), fail() or decline().
  virtual Value call(PluginCall& call) = 0;
  // Whether its result says nothing of the order in a list that it is given.
  [[nodiscard]] virtual bool hides_order() const { return false; }
  // Whether a call may do more than give a result, or take long outside floe.
  [[nodiscard]] virtual bool has_effects() const { return false; }
  // Whether it is floe's own code, and reads nothing but the model.
  [[nodiscard]] virtual bool is_pure() const { return false; }
};

// Each gets the calls that those before it declined. The first tells what the function is like.
using Providers = std::vector<std::unique_ptr<Plugin>>;

// By full name, such as "std::count".
using Plugins = absl::flat_hash_map<std::string, Providers>;

// What no provider could do. The compile ends with no output, so the caller can start it again with
// a host that runs Python.
struct PythonRequired {
  std::string reason;  // Such as "`std::template` is a Python plugin".
  Span span;
};

}  // namespace floe

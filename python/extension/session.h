#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/plugins/attempt.h"
#include "compiler/plugins/plugin.h"
#include "python/extension/objects.h"
#include "python/extension/value_bridge.h"

namespace floe::python {

// A value that a plugin asked for too early.
struct Pending {
  Value missing;
  uint64_t attempt;
};

// The names that were visible to one call.
struct ScopeHandle {
  CallScope* names;
  uint64_t attempt;
};

// Unwinds a plugin whose call the compiler has ended. In Python it is no `Exception`, so that the
// plugin's own handlers let it pass.
struct Abandoned : std::exception {};

// All that Python can ask of the values of one compile: in a plugin's call through that call, and
// otherwise of the attempt as it stands. Reads give a value, a Pending, or None where there is
// nothing.
class Session {
 public:
  // `model` is a floe_inmanta.core.model.Model, which must outlive the session.
  explicit Session(py::handle model) : bridge_(*this, model) {}
  // The session of an object of ValueClasses::instance.
  static Session& of(py::handle instance);

  void attach(Compilation& compilation) { compilation_ = &compilation; }
  // Call it if the compilation goes before the session does.
  void detach() noexcept;
  void begin_attempt(Attempt& attempt);
  // Runs `body` as the call. It gives the result, or else nothing after wait_for() or report().
  Value call(PluginCall& call, absl::FunctionRef<std::optional<Value>()> body);
  // Where report() goes outside an attempt.
  void report_to(Diagnostics* diagnostics) { diagnostics_ = diagnostics; }

  // These throw if there is none.
  [[nodiscard]] Compilation& compilation() const;
  [[nodiscard]] Attempt& attempt() const;
  [[nodiscard]] ValueBridge& bridge() { return bridge_; }
  // Counts them from 1.
  [[nodiscard]] uint64_t attempt_number() const { return attempts_; }
  // Whether this thread is in a plugin's call.
  [[nodiscard]] bool is_in_call() const {
    return frame_ != nullptr && frame_->thread == std::this_thread::get_id();
  }

  // Null if the value is not there yet, and None for an empty optional relation.
  py::object read_if_ready(Instance& instance, const Field& field);
  // The same, but a plugin pauses for the value if it can, or else gets Python's error.
  py::object read_or_raise(py::handle object, Instance& instance, const Field& field);
  // The exception for reading an empty optional relation.
  py::object absence(py::handle object, const Instance& instance, const Field& field);
  py::object read(py::handle instance, std::string_view attribute);
  // That of the running call.
  ScopeHandle scope();
  py::object lookup(const ScopeHandle& scope, std::string_view name);
  // The instance whose attribute the name is in the scope, or None.
  py::object owner_of(const ScopeHandle& scope, std::string_view name);
  py::object global(std::string_view space, std::string_view name);
  py::list instances(uint32_t entity);
  [[nodiscard]] py::object origin(py::handle instance) const;
  // Its str(). `make` gives that for the first instance of each constructor.
  py::object text_of(py::handle instance, const py::function& make);
  // The namespace and the place of the running call.
  [[nodiscard]] py::tuple caller() const;

  void wait_for(const Pending& pending);
  bool pause_for(const Pending& pending);
  // For code that runs outside a call. Throws MissingValue, unless the value can never come.
  void restart_step_for(const Pending& pending) const;
  // Whether the typedef's own constraint holds. Empty if it could not be evaluated.
  std::optional<bool> satisfies(uint32_t typedef_id, py::handle object);
  py::object construct(uint32_t entity, const py::dict& attributes);
  void mark_as_reference(py::handle instance) { bridge_.instance(instance).is_reference = true; }
  void report(Diagnostic diagnostic);

 private:
  struct Frame {
    PluginCall& call;
    std::thread::id thread;
    Value outcome;
    std::exception_ptr thrown;  // By the compiler, to be thrown again once Python has unwound.
    uint32_t misses = 0;        // Reads that got Python's error.
    size_t first_miss = 0;      // A hash of Python's stack at the first of those.
  };

  [[nodiscard]] Frame& frame() const;
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] CallScope& names_of(const ScopeHandle& scope) const;
  Value read_relation(Instance& instance, const Field& field);
  py::object to_python(std::optional<Value> value);
  template <typename Function>
  auto in_compiler(const Function& function);

  Compilation* compilation_ = nullptr;
  Attempt* attempt_ = nullptr;
  uint64_t attempts_ = 0;
  ValueBridge bridge_;
  Frame* frame_ = nullptr;  // The innermost call: a typedef that one checks may call another.
  Diagnostics* diagnostics_ = nullptr;
  // Stacks through which the error for a missing value has ended a call. On any other, a handler
  // may be waiting for that error, so the call cannot pause instead.
  absl::flat_hash_set<size_t> stacks_without_handler_;
  absl::flat_hash_map<std::pair<const Entity*, Site>, py::object> texts_;
  // The first of each kind, which is never raised. The bridge keeps them.
  absl::flat_hash_map<std::tuple<const Field*, Site>, py::handle> absences_;
};

}  // namespace floe::python

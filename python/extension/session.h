#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin.h"
#include "python/extension/value_bridge.h"

namespace floe::python {

// A value that a plugin asked for too early.
struct Pending {
  Value missing;
  uint64_t attempt;
};

// Unwinds a plugin whose call the compiler has ended. In Python it is no `Exception`, so that the
// plugin's own handlers let it pass.
struct Abandoned : std::exception {};

// All that Python can ask of one compile: in a plugin's call through that call, and afterwards of
// the finished model. Reads give a value, a Pending, or None where there is nothing.
class Session {
 public:
  // `model` is a floe_inmanta.model.Model, which must outlive the session.
  explicit Session(py::handle model) : bridge_(model) {}

  void attach(const Compilation& compilation) { compilation_ = &compilation; }
  // Call it if the compilation goes before the session does.
  void detach() noexcept;
  void begin_attempt();
  // Calls `function(span, direct, arguments, keywords)`, which returns the plugin's result, or None
  // after wait_for() or report().
  Value call(py::handle function, PluginCall& call);
  // Where report() goes outside a call.
  void report_to(Diagnostics* diagnostics) { diagnostics_ = diagnostics; }
  [[nodiscard]] const Compilation& compilation() const;

  py::object read(py::handle instance, std::string_view attribute);
  py::object lookup(std::string_view name);
  py::object global(std::string_view space, std::string_view name);
  [[nodiscard]] std::vector<std::string_view> global_names(std::string_view space) const;
  py::list instances(uint32_t entity);
  py::dict defaults(uint32_t entity);
  [[nodiscard]] py::object origin(py::handle instance) const;
  // The namespace and the place of the running call.
  [[nodiscard]] py::tuple caller() const;

  void wait_for(const Pending& pending);
  bool pause_for(const Pending& pending);
  // Of the finished model: the places of Snapshot::ordered_reads, by the relation's full name.
  [[nodiscard]] py::dict ordered_reads() const;
  // Why the typedef refuses the value. Outside a call no constraint can run, so it refuses none.
  std::optional<std::string> mismatch(uint32_t typedef_id, py::handle object);
  py::object construct(uint32_t entity, const py::dict& attributes);
  // False if no call is running.
  bool print(const py::str& text);
  void report(Diagnostic diagnostic);

 private:
  struct Frame {
    PluginCall& call;
    Value outcome;
    std::exception_ptr thrown;  // By the compiler, to be thrown again once Python has unwound.
  };

  [[nodiscard]] Frame& frame() const;
  [[nodiscard]] const Snapshot::Namespace* finished_namespace(std::string_view space) const;
  py::object read_finished(const Instance& instance, const Field& field);
  py::object to_python(std::optional<Value> value);
  template <typename Function>
  auto in_compiler(const Function& function);

  const Compilation* compilation_ = nullptr;
  ValueBridge bridge_;
  Frame* frame_ = nullptr;  // The innermost call: a typedef that one checks may call another.
  Diagnostics* diagnostics_ = nullptr;
  uint64_t attempt_ = 0;
};

}  // namespace floe::python

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"
#include "model/dump/sink.h"
#include "model/secrets.h"

namespace floe {

// Thrown so that all outputs are abandoned before the process is replaced.
struct NeedsPython {
  std::string need;
};

// One compile as the command line asks for it, with the hosts that own some of its values.
class Run {
 public:
  // Both arguments must outlive the run.
  Run(const RunOptions& options, const Process& process) : options_(options), process_(process) {}

  // Call compile() or plan(), once. They throw NeedsPython if the project does and this process has
  // no interpreter.
  void compile(Monitor* monitor = nullptr);
  // It runs no plugin. `stand_ins` offers the plugins that are not native.
  void plan(std::unique_ptr<PluginHost> stand_ins);

  [[nodiscard]] const Compilation& compilation() const { return compilation_; }
  [[nodiscard]] Compilation& compilation() { return compilation_; }
  // Null if the compile failed, which --warnings has a say in.
  [[nodiscard]] const Snapshot* model() const { return model_; }
  // Throws CommandError if a value shares so much that nothing could go through all of it.
  void require_writable_model() const;
  void require_writable(uint64_t weight) const;
  // After --warnings is applied, and with warnings folded unless -X is given.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  // Found on the first call. diagnostics() and render() mask them.
  [[nodiscard]] const Secrets& secrets() const;
  // As PluginHost::resource_id(), from the last host that knows it.
  [[nodiscard]] std::optional<std::string> resource_id(const Entity& type,
                                                       Instance& instance) const;
  // Draws diagnostics on the files of this compile, for standard error.
  [[nodiscard]] std::string render(std::span<const Diagnostic> diagnostics) const;

 private:
  CompilationOptions locate_python();
  void run(CompilationOptions& request);
  void run_and_show_progress(CompilationOptions& request);
  void apply_warnings();

  const RunOptions& options_;
  const Process& process_;
  std::vector<std::unique_ptr<PluginHost>> hosts_;
  Compilation compilation_;
  bool can_hand_over_ = false;
  const Snapshot* model_ = nullptr;
  std::vector<Diagnostic> diagnostics_;
  mutable std::optional<Secrets> secrets_;
};

// What a model prints gives way to JSON, or to an answer, on standard output.
bool is_standard_output_taken(const Outputs& outputs);
Sink text_sink(const Outputs& outputs);

}  // namespace floe

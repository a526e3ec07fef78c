#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"
#include "compiler/driver/compilation.h"
#include "compiler/module_code/stand_in_host.h"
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
  Run(const Options& options, const Process& process) : options_(options), process_(process) {}

  // Call one of these, once. They throw NeedsPython if the project does and this process has no
  // interpreter.
  void compile(Monitor* monitor = nullptr);
  // It runs no plugin, and no other code of any module.
  void plan(CodeReader& reader);

  [[nodiscard]] const Compilation& compilation() const { return compilation_; }
  // After plan(). Null if no project was loaded.
  [[nodiscard]] ModuleCode* module_code() { return stand_ins_->code(); }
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

  const Options& options_;
  const Process& process_;
  std::vector<std::unique_ptr<PluginHost>> hosts_;
  StandInHost* stand_ins_ = nullptr;  // One of them, after plan().
  Compilation compilation_;
  bool can_hand_over_ = false;
  const Snapshot* model_ = nullptr;
  std::vector<Diagnostic> diagnostics_;
  mutable std::optional<Secrets> secrets_;
};

// Text gives way to JSON on standard output.
bool is_standard_output_taken(const Outputs& outputs);
Sink text_sink(const Outputs& outputs);

}  // namespace floe

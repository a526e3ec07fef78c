#include "compiler/diff/diff_side.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <memory>
#include <tuple>
#include <utility>

#include "compiler/diff/compile_notes.h"
#include "compiler/driver/hand_over.h"
#include "compiler/driver/run.h"
#include "compiler/system/child_process.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/files.h"
#include "compiler/system/output_file.h"
#include "model/dump/dump.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModelFile = "model.json";

// A compile, with all that it refers to.
struct OwnRun {
  OwnRun(RunOptions given, Process where) : options(std::move(given)), process(std::move(where)) {}

  RunOptions options;
  Process process;
  Run run{options, process};
};

SideResult compile_here(const RunOptions& options, ScratchCopy& copy) {
  const auto own = std::make_shared<OwnRun>(
      options, Process{.python = std::nullopt, .shows_progress = false, .scratch = &copy});
  Run& run = own->run;
  run.compile();
  run.require_writable_model();
  SideResult result{.model = std::nullopt,
                    .messages = run.compilation().output() + run.render(run.diagnostics()),
                    .compilation = {own, &run.compilation()}};
  if (run.model() != nullptr) {
    result.model = *run.model();
    result.imports = find_imports(run.compilation());
  }
  return result;
}

// The flags that give the child the same limits.
std::vector<std::string> limit_flags(const CompilationOptions& options) {
  const Limits& limits = options.limits;
  std::vector<std::string> flags = {fmt::format("--max-memory={}", limits.memory_mib),
                                    fmt::format("--max-steps={}", limits.steps),
                                    fmt::format("--max-depth={}", limits.depth),
                                    fmt::format("--max-nesting={}", limits.nesting),
                                    fmt::format("--max-integer-bits={}", limits.integer_bits),
                                    fmt::format("--max-regex-steps={}", limits.regex_steps)};
  if (options.repeats_effects) {
    flags.push_back(fmt::format("--max-restarts={}", options.max_restarts));
  }
  return flags;
}

// The child writes `file` in the folder of the copy.
SideResult compile_in_child(Child child, const char* file, const RunOptions& options,
                            const ScratchCopy& copy) {
  if (options.settings.environment) child.add({"-e", *options.settings.environment});
  ChildResult outcome = run_child(child);
  SideResult result{.model = std::nullopt, .messages = std::move(outcome.output)};
  if (outcome.succeeded()) {
    const Limits& limits = options.compilation.limits;
    result.stored =
        read_model_file(copy.folder() / file, limits, ExportDetail::kWhatIsDeployed).model;
    result.model = result.stored->snapshot();
  } else if (options.settings.verbosity == 0) {
    // What it has printed besides may hold a secret that no finished model tells of.
    result.messages = read_bytes(copy.folder() / "error.txt").value_or(result.messages);
  }
  read_compile_notes(copy.folder(), result);
  return result;
}

}  // namespace

SideResult compile_side(const SideRequest& request, const RunOptions& options,
                        const Process& process) {
  ScratchCopy& copy = request.copy;
  RunOptions own = options;
  own.settings.warnings = Warnings::kIgnore;
  ProjectRequest& project = own.compilation.project;
  project.path = request.lone_file.empty() ? copy.project() : copy.project() / request.lone_file;
  project.main_file =
      copy.main_file(request.lone_file.empty() ? project.main_file : fs::path(request.lone_file));
  const std::vector<std::string> limits = limit_flags(options.compilation);
  if (request.subject == Subject::kResources) {
    const fs::path interpreter = process.require_interpreter("comparing resources needs Python");
    Child child = copy.python_child(python_command(interpreter, "floe_inmanta.record"));
    child.variables["FLOE_FLAGS"] = absl::StrJoin(limits, " ");
    child.add({"floe", copy.folder(), "--no-model", "--uploads", "-f", project.main_file});
    if (!request.with_resource_sets) child.add({"--no-resource-sets"});
    return compile_in_child(std::move(child), "resources.json", options, copy);
  }
  try {
    return compile_here(own, copy);
  } catch (const NeedsPython& python) {
    const fs::path interpreter = process.require_interpreter(python.need);
    Child child = copy.python_child(python_command(interpreter, "floe_inmanta"));
    child.add({"diff-side", "--scratch", copy.folder(), "--warnings", "ignore", project.path});
    child.add(limits);
    if (request.lone_file.empty()) child.add({"-f", project.main_file});
    if (options.settings.extended_errors) child.add({"-X"});
    return compile_in_child(std::move(child), kModelFile, options, copy);
  }
}

int diff_side_command(const fs::path& scratch, const RunOptions& options, const Process& process) {
  ScratchCopy copy(scratch);
  Process in_copy = process;
  in_copy.scratch = &copy;
  process.python->enter_scratch_copy(copy.folder());
  auto own = std::make_unique<OwnRun>(options, in_copy);
  Run& run = own->run;
  run.compile();
  print_message(run.compilation().output() + run.render(run.diagnostics()));
  write_compile_notes(run.compilation(), copy.folder());
  if (run.model() == nullptr) return kExitFault;
  run.require_writable_model();
  OutputFile file(copy.folder() / kModelFile);
  write_dump(*run.model(), file.sink(), Sharing::kKept);
  file.commit();
  std::ignore = own.release();  // The system frees a model faster than its destructors do.
  return kExitSuccess;
}

}  // namespace floe

#include "compiler/cli/diff_side.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "compiler/cli/child_process.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/model_file.h"
#include "compiler/cli/output_file.h"
#include "compiler/cli/stage.h"
#include "compiler/cli/terminal.h"
#include "compiler/project/file_reader.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> limit_flags(const CompilationOptions& options) {
  const Limits& limits = options.limits;
  return {fmt::format("--max-restarts={}", options.max_restarts),
          fmt::format("--max-memory={}", limits.memory_mib),
          fmt::format("--max-steps={}", limits.steps),
          fmt::format("--max-depth={}", limits.depth),
          fmt::format("--max-nesting={}", limits.nesting),
          fmt::format("--max-integer-bits={}", limits.integer_bits),
          fmt::format("--max-regex-steps={}", limits.regex_steps)};
}

// The folders of editable installs that the revision has its own version of.
std::vector<fs::path> find_own_packages(const fs::path& stage) {
  std::vector<fs::path> folders;
  for (const fs::path& folder : own_python_environment().python_path) {
    const fs::path packages = staged(fs::weakly_canonical(folder), stage) / "inmanta_plugins";
    if (is_folder(packages) && fs::canonical(packages) == packages) {
      folders.push_back(packages.parent_path());
    }
  }
  return folders;
}

}  // namespace

DiffSide::DiffSide(std::string name, const Options& options, const Process& process)
    : name_(std::move(name)), options_(options), process_(process), without_python_{} {
  const fs::path path = name_;
  if (is_folder(path)) {
    if (!is_present(path / kProjectFile)) {
      throw WrongCall(fmt::format("`{}` is not a project: it has no `project.yml`", name_));
    }
    folder_ = fs::canonical(path);
  } else if (is_present(path) && path.extension() == ".cf") {
    folder_ = fs::canonical(fs::absolute(path).parent_path());
    single_file_ = path.filename();
  } else if (is_present(path)) {
    ModelFile file =
        read_model_file(path, options.compilation.limits, ExportDetail::kWhatIsDeployed);
    file_subject_ = file.subject;
    stored_ = std::move(file.model);
  } else {
    const absl::StatusOr<fs::path> project = find_project_root({});
    revision_ = project.ok() ? find_revision(*project, name_) : std::nullopt;
    if (!revision_) {
      throw WrongCall(
          fmt::format("`{}` is no file or folder, and no revision{}", name_,
                      project.ok() ? " of this project" : ", as there is no project here"));
    }
    folder_ = *project;
  }
}

bool DiffSide::compile(Subject subject, bool with_resource_sets, const fs::path& scratch) {
  const absl::Cleanup clear = [&] {
    std::error_code ignored;
    for (const fs::path& entry : sorted_entries(scratch)) fs::remove_all(entry, ignored);
  };
  const fs::path stage = scratch / "stage";
  const fs::path project =
      revision_ ? stage_revision(folder_, *revision_, stage) : stage_folder(folder_, stage);
  ProjectRequest& request = options_.compilation.project;
  if (request.main_file.is_absolute()) request.main_file = staged(request.main_file, stage);
  if (revision_) request.python_path = find_own_packages(stage);
  Outcome outcome;
  try {
    if (subject == Subject::kResources) throw NeedsPython{"comparing resources needs Python"};
    outcome = compile_here(project);
  } catch (const NeedsPython& python) {
    run_ = nullptr;
    if (single_file_.empty()) detach(folder_, stage);  // Python code may write anywhere.
    outcome = compile_in_python(project, subject, with_resource_sets, scratch, python.need);
  }
  if (!outcome.succeeded) {
    print_error(fmt::format("`{}` does not compile", name_));
    print_message("\n");
  }
  if (!outcome.succeeded || options_.settings.verbosity > 0) {
    print_message(absl::StrReplaceAll(outcome.messages, {{stage.native(), ""}}));
  }
  return outcome.succeeded;
}

DiffSide::Outcome DiffSide::compile_here(const fs::path& project) {
  options_.compilation.project.path = single_file_.empty() ? project : project / single_file_;
  options_.settings.warnings = Warnings::kIgnore;
  run_ = std::make_unique<Run>(options_, without_python_);
  run_->compile();
  run_->require_writable_model();
  return {run_->model() != nullptr,
          run_->compilation().output() + run_->render(run_->diagnostics())};
}

DiffSide::Outcome DiffSide::compile_in_python(const fs::path& project, Subject subject,
                                              bool with_resource_sets, const fs::path& results,
                                              const std::string& need) {
  const bool exports = subject == Subject::kResources;
  const fs::path result = results / (exports ? "resources.json" : "model.json");
  const std::vector<std::string> limits = limit_flags(options_.compilation);
  Child child{.words = python_command(process_.require_interpreter(need),
                                      exports ? "floe_inmanta.record" : "floe_inmanta"),
              .folder = project,
              // It would be written beside the working tree's modules.
              .variables = {{"PYTHONDONTWRITEBYTECODE", "1"}, {"PYTHONHASHSEED", "0"}}};
  std::vector<std::string> folders(options_.compilation.project.python_path.begin(),
                                   options_.compilation.project.python_path.end());
  if (!folders.empty()) {
    if (const char* given = std::getenv("PYTHONPATH")) folders.emplace_back(given);
    child.variables["PYTHONPATH"] = absl::StrJoin(folders, ":");
  }
  const auto add = [&](const std::vector<std::string>& words) {
    child.words.insert(child.words.end(), words.begin(), words.end());
  };
  if (exports) {
    add({"floe", results, "--no-model"});
    if (!with_resource_sets) add({"--no-resource-sets"});
    child.variables["FLOE_FLAGS"] = absl::StrJoin(limits, " ");
  } else {
    add({"compile", "--dump", result, "--warnings", "ignore"});
    add(limits);
  }
  if (!exports && !single_file_.empty()) {
    add({project / single_file_});
  } else {
    add({"-f", project / (single_file_.empty() ? options_.compilation.project.main_file
                                               : fs::path(single_file_))});
  }
  if (options_.settings.environment) add({"-e", *options_.settings.environment});
  ChildResult outcome = run_child(child);
  if (outcome.succeeded()) {
    stored_ =
        read_model_file(result, options_.compilation.limits, ExportDetail::kWhatIsDeployed).model;
  }
  return {outcome.succeeded(), std::move(outcome.output)};
}

Snapshot DiffSide::snapshot() const {
  Snapshot model = stored_ != nullptr ? stored_->snapshot() : *run_->model();
  model.namespaces.resize(1);  // As in a dump.
  return model;
}

}  // namespace floe

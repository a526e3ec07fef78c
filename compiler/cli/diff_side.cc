#include "compiler/cli/diff_side.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <cstdlib>
#include <utility>
#include <vector>

#include "compiler/cli/arguments.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/model_file.h"
#include "compiler/cli/stage.h"
#include "compiler/cli/terminal.h"
#include "compiler/project/file_reader.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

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
  const Places places{.stage = stage, .project = project, .results = scratch};
  const Outcome outcome = subject == Subject::kResources
                              ? export_resources(places, with_resource_sets)
                              : compile_model(places);
  if (!outcome.succeeded) {
    print_error(fmt::format("`{}` does not compile", name_));
    print_message("\n");
  }
  if (!outcome.succeeded || options_.settings.verbosity > 0) {
    print_message(absl::StrReplaceAll(outcome.messages, {{stage.native(), ""}}));
  }
  return outcome.succeeded;
}

DiffSide::Outcome DiffSide::compile_model(const Places& places) try {
  options_.compilation.project.path =
      single_file_.empty() ? places.project : places.project / single_file_;
  options_.settings.warnings = Warnings::kIgnore;
  run_ = std::make_unique<Run>(options_, without_python_);
  run_->compile();
  run_->require_writable_model();
  return {run_->model() != nullptr,
          run_->compilation().output() + run_->render(run_->diagnostics())};
} catch (const NeedsPython& python) {
  run_ = nullptr;
  return compile_model_in_python(places, python.need);
}

DiffSide::Outcome DiffSide::compile_model_in_python(const Places& places, const std::string& need) {
  const fs::path dump = places.results / "model.json";
  Child child{.words = python_command(process_.require_interpreter(need), "floe_inmanta")};
  child.add({"compile", "--dump", dump, "--warnings", "ignore"});
  child.add(limit_flags(options_.compilation));
  if (single_file_.empty()) child.add({"-f"});
  child.add({main_file(places)});
  return run_python(std::move(child), places, dump);
}

DiffSide::Outcome DiffSide::export_resources(const Places& places, bool with_resource_sets) {
  Child child{
      .words = python_command(process_.require_interpreter("comparing resources needs Python"),
                              "floe_inmanta.record"),
      .variables = {{"FLOE_FLAGS", absl::StrJoin(limit_flags(options_.compilation), " ")}}};
  child.add({"floe", places.results, "--no-model", "-f", main_file(places)});
  if (!with_resource_sets) child.add({"--no-resource-sets"});
  return run_python(std::move(child), places, places.results / "resources.json");
}

fs::path DiffSide::main_file(const Places& places) const {
  return places.project /
         (single_file_.empty() ? options_.compilation.project.main_file : fs::path(single_file_));
}

DiffSide::Outcome DiffSide::run_python(Child child, const Places& places, const fs::path& result) {
  // Python code may write anywhere. A folder that is no project may be a whole home, though.
  if (single_file_.empty() || is_present(folder_ / kProjectFile)) detach(folder_, places.stage);
  child.folder = places.project;
  if (options_.settings.environment) child.add({"-e", *options_.settings.environment});
  child.variables["PYTHONDONTWRITEBYTECODE"] = "1";  // It would land in the working tree.
  child.variables["PYTHONHASHSEED"] = "0";
  std::vector<std::string> folders(options_.compilation.project.python_path.begin(),
                                   options_.compilation.project.python_path.end());
  if (!folders.empty()) {
    if (const char* given = std::getenv("PYTHONPATH")) folders.emplace_back(given);
    child.variables["PYTHONPATH"] = absl::StrJoin(folders, ":");
  }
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

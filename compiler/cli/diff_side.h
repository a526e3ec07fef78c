#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "compiler/cli/child_process.h"
#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"
#include "compiler/cli/run.h"
#include "compiler/report/change_names.h"
#include "model/dump/stored_model.h"

namespace floe {

// One of the two models that `floe diff` compares.
class DiffSide {
 public:
  // Finds out what the name means, and reads it if it is a file. Throws WrongCall.
  DiffSide(std::string name, const Options& options, const Process& process);

  [[nodiscard]] const std::string& name() const { return name_; }
  // What it holds, if it is a file.
  [[nodiscard]] std::optional<Subject> file_subject() const { return file_subject_; }

  // For one that is no file. `scratch` is an empty folder, and stays so. False after a failure,
  // which it has shown. Resource sets are only of use if the other side knows its own.
  bool compile(Subject subject, bool with_resource_sets, const std::filesystem::path& scratch);

  [[nodiscard]] Snapshot snapshot() const;
  // Null if it was compiled in this process.
  [[nodiscard]] StoredModel* stored() const { return stored_.get(); }

 private:
  struct Outcome {
    bool succeeded;
    std::string messages;
  };

  struct Places {
    std::filesystem::path stage;
    std::filesystem::path project;  // In the stage.
    std::filesystem::path results;
  };

  Outcome compile_model(const Places& places);
  Outcome compile_model_in_python(const Places& places, const std::string& need);
  Outcome export_resources(const Places& places, bool with_resource_sets);
  [[nodiscard]] std::filesystem::path main_file(const Places& places) const;
  // Stores the model that the child writes to `result`.
  Outcome run_python(Child child, const Places& places, const std::filesystem::path& result);

  std::string name_;
  Options options_;
  const Process& process_;
  const Process without_python_;
  std::filesystem::path folder_;  // Canonical.
  std::string single_file_;       // In it, if it is no project.
  std::optional<std::string> revision_;
  std::optional<Subject> file_subject_;
  std::unique_ptr<Run> run_;
  std::unique_ptr<StoredModel> stored_;
};

}  // namespace floe

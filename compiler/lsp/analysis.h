#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/checker.h"
#include "compiler/driver/workspace.h"
#include "compiler/lsp/documents.h"
#include "compiler/module_code/module_code.h"
#include "compiler/types/uses.h"

namespace floe::lsp {

// What one analysis loads.
struct Target {
  enum class Kind : uint8_t {
    kProject,    // The folder at `path`, from its `main.cf`.
    kModule,     // The folder at `path`.
    kMainFile,   // The project at `path`, from another file.
    kLooseFile,  // The file at `path`, which is in no project.
    kText,       // The document at `path`, which is not on disk either.
  };

  Kind kind = Kind::kProject;
  std::string path;
  std::string main_file = "main.cf";

  auto operator<=>(const Target&) const = default;
};

// What all analyses share.
struct Environment {
  const Documents& documents;
  Limits limits;
  std::vector<std::filesystem::path> python_path;
  std::vector<std::string> ignored_warnings;
  CodeReader reader;
  Cancellation cancellation;
  // Told of each folder before a file in it is read.
  std::function<void(const std::filesystem::path&)> watch;
  uint64_t loads = 0;
};

// The program and the types of one target, kept up to date through edits. It runs no plugin.
class Analysis {
 public:
  Analysis(Target target, Environment& environment);
  ~Analysis();

  void note_edit(const std::string& path);
  void note_change_on_disk(const std::string& path);
  // Any file may have changed.
  void note_any_change() { state_ = State::kChanged; }

  // Call it before the rest. It ends the life of all that those gave, unless nothing has changed.
  // It may throw Cancelled.
  void update();
  // Analyses these files in place of the editor's, until the next update().
  void suppose(const Files& files);
  // It changes with each update that does anything, and no other analysis has the same.
  [[nodiscard]] uint64_t revision() const { return revision_; }

  // Null if the file is no part of the program.
  [[nodiscard]] const Namespace* space_of(const std::string& path) const;
  // The file that holds the span. Null if that is no model file.
  [[nodiscard]] const Namespace* space_of(Span span) const;
  // Empty for a file that is built in.
  [[nodiscard]] std::string path_of(const SourceFile& file) const;
  [[nodiscard]] const SourceFile& file_of(Span span) const {
    return *sources().position(span.begin).file;
  }

  // As `floe check` shows them.
  std::vector<Finding> findings(const Namespace& space);
  // The findings in manifests, in files that are built in, and in no file.
  std::vector<Finding> other_findings();

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const Project& project() const;
  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const SourceMap& sources() const;
  // The diagnostics of the front end alone.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const;
  bool is_own(const Namespace& space) { return checker_->is_own(space); }
  Types& types() { return checker_->types(); }
  Uses& uses() { return *uses_; }
  ModuleCode& code();
  CodeReader& reader() { return environment_.reader; }

 private:
  enum class State : uint8_t { kCurrent, kEdited, kChanged };
  struct Run;

  ProjectRequest request_for(const Files& files);
  void load(const Files& files);
  void update_checker(bool is_same_program);
  void locate_files();
  std::vector<Finding> finish(std::vector<Finding> findings) const;

  Target target_;
  Environment& environment_;
  State state_ = State::kChanged;
  uint64_t revision_ = 0;
  std::optional<ModuleFolder> module_;
  Workspace workspace_;
  std::unique_ptr<Run> run_;
  std::unique_ptr<Checker> checker_;
  std::optional<Uses> uses_;
  std::vector<std::shared_ptr<const ParsedFile>> checked_;  // By namespace, as the checker knows.
  std::set<std::string> open_files_;  // The open files that are in the program.
  // The real path of each module's `model/`, with the module's name.
  std::vector<std::pair<std::string, std::string>> model_folders_;
  mutable std::map<std::string, std::string> real_folders_;  // A cache.
};

inline const SourceFile& source_of(const Namespace& space) { return *space.unit.file->source; }
inline bool is_built_in(const SourceFile& file) {
  return file.path.starts_with('<') && file.path.ends_with('>');
}

}  // namespace floe::lsp

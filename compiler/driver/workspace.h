#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/parsed_files.h"
#include "compiler/project/project_loader.h"
#include "model/limits.h"

namespace floe {

struct Program;

// What one compile leaves for the next: the parsed files, and the program, in which an edit that
// defines nothing new replaces only its own file. Using it never changes a result. For one thread
// at a time.
class Workspace {
 public:
  // Replaces `sources`. Null after an error.
  std::shared_ptr<const Project> load(const ProjectRequest& request, const Limits& limits,
                                      SourceMap& sources, Diagnostics& diagnostics) {
    return loader_.load(request, limits.nesting, sources, diagnostics);
  }
  // Never null, but it must not run after an error.
  std::shared_ptr<const Program> plan(const Project& project, const Limits& limits,
                                      std::optional<uint64_t> shuffle_seed,
                                      Diagnostics& diagnostics);

  // In a child: it then frees no old program, as that would copy each page of it.
  void note_fork() { is_forked_ = true; }

  [[nodiscard]] uint64_t parses() const { return loader_.parses(); }
  [[nodiscard]] uint64_t plans() const { return plans_; }

 private:
  // False if the project has to be planned anew.
  bool update_program(const Project& project, const Limits& limits);

  ProjectLoader loader_;
  std::shared_ptr<Program> program_;  // The last one, if it was plain and had no error.
  std::vector<PolicyRule> policy_;
  std::vector<Diagnostic> warnings_;
  uint64_t plans_ = 0;
  bool is_forked_ = false;
};

}  // namespace floe

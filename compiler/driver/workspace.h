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
// at a time. After a load or a plan has thrown Cancelled, it can go on.
class Workspace {
 public:
  // Replaces `sources`. Null after an error, unless the request tolerates errors.
  std::shared_ptr<const Project> load(const ProjectRequest& request, const Limits& limits,
                                      SourceMap& sources, Diagnostics& diagnostics) {
    return loader_.load(request, limits.nesting, sources, diagnostics);
  }
  // Never null, but it must not run after an error. If the project tolerates errors, it is whole
  // unless it has run into the limit on memory, which leaves it empty.
  std::shared_ptr<const Program> plan(const Project& project, const Limits& limits,
                                      std::optional<uint64_t> shuffle_seed,
                                      Diagnostics& diagnostics,
                                      const Cancellation& cancellation = {});

  // In a child: it then frees no old program, as that would copy each page of it.
  void note_fork() { is_forked_ = true; }

  [[nodiscard]] uint64_t parses() const { return loader_.parses(); }
  [[nodiscard]] uint64_t plans() const { return plans_; }

 private:
  // False if the project has to be planned anew.
  bool update_program(const Project& project, const Limits& limits);
  bool replan(size_t space, const Unit& edited);

  ProjectLoader loader_;
  std::shared_ptr<Program> program_;  // The last one, if an edit can bring it up to date.
  std::vector<PolicyRule> policy_;
  std::vector<Diagnostic> found_;  // In its plan.
  uint64_t plans_ = 0;
  bool is_forked_ = false;
};

}  // namespace floe

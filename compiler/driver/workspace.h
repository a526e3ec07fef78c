#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/parsed_files.h"
#include "compiler/project/project.h"
#include "model/limits.h"

namespace floe {

struct Program;

// What one compile leaves for the next: the parsed files, and the program for as long as none of
// them changes. Using it never changes a result. For one thread at a time.
class Workspace {
 public:
  // Replaces `sources`. Empty after an error.
  std::optional<Project> load(const ProjectRequest& request, const Limits& limits,
                              SourceMap& sources, Diagnostics& diagnostics);
  // Never null, but it must not run after an error.
  std::shared_ptr<const Program> plan(const Project& project, const Limits& limits,
                                      std::optional<uint64_t> shuffle_seed,
                                      Diagnostics& diagnostics);

  [[nodiscard]] uint64_t parses() const { return files_.parses(); }
  [[nodiscard]] uint64_t plans() const { return plans_; }

 private:
  [[nodiscard]] bool has_plan_of(const Project& project, const Limits& limits) const;

  ParsedFiles files_;
  std::shared_ptr<const Program> program_;  // The last one, if it was plain and had no error.
  std::vector<PolicyRule> policy_;
  std::vector<Diagnostic> warnings_;
  uint64_t plans_ = 0;
};

}  // namespace floe

#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/check/finding.h"
#include "compiler/check/literal_checker.h"
#include "compiler/check/project_facts.h"
#include "compiler/check/setters.h"
#include "compiler/module_code/module_code.h"
#include "compiler/project/project.h"
#include "compiler/types/types.h"

namespace floe {

// What one run of the front end gave.
struct FrontEnd {
  const Project& project;
  const Program& program;
  const Linkage& linkage;
  ModuleCode& code;
  std::span<const Diagnostic> diagnostics;
};

// The findings of `floe check`, file by file. Those of a file do not depend on which others were
// checked before. Pass them to settle() in fixes.h before showing them.
class Checker {
 public:
  // The program must outlive it. The rest must last until its last use before note_edit().
  explicit Checker(const FrontEnd& front_end);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  // For the same program, after these files were planned again. It keeps what it knows of the other
  // files. A change to a plugin or to a file that is not imported needs a new checker.
  void note_edit(std::span<const Namespace* const> edited, const FrontEnd& front_end);

  // In the order of the text, with those of the front end. Only an own file gets warnings, and only
  // those that no comment turns off.
  std::vector<Finding> check(const Namespace& space);
  // The errors that are in no model file, such as those in project.yml or in a module's Python.
  [[nodiscard]] std::vector<Finding> check_manifests() const;
  // All the above, in the order of the files' paths.
  std::vector<Finding> check_all();

  // Whether the file is the project's own: the main file, or one of a module that was neither
  // installed nor cloned into the project.
  bool is_own(const Namespace& space);

  Types& types() { return types_; }

  // The nodes and definitions visited so far, for tests of growth.
  [[nodiscard]] uint64_t steps() const {
    return steps_ + types_.steps() + facts_.steps() + setters_.steps();
  }

 private:
  void take(const FrontEnd& front_end);
  [[nodiscard]] std::span<const Diagnostic* const> diagnostics_in(const SourceFile& file) const;
  std::vector<Finding> run_rules(const Namespace& space, bool is_own);

  Types types_;
  ProjectFacts facts_{types_};
  Setters setters_{types_, facts_};
  LiteralChecker literals_{types_};

  const Project* project_ = nullptr;
  ModuleCode* code_ = nullptr;
  std::vector<const Diagnostic*> diagnostics_;  // By offset.
  bool has_errors_ = false;
  bool lacks_modules_ = false;
  absl::flat_hash_map<std::string, bool> is_own_module_;
  uint64_t steps_ = 0;
};

}  // namespace floe

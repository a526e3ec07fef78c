#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/check/finding.h"
#include "compiler/check/literal_checker.h"
#include "compiler/check/project_facts.h"
#include "compiler/check/setters.h"
#include "compiler/module_code/module_code.h"
#include "compiler/project/project.h"
#include "compiler/types/types.h"

namespace floe {

// What a rule works with. A rule is a function of this and a typed node or a file.
struct Inspection {
  const Project& project;
  ModuleCode& code;
  const Program& program;
  Types& types;
  ProjectFacts& facts;
  Setters& setters;
  LiteralChecker& literals;
  Findings& findings;
  bool has_errors = false;     // Whether the front end has found any.
  bool lacks_modules = false;  // A missing one may define or assign anything.
  size_t searched_choices =
      0;  // The values of enumerations among which this file seeks a near one.
  // Many calls may render a template that tests for the same absent name.
  absl::flat_hash_map<std::pair<const Scope*, std::string_view>, std::string> near_variables{};
  absl::flat_hash_map<std::string_view, bool> is_word_of_file{};

  [[nodiscard]] Span span(const TypedNode& node) const { return types.span(node); }
  // Whether modules are checked without a project, whose files may add to them.
  [[nodiscard]] bool is_library() const { return !project.checked_modules.empty(); }
  // Whether a compile may have a module of this name, or with "" a project, that is not loaded.
  [[nodiscard]] bool may_gain_module(std::string_view name) const {
    return (is_library() || lacks_modules) && name != "." && project.module_of(name) == nullptr;
  }
  // Whether a path such as `net/motd.j2` may lie in one of those.
  [[nodiscard]] bool may_gain_file(std::string_view path) const {
    return may_gain_module(path.substr(0, path.find('/')));
  }

  // Reports what fails a compile if `node` runs, and none of the doubts comes true. That is an
  // error if it fails every compile, and else a warning.
  Finding& fault(Lint lint, Diagnostic error, const TypedNode& node, Doubts doubts = 0) {
    const bool is_certain = node.always_runs && (doubts == 0 || (doubts & facts.doubts()) == 0);
    return is_certain ? findings.error(std::move(error)) : findings.warn(lint, std::move(error));
  }
};

}  // namespace floe

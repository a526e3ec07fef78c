#include "compiler/driver/workspace.h"

#include <algorithm>

#include "compiler/plan/errors.h"
#include "compiler/plan/planner.h"
#include "compiler/plan/program.h"

namespace floe {

std::optional<Project> Workspace::load(const ProjectRequest& request, const Limits& limits,
                                       SourceMap& sources, Diagnostics& diagnostics) {
  sources = files_.begin_compile(limits.nesting);
  return load_project(request, files_, sources, diagnostics);
}

std::shared_ptr<const Program> Workspace::plan(const Project& project, const Limits& limits,
                                               std::optional<uint64_t> shuffle_seed,
                                               Diagnostics& diagnostics) {
  if (!shuffle_seed && has_plan_of(project, limits)) {
    diagnostics.add_all(warnings_);
    return program_;
  }
  ++plans_;
  program_ = nullptr;
  const auto program = std::make_shared<Program>(limits);
  Diagnostics found;
  try {
    plan_project(project, shuffle_seed, *program, found);
  } catch (const LimitExceeded& limit) {
    found.add(limit_error(limit, program->spans.back()));
    program->calls.clear();
  }
  diagnostics.add_all(found.all());
  if (!shuffle_seed && !found.has_errors()) {
    program_ = program;
    policy_ = project.policy;
    warnings_ = found.all();
  }
  return program;
}

bool Workspace::has_plan_of(const Project& project, const Limits& limits) const {
  return program_ != nullptr && program_->constants.limits() == limits &&
         program_->schema.inheritance == project.dialect.inheritance &&
         std::ranges::equal(policy_, project.policy, &PolicyRule::says_the_same) &&
         std::ranges::equal(program_->namespaces, project.units, {}, &Namespace::unit);
}

}  // namespace floe

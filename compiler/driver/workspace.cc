#include "compiler/driver/workspace.h"

#include <algorithm>

#include "compiler/plan/errors.h"
#include "compiler/plan/planner.h"
#include "compiler/plan/replan.h"

namespace floe {
namespace {

// A program keeps each file that it has replaced. It is planned anew before those amount to more
// than this part of it, which for a small project is always.
constexpr size_t kSourcePerReplacedByte = 200;

bool mentions(const Diagnostic& diagnostic, const SourceFile& file) {
  return file.contains(diagnostic.span) ||
         std::ranges::any_of(diagnostic.notes,
                             [&](const Note& note) { return file.contains(note.span); });
}

}  // namespace

std::shared_ptr<const Program> Workspace::plan(const Project& project, const Limits& limits,
                                               std::optional<uint64_t> shuffle_seed,
                                               Diagnostics& diagnostics) {
  if (!shuffle_seed && update_program(project, limits)) {
    diagnostics.add_all(warnings_);
    return program_;
  }
  ++plans_;
  if (is_forked_) {
    std::ignore = new auto(program_);  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  }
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

bool Workspace::update_program(const Project& project, const Limits& limits) {
  if (program_ == nullptr || program_->constants.limits() != limits ||
      program_->schema.inheritance != project.dialect.inheritance ||
      !std::ranges::equal(policy_, project.policy, &PolicyRule::says_the_same) ||
      program_->namespaces.size() != project.units.size()) {
    return false;
  }
  std::vector<size_t> edited;
  size_t replaced_bytes = 0;
  for (size_t i = 0; i < project.units.size(); ++i) {
    const Unit& planned = program_->namespaces[i].unit;
    if (planned == project.units[i]) {
      continue;
    }
    const SourceFile& source = *planned.file->source;
    // Other compiles may still be using it.
    if (planned.name != project.units[i].name || program_.use_count() != 1 ||
        std::ranges::any_of(warnings_,
                            [&](const Diagnostic& warning) { return mentions(warning, source); })) {
      return false;
    }
    edited.push_back(i);
    replaced_bytes += source.text.size();
  }
  if (edited.empty()) {
    return true;
  }
  for (const auto& file : program_->replaced_files) {
    replaced_bytes += file->source->text.size();
  }
  size_t source_bytes = 0;
  for (const Unit& unit : project.units) {
    source_bytes += unit.file->source->text.size();
  }
  return replaced_bytes * kSourcePerReplacedByte <= source_bytes &&
         std::ranges::all_of(edited,
                             [&](size_t i) { return replan_file(*program_, i, project.units[i]); });
}

}  // namespace floe

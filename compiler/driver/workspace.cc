#include "compiler/driver/workspace.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "compiler/plan/errors.h"
#include "compiler/plan/planner.h"
#include "compiler/plan/replan.h"

namespace floe {
namespace {

// A program keeps the files that it has replaced. It is planned anew once those amount to more than
// this part of it.
constexpr size_t kSourcePerReplacedByte = 200;
// As in Diagnostic::settle_help().
constexpr std::ptrdiff_t kMostSuggestions = 200;

bool mentions(const Diagnostic& diagnostic, const SourceFile& file) {
  return file.contains(diagnostic.span) ||
         std::ranges::any_of(diagnostic.notes,
                             [&](const Note& note) { return file.contains(note.span); });
}

size_t source_bytes(const Project& project) {
  size_t bytes = 0;
  for (const Unit& unit : project.units) {
    bytes += unit.file->source->text.size();
  }
  return bytes;
}

// Its spans lie in project.yml, which each load reads anew.
bool is_of_policy(const Diagnostic& diagnostic) {
  return diagnostic.fault == Fault::kPrecedenceRule || diagnostic.fault == Fault::kPrecedenceCycle;
}

// Past that many, which errors get a suggestion depends on the order of planning.
bool has_too_many_errors(const std::vector<Diagnostic>& found) {
  return std::ranges::count(found, Severity::kError, &Diagnostic::severity) >= kMostSuggestions;
}

// Drops what follows from a syntax error, and puts the rest in an order that no edit history shows
// in.
void tidy(std::vector<Diagnostic>& found, const Project& project) {
  std::vector<Span> broken;
  for (const Unit& unit : project.units) {
    broken.insert(broken.end(), unit.syntax().broken.begin(), unit.syntax().broken.end());
  }
  std::ranges::sort(broken);
  std::erase_if(
      found, [&](const Diagnostic& diagnostic) { return starts_in_any(diagnostic.span, broken); });
  std::ranges::stable_sort(found, {}, [&](const Diagnostic& diagnostic) {
    const Span span = diagnostic.span;
    const std::string_view path =
        span.is_located() ? project.sources.position(span.begin).file->path : std::string_view();
    return std::tuple(path, span.begin, std::string_view(diagnostic.message));
  });
}

}  // namespace

std::shared_ptr<const Program> Workspace::plan(const Project& project, const Limits& limits,
                                               std::optional<uint64_t> shuffle_seed,
                                               Diagnostics& diagnostics,
                                               const Cancellation& cancellation) {
  if (!shuffle_seed && update_program(project, limits)) {
    if (project.tolerates_errors) {
      tidy(found_, project);
    }
    diagnostics.add_all(found_);
    return program_;
  }
  ++plans_;
  if (is_forked_) {
    std::ignore = new auto(program_);  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  }
  program_ = nullptr;
  auto program = std::make_shared<Program>(limits);
  Diagnostics found;
  bool is_whole = true;
  try {
    plan_project(project, shuffle_seed, cancellation, *program, found);
  } catch (const LimitExceeded& limit) {
    found.add(limit_error(limit, program->spans.back()));
    program->calls.clear();
    is_whole = false;
  }
  found_ = found.all();
  if (project.tolerates_errors) {
    tidy(found_, project);
    program = is_whole ? program : std::make_shared<Program>(limits);
  }
  diagnostics.add_all(found_);
  if (!shuffle_seed && is_whole && (project.tolerates_errors || !found.has_errors()) &&
      std::ranges::none_of(found_, is_of_policy)) {
    program_ = program;
    policy_ = project.policy;
  }
  return program;
}

bool Workspace::update_program(const Project& project, const Limits& limits) {
  if (program_ == nullptr || program_->constants.limits() != limits ||
      program_->tolerates_errors != project.tolerates_errors ||
      program_->schema.inheritance != project.dialect.inheritance ||
      !std::ranges::equal(policy_, project.policy, &PolicyRule::says_the_same) ||
      program_->namespaces.size() != project.units.size()) {
    return false;
  }
  std::vector<size_t> edited;
  size_t edited_bytes = 0;
  for (size_t i = 0; i < project.units.size(); ++i) {
    const Unit& planned = program_->namespaces[i].unit;
    if (planned == project.units[i]) {
      continue;
    }
    // Other compiles may still be using it.
    if (planned.name != project.units[i].name || program_.use_count() != 1) {
      return false;
    }
    edited.push_back(i);
    edited_bytes += planned.file->source->text.size();
  }
  if (edited.empty()) {
    return true;
  }
  // A file of any size may be planned again by itself. Its next version takes the same room.
  if (const size_t kept_bytes =
          replaced_bytes(*program_, edited.front()) + (edited.size() == 1 ? 0 : edited_bytes);
      kept_bytes != 0 && kept_bytes * kSourcePerReplacedByte > source_bytes(project)) {
    return false;
  }
  return std::ranges::all_of(edited, [&](size_t i) { return replan(i, project.units[i]); });
}

bool Workspace::replan(size_t space, const Unit& edited) {
  if (program_->tolerates_errors) {
    return !has_too_many_errors(found_) && replan_file(*program_, space, edited, found_) &&
           !has_too_many_errors(found_);
  }
  // A compile shows its warnings in the order of a whole plan, so an edit must leave them alone.
  const SourceFile& source = *program_->namespaces[space].unit.file->source;
  const size_t warnings = found_.size();
  return std::ranges::none_of(
             found_, [&](const Diagnostic& warning) { return mentions(warning, source); }) &&
         replan_file(*program_, space, edited, found_) && found_.size() == warnings;
}

}  // namespace floe

#include "compiler/cli/diff_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <tuple>

#include "compiler/cli/diff_side.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/scratch_folder.h"
#include "compiler/cli/terminal.h"
#include "compiler/report/changes_json.h"
#include "compiler/report/changes_text.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

using Sides = std::array<std::unique_ptr<DiffSide>, 2>;

Subject choose_subject(const Sides& sides, const Options& options) {
  const auto holds = [](Subject subject) {
    return [subject](const auto& side) { return side->file_subject() == subject; };
  };
  if (!options.compares_resources && std::ranges::none_of(sides, holds(Subject::kResources))) {
    return Subject::kInstances;
  }
  if (const auto* dump = std::ranges::find_if(sides, holds(Subject::kInstances));
      dump != sides.end()) {
    throw WrongCall(
        fmt::format("`{}` is a dump, which has no resources to compare", (*dump)->name()),
        "give the project, or the file that `floe export -j` writes");
  }
  return Subject::kResources;
}

// Both in one place, as a model may hold its own path.
bool compile(const Sides& sides, Subject subject) {
  const auto files = std::ranges::count_if(
      sides, [](const auto& side) { return side->file_subject().has_value(); });
  if (files == 2) return true;
  const ScratchFolder scratch;
  bool succeeded = true;
  for (const auto& side : sides) {
    if (!side->file_subject()) succeeded &= side->compile(subject, files == 0, scratch.path());
  }
  return succeeded;
}

}  // namespace

int diff_command(const Options& options, const Process& process) {
  Sides sides = {std::make_unique<DiffSide>(options.sides[kLeft], options, process),
                 std::make_unique<DiffSide>(options.sides[kRight], options, process)};
  const Subject subject = choose_subject(sides, options);
  if (!compile(sides, subject)) return kExitFault;
  StoredModel* const old_file = sides[kLeft]->stored();
  StoredModel* const new_file = sides[kRight]->stored();
  if (old_file != nullptr && new_file != nullptr &&
      !(old_file->knows_its_objects() && new_file->knows_its_objects())) {
    old_file->forget_objects();
    new_file->forget_objects();
  }

  const Snapshot old_model = sides[kLeft]->snapshot();
  const Snapshot new_model = sides[kRight]->snapshot();
  const Comparison comparison(old_model, new_model, {.has_variables = options.compares_variables});
  if (options.format == Format::kJson) {
    write_changes_json(comparison, subject, print_output);
  } else {
    write_changes(comparison, subject, output_colour(), print_output);
  }
  for (auto& side : sides) {
    // The system frees a model faster than its destructors do.
    if (process.exits_afterwards) std::ignore = side.release();
  }
  return comparison.is_same() ? kExitSuccess : kExitFault;
}

}  // namespace floe

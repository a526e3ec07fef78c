#include "compiler/diff/diff_command.h"

#include <fmt/core.h>

#include <memory>
#include <optional>
#include <tuple>

#include "compiler/diagnostics/terminal.h"
#include "compiler/diff/diff_side.h"
#include "compiler/diff/formats.h"
#include "compiler/diff/sides.h"
#include "compiler/driver/stack.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

void show_messages(const Sides& sides, const RunOptions& options) {
  for (const Side side : {kLeft, kRight}) {
    const SideResult& result = sides.result(side);
    if (!result.model) {
      print_error(fmt::format("`{}` does not compile", sides.name(side)));
      print_message("\n");
    }
    if (!result.model || options.settings.verbosity > 0) {
      print_message(options.shows_secrets ? result.messages
                                          : sides.find_secrets().mask(result.messages));
    }
  }
}

int show_changes(const Sides& sides, const DiffOptions& diff, const RunOptions& options) {
  const Snapshot old_model = sides.model(kLeft);
  const Snapshot new_model = sides.model(kRight);
  const Comparison comparison(old_model, new_model, {.has_variables = diff.has_variables});
  std::optional<Secrets> secrets;
  if (!options.shows_secrets && !comparison.is_same()) secrets = sides.find_secrets();
  Wording wording(comparison, sides.subject(), secrets ? &*secrets : nullptr, &sides.uploads());
  const ChangeList list = list_changes(wording, diff.patterns);
  const Grouping grouping =
      options.settings.extended_errors ? Grouping::kNone : Grouping::kOfEqualChanges;
  if (diff.format == Format::kJson) {
    write_json(wording, list, print_output);
  } else if (diff.format == Format::kMarkdown) {
    write_markdown(wording, list, grouping, print_output);
  } else {
    write_text(wording, list, grouping, output_colour(), print_output);
  }
  return list.empty() ? kExitSuccess : kExitChanged;
}

}  // namespace

int diff_command(const DiffOptions& diff, const RunOptions& options, const Process& process) {
  auto sides = std::make_unique<Sides>(find_operands(diff.operands), diff.has_resources,
                                       options.compilation.limits);
  const bool have_compiled = sides->compile(
      [&](const SideRequest& request) { return compile_side(request, options, process); },
      main_stack_bytes());
  show_messages(*sides, options);
  if (!have_compiled) return kExitNotCompared;
  sides->make_comparable();
  sides->remove_copies();
  const int status = show_changes(*sides, diff, options);
  // The system frees a model faster than its destructors do.
  if (process.exits_afterwards) std::ignore = sides.release();
  return status;
}

}  // namespace floe

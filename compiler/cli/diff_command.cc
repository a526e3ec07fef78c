#include "compiler/cli/diff_command.h"

#include <fmt/core.h>

#include <memory>
#include <optional>
#include <tuple>

#include "compiler/cli/diff_side.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/stack.h"
#include "compiler/cli/terminal.h"
#include "compiler/diff/formats.h"
#include "compiler/diff/sides.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

void show_messages(const Sides& sides, const Options& options) {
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

int show_changes(const Sides& sides, const Options& options) {
  const Snapshot old_model = sides.model(kLeft);
  const Snapshot new_model = sides.model(kRight);
  const Comparison comparison(old_model, new_model, {.has_variables = options.diff.has_variables});
  std::optional<Secrets> secrets;
  if (!options.shows_secrets && !comparison.is_same()) secrets = sides.find_secrets();
  Wording wording(comparison, sides.subject(), secrets ? &*secrets : nullptr, &sides.uploads());
  const ChangeList list = list_changes(wording, options.diff.patterns);
  const Grouping grouping =
      options.settings.extended_errors ? Grouping::kNone : Grouping::kOfEqualChanges;
  if (options.format == Format::kJson) {
    write_json(wording, list, print_output);
  } else if (options.format == Format::kMarkdown) {
    write_markdown(wording, list, grouping, print_output);
  } else {
    write_text(wording, list, grouping, output_colour(), print_output);
  }
  return list.empty() ? kExitSuccess : kExitChanged;
}

}  // namespace

int diff_command(const Options& options, const Process& process) {
  auto sides = std::make_unique<Sides>(find_operands(options.diff.operands),
                                       options.diff.has_resources, options.compilation.limits);
  const bool have_compiled = sides->compile(
      [&](const SideRequest& request) { return compile_side(request, options, process); },
      main_stack_bytes());
  show_messages(*sides, options);
  if (!have_compiled) return kExitNotCompared;
  sides->make_comparable();
  sides->remove_copies();
  const int status = show_changes(*sides, options);
  // The system frees a model faster than its destructors do.
  if (process.exits_afterwards) std::ignore = sides.release();
  return status;
}

}  // namespace floe

#include "compiler/cli/why_command.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>

#include "compiler/cli/exit_status.h"
#include "compiler/cli/run.h"
#include "compiler/cli/terminal.h"
#include "compiler/report/diagnostics.h"
#include "compiler/system/output_file.h"
#include "compiler/why/answer.h"

namespace floe {
namespace {

constexpr size_t kMostCreators = 10;

void show_errors(const Question& question) {
  print_message(
      render_all(question.diagnostics().all(), question.sources(), message_colour(), 1, {}));
}

}  // namespace

int why_command(const Options& options, const Process& process) {
  Question question(options.question, options.compilation.limits);
  if (question.diagnostics().has_errors()) {
    show_errors(question);
    return kExitWrongCall;
  }
  History history;
  auto run = std::make_unique<Run>(options, process);
  run->compile(&history);
  const Compilation& compilation = run->compilation();
  if (options.settings.verbosity > 0) print_message(compilation.output());
  print_message(run->render(run->diagnostics()));
  if (compilation.last_attempt() == nullptr) return kExitFault;

  const std::optional<Topic> topic =
      question.find_in(compilation.program(), *compilation.last_attempt());
  print_message(run->diagnostics().empty() ? "" : "\n");
  if (topic) {
    run->require_writable(topic->value.weight());
    write_answer(question.text(), *topic, compilation, history,
                 options.settings.extended_errors ? SIZE_MAX : kMostCreators, print_output);
  } else {
    show_errors(question);
  }
  const bool succeeded = topic && run->model() != nullptr;
  if (process.exits_afterwards) {
    std::ignore = run.release();  // The system frees a model faster than its destructors do.
  }
  return succeeded ? kExitSuccess : kExitFault;
}

}  // namespace floe

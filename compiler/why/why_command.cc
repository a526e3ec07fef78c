#include "compiler/why/why_command.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>

#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/render.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/driver/run.h"
#include "compiler/driver/scratch_project.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"
#include "compiler/why/answer.h"

namespace floe {
namespace {

constexpr size_t kMostCandidates = 10;

// Gives the error as it was shown.
Diagnostic show_error(const Question& question, const Secrets* secrets) {
  Diagnostic error =
      *std::ranges::find(question.diagnostics().all(), Severity::kError, &Diagnostic::severity);
  if (secrets != nullptr) mask_secrets(error, *secrets);
  print_message(render(error, question.sources(), message_colour()));
  return error;
}

// False if the model has no such value.
bool answer(Question& question, const Run& run, const History& history, Format kind,
            const RunOptions& options, const Process& process) {
  const bool is_whole = options.settings.extended_errors;
  const Secrets* secrets = options.shows_secrets ? nullptr : &run.secrets();
  ValueArena values(options.compilation.limits);
  Masker masker(secrets, values);
  const Sink sink = [&](std::string_view text) { print_output(process.as_shown(text)); };
  const std::unique_ptr<AnswerFormat> format =
      kind == Format::kJson ? make_json_format(sink, masker) : make_text_format(sink);

  const std::optional<Topic> topic =
      question.find_in(run.compilation(), std::bind_front(&Run::resource_id, &run),
                       is_whole ? SIZE_MAX : kMostCandidates);
  if (topic) {
    run.require_writable(topic->value.weight());
    write_answer(question.text(), *topic, run.compilation(), history, is_whole, masker, *format);
  } else {
    format->refuse(masker.text(question.text()), show_error(question, secrets));
  }
  return topic.has_value();
}

int compile_and_answer(const WhyOptions& why, const RunOptions& options, const Process& process) {
  Question question(why.question, options.compilation.limits);
  if (question.diagnostics().has_errors()) {
    show_error(question, nullptr);
    return kExitWrongCall;
  }
  History history;
  auto run = std::make_unique<Run>(options, process);
  run->compile(&history);
  const Compilation& compilation = run->compilation();
  if (options.settings.verbosity > 0) {
    print_message(options.shows_secrets ? compilation.output()
                                        : run->secrets().mask(compilation.output()));
  }
  print_message(run->render(run->diagnostics()));
  if (compilation.last_attempt() == nullptr) return kExitFault;

  print_message(run->diagnostics().empty() ? "" : "\n");
  const bool succeeded =
      answer(question, *run, history, why.format, options, process) && run->model() != nullptr;
  if (process.exits_afterwards) {
    std::ignore = run.release();  // The system frees a model faster than its destructors do.
  }
  return succeeded ? kExitSuccess : kExitFault;
}

}  // namespace

int why_command(const WhyOptions& why, const RunOptions& options, const Process& process) {
  const ScratchProject scratch(options, process);
  return compile_and_answer(why, scratch.options(), scratch.process());
}

}  // namespace floe

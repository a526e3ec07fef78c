#include "compiler/diff/crosscheck_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/text_rules.h"
#include "compiler/diagnostics/counted.h"
#include "compiler/diff/disagreements.h"
#include "compiler/diff/model_file.h"
#include "compiler/driver/hand_over.h"
#include "compiler/driver/scratch_project.h"
#include "compiler/driver/workspace.h"
#include "compiler/system/child_process.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/files.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostShown = 20;

// What floe_inmanta/record.py has written of one compile.
struct Record {
  ModelFile model;
  ModelFile resources;
  Value summary;
};

std::string indented(std::string_view text) {
  std::string result;
  for (size_t end = 0; !text.empty(); text.remove_prefix(end)) {
    end = std::min(text.find('\n'), text.size() - 1) + 1;
    result.append("  ").append(text.substr(0, end));
  }
  return result;
}

// Empty after a failure. Either way it prints the outcome.
std::optional<Record> record(const std::string& compiler, const fs::path& interpreter,
                             const ScratchProject& scratch, Secrets& secrets) {
  const RunOptions& options = scratch.options();
  const fs::path& results = scratch.copy().folder();
  Child child = scratch.copy().python_child(python_command(interpreter, "floe_inmanta.record"));
  child.folder = fs::current_path();
  child.variables["FLOE_COMPILER"] = "0";  // Or floe might be compared with itself.
  child.add({compiler, results, "-f", options.compilation.project.main_file});
  if (options.settings.environment) child.add({"-e", *options.settings.environment});
  const ChildResult result = run_child(child);
  for (const auto& [id, password] : scratch.copy().passwords()) secrets.add(password);
  const auto shown = [&](const std::string& text) {
    return scratch.process().as_shown(options.shows_secrets ? text : secrets.mask(text));
  };
  if (options.settings.verbosity > 0) print_message(shown(result.output));
  if (!result.succeeded()) {
    const std::string error =
        read_bytes(results / "error.txt")
            .value_or(fmt::format("{}it ended with status {}\n", result.output, result.status));
    print_output(fmt::format("{} failed:\n{}", compiler, indented(shown(error))));
    return std::nullopt;
  }
  const Limits& limits = options.compilation.limits;
  Record found{read_model_file(results / "model.json", limits, ExportDetail::kExact),
               read_model_file(results / "resources.json", limits, ExportDetail::kExact),
               {}};
  found.summary = read_json_file(results / "summary.json", found.model.model->values());
  secrets.add_model(found.model.model->snapshot());
  secrets.add_model(found.resources.model->snapshot());
  print_output(fmt::format("{:13} {} instances, {} resources, compiled in {:.2f} s of CPU\n",
                           compiler + ":", found.model.model->snapshot().instances.size(),
                           found.resources.model->snapshot().instances.size(),
                           found.summary.as_dict().find("seconds")->as_float()));
  return found;
}

RelationOrders orders_in(Value summary) {
  RelationOrders orders;
  for (const auto& [field, order] : summary.as_dict().find("orders")->as_dict().entries()) {
    RelationOrder& entry = orders[field.as_string()];
    entry.relation = order.as_dict().find("relation")->as_string();
    for (const Value read : order.as_dict().find("reads")->as_list()) {
      entry.reads.emplace_back(read.as_string());
    }
  }
  return orders;
}

// A length, a hash or a failure that follows from such a string does not show its cause.
void point_to_misread_string(const ScratchProject& scratch, const Process& process) {
  const RunOptions& options = scratch.options();
  ProjectRequest request = options.compilation.project;
  request.python_path = process.python_environment().python_path;
  Workspace workspace;
  SourceMap sources;
  Diagnostics diagnostics;  // The compiles have told of them.
  const std::shared_ptr<const Project> project =
      workspace.load(request, options.compilation.limits, sources, diagnostics);
  if (project == nullptr) return;
  Findings findings;
  for (const Unit& unit : project->units) check_text_is_ascii(*unit.file->source, findings);
  const std::vector<Finding> found = std::move(findings).take();
  if (found.empty()) return;
  const Diagnostic& first = found.front().diagnostic;
  print_output(
      fmt::format("note: this may be the cause: at {}, {}, and floe as it is written\n"
                  "help: `floe check` lists such strings\n",
                  scratch.process().as_shown(sources.location(first.span)), first.message));
}

}  // namespace

int crosscheck_command(const RunOptions& options, const Process& process) {
  const fs::path interpreter = process.require_interpreter("`floe crosscheck` needs Python");
  if (const auto root = find_project_root(options.compilation.project); !root.ok()) {
    throw CommandError(std::string(root.status().message()));
  }
  // The plugins run in the children, so an interpreter of this process need not enter the copy.
  ScratchProject scratch(options, Process());
  Secrets secrets;
  const std::optional<Record> theirs = record("inmanta-core", interpreter, scratch, secrets);
  scratch.renew();
  const std::optional<Record> ours = record("floe", interpreter, scratch, secrets);
  if (!theirs || !ours) {
    if (theirs || ours) point_to_misread_string(scratch, process);
    return kExitFault;
  }

  const std::array models = {theirs->model.model->snapshot(), ours->model.model->snapshot()};
  const std::array exports = {theirs->resources.model->snapshot(),
                              ours->resources.model->snapshot()};
  const Comparison of_models(models[kLeft], models[kRight], {.has_variables = true});
  const Comparison of_exports(exports[kLeft], exports[kRight], {});
  const Secrets* masked = options.shows_secrets ? nullptr : &secrets;
  Wording instances(of_models, Subject::kInstances, masked);
  Wording resources(of_exports, Subject::kResources, masked);
  const Disagreements found =
      find_disagreements(instances, resources, orders_in(ours->summary),
                         options.settings.extended_errors ? SIZE_MAX : kMostShown);
  for (const Disagreement& next : found.shown) {
    print_output(fmt::format("{}\n  inmanta-core: {}\n  floe:         {}\n", next.subject,
                             next.sides[kLeft], next.sides[kRight]));
    for (const std::string& note : next.notes)
      print_output(fmt::format("  note: {}\n", scratch.process().as_shown(note)));
  }
  if (found.count != 0) point_to_misread_string(scratch, process);
  const size_t hidden = found.count - found.shown.size();
  print_output(fmt::format("{}{}\n",
                           found.count == 0 ? "no differences" : counted(found.count, "difference"),
                           hidden == 0 ? "" : fmt::format(" (-X shows the other {})", hidden)));
  return found.count == 0 ? kExitSuccess : kExitFault;
}

}  // namespace floe

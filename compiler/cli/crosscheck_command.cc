#include "compiler/cli/crosscheck_command.h"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compiler/cli/child_process.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/model_file.h"
#include "compiler/cli/scratch_folder.h"
#include "compiler/project/file_reader.h"
#include "compiler/report/disagreements.h"
#include "compiler/report/wording.h"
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
                             const Options& options) {
  const ScratchFolder results;
  const ProjectRequest& project = options.compilation.project;
  Child child{
      .words = python_command(interpreter, "floe_inmanta.record"),
      .folder = project.path.empty() ? "." : project.path,
      .variables = {{"FLOE_COMPILER", "0"},    // Or floe might be compared with itself.
                    {"PYTHONHASHSEED", "0"}},  // The exporter lists references in a set's order.
  };
  child.add({compiler, results.path(), "-f", project.main_file});
  if (options.settings.environment) child.add({"-e", *options.settings.environment});
  const ChildResult result = run_child(child);
  if (options.settings.verbosity > 0) print_message(result.output);
  if (!result.succeeded()) {
    const std::string error =
        read_bytes(results.path() / "error.txt")
            .value_or(fmt::format("{}it ended with status {}", result.output, result.status));
    print_output(fmt::format("{} failed:\n{}\n", compiler, indented(error)));
    return std::nullopt;
  }
  const Limits& limits = options.compilation.limits;
  Record found{read_model_file(results.path() / "model.json", limits, ExportDetail::kExact),
               read_model_file(results.path() / "resources.json", limits, ExportDetail::kExact),
               {}};
  found.summary = read_json_file(results.path() / "summary.json", found.model.model->values());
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

}  // namespace

int crosscheck_command(const Options& options, const Process& process) {
  const fs::path interpreter = process.require_interpreter("`floe crosscheck` needs Python");
  if (const auto root = find_project_root(options.compilation.project); !root.ok()) {
    throw CommandError(std::string(root.status().message()));
  }
  const std::optional<Record> theirs = record("inmanta-core", interpreter, options);
  const std::optional<Record> ours = record("floe", interpreter, options);
  if (!theirs || !ours) return kExitFault;

  const std::array models = {theirs->model.model->snapshot(), ours->model.model->snapshot()};
  const std::array exports = {theirs->resources.model->snapshot(),
                              ours->resources.model->snapshot()};
  const Disagreements found =
      find_disagreements(Comparison(models[kLeft], models[kRight], {.has_variables = true}),
                         Comparison(exports[kLeft], exports[kRight], {}), orders_in(ours->summary),
                         options.settings.extended_errors ? SIZE_MAX : kMostShown);
  for (const Disagreement& next : found.shown) {
    print_output(fmt::format("{}\n  inmanta-core: {}\n  floe:         {}\n", next.subject,
                             next.sides[kLeft], next.sides[kRight]));
    for (const std::string& note : next.notes) print_output(fmt::format("  note: {}\n", note));
  }
  const size_t hidden = found.count - found.shown.size();
  print_output(fmt::format("{}{}\n",
                           found.count == 0 ? "no differences" : counted(found.count, "difference"),
                           hidden == 0 ? "" : fmt::format(" (-X shows the other {})", hidden)));
  return found.count == 0 ? kExitSuccess : kExitFault;
}

}  // namespace floe

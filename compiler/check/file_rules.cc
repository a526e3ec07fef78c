#include "compiler/check/file_rules.h"

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/template_rules.h"
#include "compiler/check/template_trace.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/project/file_reader.h"
#include "compiler/types/operator_types.h"
#include "model/operations/text.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::string suggest_neighbour(const Files& files, const fs::path& missing) {
  std::vector<std::string> names;
  for (const fs::path& entry : files.sorted_entries(missing.parent_path())) {
    names.push_back(entry.filename());
  }
  return did_you_mean(missing.filename().native(),
                      std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

void check_named_file(Inspection& in, const TypedNode& call) {
  const std::string_view plugin = in.types.callee(call.as<CallNode>());
  const bool is_template = plugin == "std::template";
  const bool is_folder = plugin == "std::list_files";
  if (!is_template && !is_folder && plugin != "std::source" && plugin != "std::file") return;
  const TypedNode* argument = path_argument(call);
  if (argument == nullptr || !argument->type.literal.is(Value::Tag::kString)) return;

  const std::string_view text = argument->type.literal.as_string();
  const std::string_view folder = is_template ? "templates" : "files";
  const std::optional<fs::path> path = in.code.locate(folder, text, call.scope->space->name());
  if (path && path->empty()) return;
  const Files& files = in.project.files;
  if (path && files.is_present(*path) && files.is_folder(*path) == is_folder) {
    if (const TemplateFile* file = is_template ? in.code.template_at(*path) : nullptr) {
      check_template(in, call, *file);
    }
    return;
  }
  if (in.may_gain_file(text)) return;

  Diagnostic error = Diagnostic::error(Fault::kPlugin, in.span(*argument),
                                       fmt::format("there is no {} {}",
                                                   is_template ? "template"
                                                   : is_folder ? "folder"
                                                               : "file",
                                                   describe_string(text)));
  if (path) {
    error.with_label(fmt::format("it would be `{}`", display_path(*path, in.project.root)))
        .with_search_for_help([&files, path] { return suggest_neighbour(files, *path); });
  } else {
    error.with_help(fmt::format(
        "begin it with an imported module's name, or with `/` for the project's `{}` folder",
        folder));
  }
  in.fault(Lint::kMissingFile, std::move(error), call, doubts_of_operands(call));
}

}  // namespace floe

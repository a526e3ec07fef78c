#include "compiler/project/module_folder.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/str_replace.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/project/project.h"
#include "compiler/project/settings.h"
#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

std::optional<ModuleFolder> module_in(const fs::path& folder) {
  if (!is_present(folder / "model" / "_init.cf")) return std::nullopt;
  if (is_present(folder / "module.yml")) {
    const SourceFile file("", read_bytes(folder / "module.yml").value_or(""), 1);
    Diagnostics told_on_import;
    const std::optional<ModuleManifest> manifest = parse_module_yml(file, told_on_import);
    return ModuleFolder{manifest ? manifest->name : folder.filename().native(), folder, {}};
  }
  if (!is_present(folder / "setup.cfg")) return std::nullopt;
  // Only an installed module has its model inside its package.
  if (!is_folder(folder / "inmanta_plugins")) {
    return ModuleFolder{folder.filename(), folder, folder};
  }
  const SourceFile file("", read_bytes(folder / "setup.cfg").value_or(""), 1);
  const std::string name =
      absl::StrReplaceAll(std::string(find_setting(file.text, "[metadata]", "name")),
                          {{"inmanta-module-", ""}, {"inmanta_module_", ""}, {"-", "_"}});
  return ModuleFolder{name, folder, folder / "inmanta_plugins" / name};
}

bool can_be_imported(const std::string& name) {
  const SourceFile text("", name, 1);
  const Token token = Lexer(text).next();
  return token.kind == TokenKind::kName && token.text == name && name.find('-') == name.npos;
}

void add_files(const Files& files, const std::string& space, const fs::path& folder,
               std::map<std::string, fs::path>& found) {
  if (!files.is_present(folder / "_init.cf")) return;
  found[space] = folder / "_init.cf";
  for (const fs::path& entry : files.sorted_entries(folder)) {
    const std::string stem = entry.stem();
    if (stem == "_init" || !can_be_imported(stem)) continue;
    const std::string inner = std::string(space).append("::").append(stem);
    if (entry.extension() == ".cf") found.emplace(inner, entry);
    if (!entry.has_extension()) add_files(files, inner, entry, found);
  }
}

}  // namespace

std::optional<ModuleFolder> find_module_folder(const fs::path& path) {
  std::error_code error;
  const fs::path start = fs::canonical(path.empty() ? "." : path, error);
  const bool is_file = !is_folder(start);
  for (fs::path folder = start; !error && !is_present(folder / kProjectFile);
       folder = folder.parent_path()) {
    if (std::optional<ModuleFolder> module = module_in(folder)) {
      // A test's model is no part of its module.
      return !is_file || *start.lexically_relative(folder).begin() == "model" ? module
                                                                              : std::nullopt;
    }
    if ((!path.empty() && !is_file) || folder == folder.root_path()) break;
  }
  return std::nullopt;
}

std::map<std::string, fs::path> model_files(const std::string& module, const fs::path& root,
                                            const Files& files) {
  std::map<std::string, fs::path> found;
  add_files(files, module, root / "model", found);
  return found;
}

}  // namespace floe

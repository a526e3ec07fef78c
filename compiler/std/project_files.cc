#include "compiler/std/project_files.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <fstream>
#include <system_error>

#include "compiler/std/plugin_error.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {

namespace fs = std::filesystem;

ProjectFiles::ProjectFiles(const Project& project) : project_(&project) {
  std::error_code ignored;  // Then paths stay relative.
  start_ = fs::current_path(ignored);
  root_ = start_ / project.root;
}

fs::path ProjectFiles::locate(std::string_view path, std::string_view caller) const {
  if (path.find('\0') != std::string_view::npos) {
    throw PluginError("the path " + describe_string(path) + " holds a zero byte");
  }
  const size_t slash = std::min(path.find('/'), path.size());
  const std::string_view rest = path.substr(std::min(slash + 1, path.size()));
  if (slash == 0) {
    return root_ / "files" / rest;
  }
  const std::string_view name =
      path.starts_with("./") ? caller.substr(0, caller.find(':')) : path.substr(0, slash);
  const auto module = std::ranges::find(project_->modules, name, &Module::name);
  if (module == project_->modules.end() || module->root.empty()) {
    throw PluginError(
        "the path " + describe_string(path) + " is in no imported module",
        "begin it with a module's name, or with `/` for the project's `files` folder");
  }
  return start_ / module->root / "files" / rest;
}

const std::string& ProjectFiles::text(const fs::path& file) {
  const auto found = texts_.find(file);
  return found != texts_.end() ? found->second
                               : texts_.emplace(file, read_text(file)).first->second;
}

const std::vector<std::string>& ProjectFiles::names(const fs::path& folder) {
  if (const auto found = listings_.find(folder); found != listings_.end()) {
    return found->second;
  }
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->is_regular_file(ignored)) {
      names.push_back(entry->path().filename());
    }
  }
  if (error || !std::ranges::all_of(names, is_utf8)) {
    throw PluginError("cannot list `" + folder.lexically_normal().string() +
                      "`: " + (error ? error.message() : "a name is not UTF-8"));
  }
  return listings_[folder] = std::move(names);
}

void require_file(const fs::path& file) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
    throw PluginError("there is no file `" + file.lexically_normal().string() + "`");
  }
}

std::string read_text(const fs::path& file) {
  require_file(file);
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  std::string text(error ? 0 : size, '\0');
  if (error || !std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw PluginError("cannot read `" + file.lexically_normal().string() + "`");
  }
  if (!is_utf8(text)) {
    throw PluginError("the file `" + file.lexically_normal().string() + "` is not UTF-8");
  }
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  return text;
}

}  // namespace floe::stdlib

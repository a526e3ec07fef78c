#include "compiler/project/python_environment.h"

#include <dirent.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/settings.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

// Sorted. These folders have hundreds of entries and every start reads them, so this avoids the
// path that std::filesystem would build for each.
std::vector<std::string> names_in(const fs::path& folder, bool (*is_wanted)(std::string_view)) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  if (stream == nullptr) return names;
  while (const dirent* entry = readdir(stream.get())) {
    if (is_wanted(entry->d_name)) names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

std::optional<fs::path> find_site_packages(const fs::path& prefix) {
  const auto is_python = [](std::string_view name) { return name.starts_with("python3"); };
  for (const std::string& name : names_in(prefix / "lib", is_python)) {
    std::error_code error;
    const fs::path library = prefix / "lib" / name;
    // Conda adds `python3.1` as a link.
    if (!fs::is_symlink(library, error) && is_folder(library / "site-packages")) {
      return library / "site-packages";
    }
  }
  return std::nullopt;
}

void add_folder(const fs::path& folder, std::vector<fs::path>& path) {
  if (std::ranges::find(path, folder) == path.end() && is_folder(folder)) path.push_back(folder);
}

// Each line of a `.pth` file is a folder, a comment, or code that only Python could run.
void add_listed_folders(const fs::path& file, std::vector<fs::path>& path) {
  const std::string text = read_bytes(file).value_or("");
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    if (line[0] == '#' || absl::StartsWith(line, "import ")) continue;
    const std::string folder(absl::StripTrailingAsciiWhitespace(line));
    add_folder((file.parent_path() / folder).lexically_normal(), path);
  }
}

// setuptools may write an import hook in place of a folder, with a line such as
// `MAPPING = {'inmanta_plugins': '/src/a/inmanta_plugins'}`.
void add_mapped_folders(const fs::path& finder, std::vector<fs::path>& path) {
  const std::string text = read_bytes(finder).value_or("");
  for (const auto line : absl::StrSplit(text, '\n')) {
    if (!absl::StartsWith(line, "MAPPING")) continue;
    for (const auto quoted : absl::StrSplit(line, '\'')) {
      const size_t package = quoted.rfind("/inmanta_plugins");
      if (package != quoted.npos) add_folder(std::string(quoted.substr(0, package)), path);
    }
  }
}

void add_site(const fs::path& site_packages, std::vector<fs::path>& path) {
  add_folder(site_packages, path);
  const auto extends_path = [](std::string_view name) {
    return name.ends_with(".pth") ||
           (name.starts_with("__editable__") && name.ends_with("_finder.py"));
  };
  for (const std::string& name : names_in(site_packages, extends_path)) {
    (name.ends_with(".pth") ? add_listed_folders : add_mapped_folders)(site_packages / name, path);
  }
}

std::optional<PythonEnvironment> environment_at(const fs::path& prefix) {
  PythonEnvironment environment{.interpreter = prefix / "bin/python", .python_path = {}};
  if (!is_present(environment.interpreter)) environment.interpreter += "3";
  if (!is_present(environment.interpreter)) return std::nullopt;
  const std::optional<fs::path> site_packages = find_site_packages(prefix);
  if (!site_packages) return std::nullopt;
  add_site(*site_packages, environment.python_path);

  const std::string settings = read_bytes(prefix / "pyvenv.cfg").value_or("");
  if (means_true(find_setting(settings, "", "include-system-site-packages"))) {
    const fs::path base = fs::path(find_setting(settings, "", "home")).parent_path();
    add_site(base / site_packages->lexically_relative(prefix), environment.python_path);
  }
  return environment;
}

}  // namespace

std::optional<PythonEnvironment> find_python_environment(const fs::path& executable) {
  const fs::path own_prefix = executable.parent_path().parent_path();
  const char* const own = own_prefix.c_str();
  for (const char* prefix : std::initializer_list<const char*>{own, std::getenv("VIRTUAL_ENV"),
                                                               std::getenv("CONDA_PREFIX")}) {
    if (prefix == nullptr || *prefix == '\0') continue;
    std::error_code error;
    if (auto environment = environment_at(fs::absolute(prefix, error))) return environment;
  }
  return std::nullopt;
}

}  // namespace floe

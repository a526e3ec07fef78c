#include "compiler/project/python_environment.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/settings.h"
#include "compiler/system/variables.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

fs::path absolute_path(const fs::path& path) {
  std::error_code error;
  return fs::absolute(path.empty() ? "." : path, error).lexically_normal();
}

// Such as `python3.13`. Empty if the prefix has no packages.
std::string find_version(const fs::path& prefix) {
  const auto is_python = [](std::string_view name) { return name.starts_with("python3."); };
  for (const std::string& name : names_in(prefix / "lib", is_python)) {
    std::error_code error;
    const fs::path library = prefix / "lib" / name;
    // Conda adds `python3.1` as a link.
    if (!fs::is_symlink(library, error) &&
        (is_folder(library / "site-packages") || is_folder(library / "dist-packages"))) {
      return name;
    }
  }
  return "";
}

fs::path user_base() {
  const std::string chosen = environment_variable("PYTHONUSERBASE");
  return chosen.empty() ? fs::path(environment_variable("HOME")) / ".local" : absolute_path(chosen);
}

void add_site(const fs::path& site_packages, std::vector<fs::path>& path);

void add_folder(const fs::path& folder, std::vector<fs::path>& path) {
  if (std::ranges::find(path, folder) == path.end() && is_folder(folder)) path.push_back(folder);
}

// An orchestrator's environment for the compiler inherits from the server's with such calls.
void add_inherited_sites(std::string_view code, std::vector<fs::path>& path) {
  constexpr std::string_view kCall = "site.addsitedir(";
  for (size_t at = code.find(kCall); at != std::string_view::npos; at = code.find(kCall)) {
    code.remove_prefix(at + kCall.size());
    if (code.starts_with('"') || code.starts_with('\'')) {
      const fs::path site = code.substr(1, code.find(code.front(), 1) - 1);
      if (std::ranges::count(path, site) == 0) add_site(site, path);
    }
  }
}

// Each line of a `.pth` file is a folder, a comment, or code.
void add_listed_folders(const fs::path& file, std::vector<fs::path>& path) {
  const std::string text = read_bytes(file).value_or("");
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    const std::string entry(absl::StripTrailingAsciiWhitespace(line));
    if (entry.starts_with("import ")) {
      add_inherited_sites(entry, path);
    } else if (!entry.starts_with('#')) {
      add_folder((file.parent_path() / entry).lexically_normal(), path);
    }
  }
}

void add_site(const fs::path& site_packages, std::vector<fs::path>& path) {
  add_folder(site_packages, path);
  const auto extends_path = [](std::string_view name) { return name.ends_with(".pth"); };
  for (const std::string& name : names_in(site_packages, extends_path)) {
    add_listed_folders(site_packages / name, path);
  }
}

void add_sites(const fs::path& prefix, const std::string& version, std::vector<fs::path>& path) {
  add_site(prefix / "lib" / version / "site-packages", path);
  add_site(prefix / "lib" / version / "dist-packages", path);  // Debian's.
}

// What every interpreter outside a virtual environment has.
void add_shared_sites(const fs::path& prefix, const std::string& version,
                      std::vector<fs::path>& path) {
  if (environment_variable("PYTHONNOUSERSITE").empty()) add_sites(user_base(), version, path);
  add_sites(prefix / "local", version, path);
  add_sites(prefix, version, path);
}

std::vector<fs::path> folders_in(const char* name) {
  std::vector<fs::path> folders;
  if (const std::string list = environment_variable(name); !list.empty()) {
    for (const auto folder : absl::StrSplit(list, ':')) {
      add_folder(absolute_path(std::string(folder)), folders);
    }
  }
  return folders;
}

std::optional<PythonEnvironment> environment_at(const fs::path& prefix) {
  if (prefix.empty()) return std::nullopt;
  const fs::path root = absolute_path(prefix);
  PythonEnvironment environment{root / "bin/python", folders_in("PYTHONPATH")};
  if (!is_present(environment.interpreter)) environment.interpreter += "3";
  const std::string version = is_present(environment.interpreter) ? find_version(root) : "";
  if (version.empty()) return std::nullopt;

  const absl::StatusOr<std::string> settings = read_bytes(root / "pyvenv.cfg");
  if (!settings.ok()) {
    add_shared_sites(root, version, environment.python_path);
    return environment;
  }
  add_sites(root, version, environment.python_path);
  if (means_true(find_setting(*settings, "", "include-system-site-packages"))) {
    add_shared_sites(fs::path(find_setting(*settings, "", "home")).parent_path(), version,
                     environment.python_path);
  }
  return environment;
}

// For a prefix that has packages but no interpreter, as after `pip install --user`.
std::optional<PythonEnvironment> environment_for(const fs::path& prefix) {
  const std::string version = find_version(prefix);
  for (const fs::path& folder : version.empty() ? std::vector<fs::path>() : folders_in("PATH")) {
    if (is_present(folder / version)) {
      PythonEnvironment environment{folder / version, folders_in("PYTHONPATH")};
      add_shared_sites(folder.parent_path(), version, environment.python_path);
      return environment;
    }
  }
  return std::nullopt;
}

bool extends(const PythonEnvironment& inner, const PythonEnvironment& outer) {
  return std::ranges::all_of(outer.python_path, [&](const fs::path& wanted) {
    return std::ranges::any_of(inner.python_path, [&](const fs::path& folder) {
      std::error_code error;
      return fs::equivalent(folder, wanted, error);
    });
  });
}

// With sys.path as `site` would make it.
PythonEnvironment choose_environment(const fs::path& executable) {
  const fs::path own_prefix = executable.parent_path().parent_path();
  const fs::path active_prefix = environment_variable("VIRTUAL_ENV");
  const std::optional<PythonEnvironment> own = environment_at(own_prefix);
  std::optional<PythonEnvironment> found =
      active_prefix == own_prefix ? std::nullopt : environment_at(active_prefix);
  if (own && !(found && extends(*found, *own))) return *own;
  if (!found) found = environment_at(environment_variable("CONDA_PREFIX"));
  if (!found) found = environment_for(own_prefix);
  if (!found) found = environment_for(user_base());
  return found ? *found : PythonEnvironment{{}, folders_in("PYTHONPATH")};
}

// Removes the next string literal from a line of Python, and gives its text.
std::optional<std::string_view> take_string(std::string_view& line) {
  const size_t begin = line.find_first_of("'\"");
  const size_t end = begin == line.npos ? line.npos : line.find(line[begin], begin + 1);
  if (end == line.npos) return std::nullopt;
  const std::string_view text = line.substr(begin + 1, end - begin - 1);
  line.remove_prefix(end + 1);
  return text;
}

// setuptools may write an import hook in place of a folder, with a line such as
// `MAPPING = {'inmanta_plugins.a': '/src/a/inmanta_plugins/a'}`.
void add_mapped_folders(const fs::path& finder, std::vector<fs::path>& path) {
  const std::string text = read_bytes(finder).value_or("");
  for (const auto whole : absl::StrSplit(text, '\n')) {
    std::string_view line(whole.data(), whole.size());
    if (!line.starts_with("MAPPING")) continue;
    while (const std::optional<std::string_view> package = take_string(line)) {
      fs::path folder = take_string(line).value_or("");
      const std::string_view top = package->substr(0, package->find('.'));
      if (top != "inmanta" && top != "inmanta_plugins") continue;
      for (auto dots = std::ranges::count(*package, '.'); dots >= 0; --dots) {
        folder = folder.parent_path();
      }
      add_folder(folder, path);
    }
  }
}

}  // namespace

std::vector<fs::path> search_path_for(const std::vector<fs::path>& sys_path) {
  const auto is_finder = [](std::string_view name) {
    return name.starts_with("__editable__") && name.ends_with("_finder.py");
  };
  std::vector<fs::path> path = sys_path;
  for (const fs::path& folder : sys_path) {
    if (!folder.filename().native().ends_with("-packages")) continue;
    for (const std::string& name : names_in(folder, is_finder))
      add_mapped_folders(folder / name, path);
  }
  return path;
}

PythonEnvironment find_python_environment(const fs::path& executable) {
  PythonEnvironment environment = choose_environment(executable);
  environment.python_path = search_path_for(environment.python_path);
  return environment;
}

}  // namespace floe

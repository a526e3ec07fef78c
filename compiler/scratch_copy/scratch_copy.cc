#include "compiler/scratch_copy/scratch_copy.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <fstream>
#include <system_error>
#include <utility>

#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/scratch_copy/records.h"
#include "compiler/std/password_file.h"
#include "compiler/system/command_error.h"
#include "compiler/system/git.h"
#include "compiler/system/variables.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Access = Mirror::Access;
using stdlib::kPasswordFile;

constexpr const char* kPackages = "inmanta_plugins";
constexpr Mirror::Budget kForPython = {200, int64_t{64} << 20};
constexpr Mirror::Budget kForProgram = {20'000, int64_t{4} << 30};
constexpr Mirror::Budget kAroundProgram = {1'000, int64_t{64} << 20};

// The records of a copy's `places` file.
enum Place : uint8_t { kRoot, kTwinRoot, kProject, kPlaceCount };

std::vector<std::string> write_places(const fs::path& folder, const Original& original) {
  std::vector<std::string> places = {original.root(), original.twin_root, original.folder};
  fs::create_directory(folder);
  write_records(folder / "places", places);
  return places;
}

std::vector<std::string> read_places(const fs::path& folder) {
  std::vector<std::string> places = read_records(folder / "places");
  if (places.size() != kPlaceCount)
    throw CommandError("`" + folder.string() + "` is no scratch copy");
  return places;
}

void write_text(const fs::path& file, const std::string& text) {
  fs::remove(file);  // It may be read-only.
  if (!(std::ofstream(file) << text << std::flush)) {
    throw CommandError("cannot write `" + file.string() + "`");
  }
}

}  // namespace

fs::path Original::root() const { return find_work_tree(folder).value_or(folder); }

ScratchCopy::ScratchCopy(fs::path folder, const std::vector<std::string>& places)
    : folder_(std::move(folder)),
      root_(places[kRoot]),
      twin_root_(places[kTwinRoot]),
      mirror_(folder_, root_),
      project_(mirror_.mirrored(places[kProject])) {}

ScratchCopy::ScratchCopy(const fs::path& folder) : ScratchCopy(folder, read_places(folder)) {}

ScratchCopy::ScratchCopy(const fs::path& folder, const Original& original)
    : ScratchCopy(folder, write_places(folder, original)) {
  mirror_.make_folder(original.folder);  // Even if it is a Python environment too.
  if (original.tree) changes_ = show_revision(mirror_, root_, *original.tree, folder_);
  mirror_.provide(project_.native(), Access::kList, /*follows_link=*/true);
  // The folder of a lone model file may be a whole home.
  if (is_present(project_ / kProjectFile)) {
    project_ = mirror_.include(project_);
    include_modules();
  } else {
    mirror_.include(project_ / "files");
  }
  work_in(project_);
}

void ScratchCopy::include_modules() {
  SourceMap sources;
  Diagnostics diagnostics;  // The compile reports them.
  const fs::path path = project_ / kProjectFile;
  const SourceFile* file = FileReader(project_, sources, diagnostics).read(path);
  const std::optional<ProjectManifest> manifest =
      file == nullptr ? std::nullopt : parse_project_yml(*file, diagnostics);
  if (!manifest) return;
  std::vector<std::pair<std::string, std::string>> absolute_paths;
  for (const std::string& folder : manifest->module_path) {
    mirror_.include((project_ / folder).lexically_normal());
    if (folder.starts_with('/')) absolute_paths.emplace_back(folder, mirror_.mirrored(folder));
  }
  if (!absolute_paths.empty()) write_text(path, absl::StrReplaceAll(file->text, absolute_paths));
}

fs::path ScratchCopy::main_file(const fs::path& file) {
  const fs::path copy = file.is_absolute() ? mirror_.mirrored(file) : file;
  mirror_.provide((project_ / copy).native(), Access::kRead, /*follows_link=*/true);
  return copy;
}

fs::path ScratchCopy::path_to_read(const fs::path& path) {
  fs::path own =
      mirror_.provide(path.native(), Access::kRead, /*follows_link=*/true).value_or(path);
  if (is_folder(own)) mirror_.provide(own.native(), Access::kList, /*follows_link=*/true);
  return own;
}

fs::path ScratchCopy::import_folder(const fs::path& folder) {
  std::error_code ignored;
  std::string path = mirror_.original((start_ / folder).native());
  const std::string real = fs::weakly_canonical(path, ignored);
  const bool is_installed = is_tool_folder(real);
  // A revision hides an environment that git does not ignore.
  if (is_installed && is_within(real, root_.native())) mirror_.show(real);
  if (!twin_root_.empty() && !is_installed && is_within(real, twin_root_.native()) &&
      !is_within(real, root_.native())) {
    path = root_.native() + real.substr(twin_root_.native().size());
  }
  const std::optional<std::string> copy =
      is_installed ? std::nullopt : mirror_.provide(path, Access::kRead, /*follows_link=*/true);
  const fs::path packages = fs::path(copy.value_or(path)) / kPackages;
  bool has_links = false;
  for (const fs::path& package : sorted_entries(packages)) {
    if (!include_package(mirror_.original(package.native())) || copy) continue;
    // What is installed is a link into the tree.
    mirror_.make_folder(real);
    mirror_.include(fs::path(real) / kPackages);
    has_links = true;
  }
  if (!has_links) return copy.value_or(folder);
  mirror_.provide(mirror_.mirrored(real).native(), Access::kList, /*follows_link=*/true);
  return mirror_.mirrored(real);
}

// The compiler finds a module from the real path of its `__init__.py`, so that must be a copy.
bool ScratchCopy::include_package(const fs::path& package) {
  const std::optional<std::string> init =
      mirror_.provide((package / "__init__.py").native(), Access::kWrite, /*follows_link=*/true);
  if (init) mirror_.include(fs::path(*init).parent_path().parent_path().parent_path());
  return init.has_value();
}

std::string ScratchCopy::unmirrored(std::string_view text) const {
  return absl::StrReplaceAll({text.data(), text.size()}, {{mirror_.prefix(), ""}});
}

fs::path ScratchCopy::work_in(const fs::path& original_folder) {
  working_folder_ = mirror_.mirrored(original_folder);
  mirror_.provide(working_folder_.native(), Access::kList, /*follows_link=*/true);
  mirror_.provide((working_folder_ / kPasswordFile).native(), Access::kWrite,
                  /*follows_link=*/true);
  first_passwords_ = passwords();
  return working_folder_;
}

Passwords read_passwords(const fs::path& folder) {
  Passwords found;
  std::ifstream file(folder / kPasswordFile);
  for (std::string line; std::getline(file, line);) {
    if (const size_t equals = line.find('='); equals != std::string::npos) {
      found[std::string(absl::StripAsciiWhitespace(line.substr(0, equals)))] =
          std::string(absl::StripAsciiWhitespace(line.substr(equals + 1)));
    }
  }
  return found;
}

Passwords ScratchCopy::new_passwords() const {
  Passwords found = passwords();
  std::erase_if(found, [&](const auto& entry) { return first_passwords_.contains(entry.first); });
  return found;
}

void ScratchCopy::add_passwords(const Passwords& passwords) {
  if (passwords.empty()) return;
  const fs::path file = fs::weakly_canonical(working_folder_ / kPasswordFile);
  std::string text = read_bytes(file).value_or("");
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  for (const auto& [id, password] : passwords) text.append(id).append("=").append(password) += '\n';
  fs::create_directories(file.parent_path());
  write_text(file, text);
}

void ScratchCopy::hand_over_to_python() {
  std::vector<std::string> folders = mirror_.included();
  folders.insert(folders.begin(), mirror_.original((project_ / "data").native()));
  mirror_.copy(std::move(folders), kForPython);
  mirror_.save();
}

Child ScratchCopy::python_child(std::vector<std::string> words) {
  hand_over_to_python();
  Child child{.words = std::move(words), .folder = project_};
  child.variables["PYTHONHASHSEED"] = "0";  // Two compiles must list a set alike.
  // Some imports come before the copy is entered.
  child.variables["PYTHONDONTWRITEBYTECODE"] = "1";
  if (const std::string given = environment_variable("PYTHONPATH"); !given.empty()) {
    std::vector<std::string> folders = absl::StrSplit(given, ':');
    for (std::string& folder : folders) folder = start_ / folder;
    child.variables["PYTHONPATH"] = absl::StrJoin(folders, ":");
  }
  return child;
}

void ScratchCopy::prepare_for_program() {
  if (!fs::create_directory(folder_ / "prepared")) return;
  mirror_.copy(mirror_.included(), kForProgram);
  mirror_.copy({root_}, kAroundProgram);
}

}  // namespace floe

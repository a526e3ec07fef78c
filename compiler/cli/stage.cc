#include "compiler/cli/stage.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <fstream>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/cli/child_process.h"
#include "compiler/cli/exit_status.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/project.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

// Links whatever the stage lacks of it.
void borrow(const fs::path& original, const fs::path& stage) {
  const fs::path copy = staged(original, stage);
  const fs::file_status status = fs::symlink_status(copy);
  if (!fs::exists(status)) {
    fs::create_symlink(original, copy);
  } else if (fs::is_directory(status)) {
    for (const fs::path& entry : sorted_entries(original)) borrow(entry, stage);
  }
}

// Links the entries of the folders that lead to `folder`.
void borrow_surroundings(fs::path folder, const fs::path& stage) {
  while (folder != folder.root_path()) {
    const fs::path inner = std::exchange(folder, folder.parent_path());
    for (const fs::path& entry : sorted_entries(folder)) {
      if (entry != inner) borrow(entry, stage);
    }
  }
}

// Copies whatever the stage lacks of it. A pipe or a broken link is only linked.
void copy_tree(const fs::path& original, const fs::path& stage) {
  const fs::path copy = staged(original, stage);
  if (fs::is_symlink(copy)) fs::remove(copy);
  std::error_code broken;
  if (is_folder(original)) {
    fs::create_directory(copy);
    for (const fs::path& entry : sorted_entries(original)) copy_tree(entry, stage);
  } else if (fs::is_regular_file(original, broken)) {
    fs::copy_file(original, copy, fs::copy_options::skip_existing);
  } else if (fs::is_symlink(original) || is_present(original)) {
    borrow(original, stage);
  }
}

bool is_worth_copying(const fs::path& original) {
  constexpr uintmax_t kLargestFile = 16 << 20;
  const fs::file_status status = fs::symlink_status(original);
  if (fs::is_regular_file(status)) return fs::file_size(original) <= kLargestFile;
  return fs::is_directory(status) && original.filename() != ".git" &&
         !is_present(original / "pyvenv.cfg") && !is_present(original / "conda-meta");
}

// A `modulepath` may name the repository's folders by their absolute paths.
void move_paths(const fs::path& manifest, const fs::path& repository, const fs::path& stage) {
  const std::string text =
      absl::StrReplaceAll(read_bytes(manifest).value_or(""),
                          {{repository.native() + "/", staged(repository, stage).native() + "/"}});
  fs::remove(manifest);  // It may be a link.
  std::ofstream(manifest) << text;
}

// With an index of its own, git changes nothing in the repository.
std::string git(const fs::path& folder, std::vector<std::string> words,
                const fs::path& index = {}) {
  const std::string command = words.front();
  words.insert(words.begin(), {"git", "-c", "core.splitIndex=false"});
  Child child{.words = std::move(words), .folder = folder, .keeps_errors_apart = true};
  if (!index.empty()) child.variables["GIT_INDEX_FILE"] = index;
  ChildResult result = run_child(child);
  if (!result.succeeded())
    throw CommandError("`git " + command + "` failed in `" + folder.string() + "`");
  return std::move(result.output);
}

std::vector<std::string> records(const std::string& output) {
  return absl::StrSplit(output, absl::ByChar('\0'), absl::SkipEmpty());
}

void check_out(const fs::path& repository, const std::string& tree, const fs::path& stage) {
  const fs::path index = stage.parent_path() / "index";
  fs::remove(index);
  git(repository, {"read-tree", tree}, index);
  git(repository,
      {"checkout-index", "--all", "--prefix=" + (staged(repository, stage) / "").string()}, index);
  // Each is `MODE ID STAGE<tab>PATH`.
  for (const std::string& entry : records(git(repository, {"ls-files", "--stage", "-z"}, index))) {
    constexpr std::string_view kSubmodule = "160000 ";
    if (!entry.starts_with(kSubmodule)) continue;
    const fs::path inner = repository / entry.substr(entry.find('\t') + 1);
    const size_t size = entry.find(' ', kSubmodule.size()) - kSubmodule.size();
    if (is_present(inner / ".git")) check_out(inner, entry.substr(kSubmodule.size(), size), stage);
  }
}

void borrow_ignored(const fs::path& repository, const fs::path& stage) {
  for (std::string& name : records(git(repository, {"ls-files", "-z", "--others", "--ignored",
                                                    "--exclude-standard", "--directory"}))) {
    if (name.ends_with('/')) name.pop_back();
    const fs::path original = repository / name;
    const fs::path folder = staged(original, stage).parent_path();
    // Through a link, the new one would end up in the working tree.
    if (original.filename() == "__pycache__" || fs::weakly_canonical(folder) != folder ||
        (fs::exists(folder) && !fs::is_directory(folder))) {
      continue;
    }
    fs::create_directories(folder);
    borrow(original, stage);
  }
}

}  // namespace

fs::path staged(const fs::path& original, const fs::path& stage) {
  return stage / original.relative_path();
}

void detach(const fs::path& original, const fs::path& stage) {
  const fs::path copy = staged(original, stage);
  if (fs::is_symlink(copy)) {
    if (fs::read_symlink(copy) != original || !is_worth_copying(original)) return;
    fs::remove(copy);
    if (!is_folder(original)) {
      fs::copy_file(original, copy);
      return fs::last_write_time(copy, fs::last_write_time(original));  // Python's caches hold.
    }
    fs::create_directory(copy);
    borrow(original, stage);
  }
  for (const fs::path& entry : sorted_entries(copy)) detach(original / entry.filename(), stage);
}

fs::path stage_folder(const fs::path& project, const fs::path& stage) {
  fs::create_directories(staged(project, stage));
  copy_tree(project / "data", stage);
  borrow(project, stage);
  borrow_surroundings(project, stage);
  return staged(project, stage);
}

std::optional<std::string> find_revision(const fs::path& folder, const std::string& name) {
  const ChildResult result = run_child(
      {{"git", "rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{tree}"}, folder});
  if (!result.succeeded()) return std::nullopt;
  // A warning may come first.
  const std::vector<std::string> lines = absl::StrSplit(result.output, '\n', absl::SkipEmpty());
  return lines.back();
}

fs::path stage_revision(const fs::path& project, const std::string& tree, const fs::path& stage) {
  std::string top = git(project, {"rev-parse", "--show-toplevel"});
  top.pop_back();
  const fs::path repository = fs::canonical(top);
  check_out(repository, tree, stage);
  const fs::path copy = staged(project, stage);
  if (!is_present(copy / kProjectFile) || fs::canonical(copy) != copy) {
    throw CommandError("that revision has no project in `" + project.string() + "`");
  }
  copy_tree(project / "data", stage);
  borrow_ignored(repository, stage);
  borrow_surroundings(repository, stage);
  move_paths(copy / kProjectFile, repository, stage);
  return copy;
}

}  // namespace floe

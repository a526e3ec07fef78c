#include "compiler/scratch_copy/mirror.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <deque>
#include <system_error>
#include <utility>

#include "compiler/scratch_copy/records.h"
#include "compiler/system/descriptor.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using Entries = std::vector<FolderEntry>;

// A folder with more entries is crowded.
constexpr size_t kMostEntries = 100;
constexpr int kMostLinks = 40;  // As in Linux.
constexpr std::array kEnvironmentMarks = {"pyvenv.cfg", "conda-meta"};
constexpr uintmax_t kLargestScannedFile = 1 << 20;
constexpr Mirror::Budget kNoLimit = {INT64_MAX, INT64_MAX};
// A partial folder has the sticky bit, which means nothing else in a folder of one user.
constexpr mode_t kWholeMode = S_IRWXU;
constexpr mode_t kPartialMode = S_IRWXU | S_ISVTX;

// Within this file the root folder is the empty text, so that an entry is `folder + '/' + name`.
std::string without_last_slash(std::string path) {
  if (path.ends_with('/')) path.pop_back();
  return path;
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

Entries entries_of(const std::string& folder) {
  return list_folder(folder + '/').value_or(Entries());
}

// Empty if it is no link.
std::string link_target(const std::string& path) {
  std::array<char, PATH_MAX> target;  // NOLINT(*-member-init): readlink() fills it.
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

void require(bool has_succeeded, const std::string& path) {
  if (!has_succeeded) {
    throw fs::filesystem_error("cannot make a scratch copy", path,
                               std::error_code(errno, std::system_category()));
  }
}

// A plugin's worker process may have made the same entry a moment ago.
void require_made(int result, const std::string& path) {
  require(result == 0 || errno == EEXIST, path);
}

// Their links and files stand for the state of a process, and not for a place.
bool is_kernel_folder(std::string_view path) { return path == "/proc" || path == "/sys"; }

// The compiler only reads a model's files, and a module may have thousands.
bool is_model_folder(const std::string& folder) {
  return folder.ends_with("/model") && type_of(folder + "/_init.cf") != FileType::kAbsent;
}

// Such a file can be read through a borrowed folder, however many lie beside it.
bool is_name_of_file(const std::string& folder, const std::string& name_and_slash) {
  return name_and_slash.find('/') + 1 == name_and_slash.size() &&
         type_of(folder + '/' + without_last_slash(name_and_slash)) == FileType::kFile;
}

bool has_name_of_tool(std::string_view folder) {
  return folder.ends_with("/.git") || folder.ends_with("/site-packages") ||
         folder.ends_with("/dist-packages");
}

bool is_environment_mark(const FolderEntry& entry) {
  return std::ranges::count(kEnvironmentMarks, entry.name) != 0;
}

}  // namespace

bool is_tool_folder(const std::string& folder) {
  return has_name_of_tool(folder) || std::ranges::any_of(kEnvironmentMarks, [&](const char* mark) {
           return type_of(folder + '/' + mark) != FileType::kAbsent;
         });
}

Mirror::Mirror(const fs::path& folder, const fs::path& tree)
    : folder_(folder),
      prefix_(folder / "files"),
      tree_(without_last_slash(tree)),
      included_(read_records(folder / "included")),
      differs_(type_of(folder / "differs") != FileType::kAbsent) {
  for (std::string& path : read_records(folder / "hidden")) hidden_.insert(std::move(path));
  if (state("") == State::kAbsent) open_folder("");
  make_folder(tree_);
}

void Mirror::save() const {
  write_records(fs::path(folder_) / "included", included_);
  if (differs_) write_records(fs::path(folder_) / "differs", {});
  write_records(fs::path(folder_) / "hidden", {hidden_.begin(), hidden_.end()});
}

fs::path Mirror::mirrored(const fs::path& path) const { return prefix_ + original(path.native()); }

std::string Mirror::original(std::string_view mirrored_path) const {
  return std::string(mirrored_path.substr(is_within(mirrored_path, prefix_) ? prefix_.size() : 0));
}

Mirror::State Mirror::state(const std::string& path) const {
  struct stat status{};
  if (lstat((prefix_ + path).c_str(), &status) != 0) return State::kAbsent;
  if (S_ISLNK(status.st_mode)) {
    return link_target(prefix_ + path) == path ? State::kBorrowed : State::kLink;
  }
  if (!S_ISDIR(status.st_mode)) return State::kFile;
  return (status.st_mode & S_ISVTX) != 0 ? State::kPartial : State::kFolder;
}

bool Mirror::is_included(std::string_view path) const {
  return std::ranges::any_of(included_,
                             [&](const std::string& folder) { return is_within(path, folder); });
}

Mirror::State Mirror::fetch(const std::string& path) {
  const State found = state(path);
  if (found != State::kAbsent || state(parent_of(path)) != State::kPartial) return found;
  if (!hidden_.contains(path)) borrow(path, type_of(path));
  return state(path);
}

void Mirror::borrow(const std::string& path, FileType type) {
  if (type == FileType::kAbsent || path == parent_of(folder_)) return;
  std::string target = path;
  if (type == FileType::kLink) {
    target = link_target(path);
    if (target.starts_with('/')) target.insert(0, prefix_);
  }
  require_made(symlink(target.c_str(), (prefix_ + path).c_str()), path);
}

void Mirror::open_folder(const std::string& path) {
  unlink((prefix_ + path).c_str());
  require_made(mkdir((prefix_ + path).c_str(), kPartialMode), path);
  fill(path, is_included(path) ? SIZE_MAX : kMostEntries);
}

void Mirror::fill(const std::string& folder, size_t most_entries) {
  const std::optional<Entries> entries = list_folder(folder + '/', most_entries);
  if (!entries) return;
  for (const auto& [name, type] : *entries) {
    const std::string path = absl::StrCat(folder, "/", name);
    if (!hidden_.contains(path)) borrow(path, type);
  }
  chmod((prefix_ + folder).c_str(), kWholeMode);
}

bool Mirror::open_whole(const std::string& path) {
  if (state(path) == State::kBorrowed && type_of(path) == FileType::kFolder &&
      !is_kernel_folder(path) && !is_tool_folder(path)) {
    open_folder(path);
  }
  if (state(path) == State::kPartial) fill(path);
  return state(path) == State::kFolder;
}

// With its time, so that Python's bytecode and inmanta-core's cache still hold. What goes through
// write_all() is not taken for an effect of the plugin that is running.
void Mirror::copy_file(const std::string& path) {
  const std::string draft = folder_ + "/draft-" + std::to_string(getpid());
  const Descriptor source(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  require(source && fstat(source.get(), &status) == 0, path);
  const Descriptor target(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU));
  std::array<char, 1 << 16> block;  // NOLINT(*-member-init): read() fills it.
  for (ssize_t size = 0; (size = read(source.get(), block.data(), block.size())) != 0;) {
    require(size > 0 && write_all(target.get(), {block.data(), static_cast<size_t>(size)}), path);
  }
  const std::array times = {status.st_atim, status.st_mtim};
  require(fchmod(target.get(), status.st_mode & ACCESSPERMS) == 0 &&
              futimens(target.get(), times.data()) == 0 &&
              rename(draft.c_str(), (prefix_ + path).c_str()) == 0,
          path);
}

std::string Mirror::outside_link_target(const std::string& path, bool is_passed) {
  if (plain_folders_.contains(path)) return "";
  std::string target = link_target(path);
  if (is_passed && target.empty() && errno == EINVAL) plain_folders_.insert(path);
  return target;
}

// Goes along a path as the kernel would, and opens each borrowed folder that it goes through.
Mirror::Destination Mirror::follow(std::string_view path, bool follows_last, bool only_reads) {
  Destination at{};
  std::string rest;
  const auto go_on_with = [&](std::string_view next) {
    if (next.starts_with('/')) {
      at.path.clear();
      at.is_mirrored = is_within(next, prefix_);
      at.has_entered |= !at.is_mirrored && tree_.empty();
      next.remove_prefix(at.is_mirrored ? prefix_.size() : 0);
      at.is_mirrored |= tree_.empty();
    }
    rest.insert(0, std::string(next) + '/');
  };
  go_on_with(path);
  std::string tool_folder;  // Through which the path has left the mirror.
  for (int links = 0; !rest.empty() && links <= kMostLinks;) {
    const std::string name = rest.substr(0, rest.find('/'));
    rest.erase(0, rest.find_first_not_of('/', name.size()));
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      at.is_mirrored |= !tool_folder.empty() && at.path == tool_folder;
      at.path = parent_of(at.path);
      continue;
    }
    at.path += '/' + name;
    if (is_kernel_folder(at.path) || at.path == parent_of(folder_)) return {at.path, false, false};
    if (!at.is_mirrored && at.path == tree_) at.is_mirrored = at.has_entered = true;
    const State found = at.is_mirrored ? fetch(at.path) : State::kLink;
    if (found == State::kBorrowed && !rest.empty() && type_of(at.path) == FileType::kFolder) {
      at.is_mirrored = !is_tool_folder(at.path);
      if (!at.is_mirrored) {
        tool_folder = at.path;
      } else if (only_reads && is_name_of_file(at.path, rest)) {
        at.path += '/' + without_last_slash(std::exchange(rest, {}));
      } else {
        open_folder(at.path);
      }
    } else if (found == State::kLink && (follows_last || !rest.empty())) {
      const std::string target = at.is_mirrored ? link_target(prefix_ + at.path)
                                                : outside_link_target(at.path, !rest.empty());
      if (target.empty()) continue;
      at.path = parent_of(at.path);
      go_on_with(target);
      ++links;
    }
  }
  return at;
}

std::optional<std::string> Mirror::provide(std::string_view path, Access access,
                                           bool follows_link) {
  const auto [end, is_mirrored, has_entered] = follow(path, follows_link, access == Access::kRead);
  if (!is_mirrored) return std::nullopt;
  const bool is_borrowed = state(end) == State::kBorrowed;
  if (access == Access::kRead) {
    // The program must not take a borrowed entry for a link.
    if (is_borrowed && !follows_link && !open_whole(end)) return end;
  } else if (access == Access::kList || access == Access::kScan) {
    if (open_whole(end) && access == Access::kScan) copy_children(end);
  } else {
    // A partial folder would get back an entry that is removed.
    if (type_of(end) != FileType::kAbsent) open_whole(parent_of(end));
    if (is_borrowed && type_of(end) == FileType::kFile) copy_file(end);
    if (open_whole(end) && access == Access::kMove) copy({end}, kNoLimit);
  }
  return has_entered ? std::optional(prefix_ + end) : std::nullopt;
}

void Mirror::copy_children(const std::string& folder) {
  for (const auto& [name, type] : entries_of(prefix_ + folder)) {
    const std::string path = absl::StrCat(folder, "/", name);
    if (type != FileType::kLink || open_whole(path) || state(path) != State::kBorrowed) continue;
    std::error_code no_file;
    if (fs::file_size(path, no_file) <= kLargestScannedFile && access(path.c_str(), R_OK) == 0) {
      copy_file(path);
    }
  }
}

fs::path Mirror::include(const fs::path& folder) {
  const Destination destination = follow(mirrored(folder).native(), /*follows_last=*/true);
  const std::string& path = destination.path;
  if (!destination.is_mirrored) return folder;
  if (is_included(path) || !open_whole(path)) return prefix_ + path;
  included_.push_back(path);
  std::vector<std::string> links;
  find_links(path, /*is_borrowed=*/false, links);
  for (const std::string& link : links) {
    // Only the tree is searched further, as a link may lead to a whole disk.
    const Destination target = follow(prefix_ + link, /*follows_last=*/true);
    if (!target.is_mirrored) continue;
    if (is_within(target.path, tree_)) {
      include(target.path);
    } else if (state(target.path) == State::kPartial) {
      fill(target.path);
    }
  }
  return prefix_ + path;
}

void Mirror::find_links(const std::string& folder, bool is_borrowed,
                        std::vector<std::string>& links) {
  if (!is_borrowed && state(folder) == State::kPartial) fill(folder);
  // A link that is only read may lead to the original, as long as that is the same.
  if (is_borrowed && (has_name_of_tool(folder) || (!differs_ && is_model_folder(folder)))) return;
  const Entries entries = entries_of(is_borrowed ? folder : prefix_ + folder);
  if (is_borrowed && std::ranges::any_of(entries, is_environment_mark)) return;
  for (auto [name, type] : entries) {
    if (type == FileType::kFile) continue;
    const std::string path = absl::StrCat(folder, "/", name);
    const bool is_original = is_borrowed || state(path) == State::kBorrowed;
    if (is_original && !is_borrowed) type = type_of(path);
    if (type == FileType::kLink) links.push_back(path);
    if (type == FileType::kFolder && path != parent_of(folder_) && !is_kernel_folder(path)) {
      find_links(path, is_original, links);
    }
  }
}

void Mirror::copy(std::vector<std::string> folders, Budget budget) {
  const bool is_whole = budget.entries == kNoLimit.entries;
  std::set<std::string> seen;
  for (std::deque pending(folders.begin(), folders.end()); !pending.empty() && budget.entries > 0;
       pending.pop_front()) {
    const auto [path, is_mirrored, has_entered] = follow(prefix_ + pending.front(), !is_whole);
    if (!is_mirrored || !seen.insert(path).second || (!is_whole && is_model_folder(path))) continue;
    if (state(path) == State::kBorrowed && type_of(path) == FileType::kFile) {
      const auto size = static_cast<int64_t>(fs::file_size(path));
      if (size > budget.bytes || access(path.c_str(), R_OK) != 0) continue;
      copy_file(path);
      budget = {budget.entries - 1, budget.bytes - size};
    } else if (const size_t room = budget.entries;
               (is_whole || list_folder(prefix_ + path, room)) && open_whole(path)) {
      --budget.entries;
      for (const FolderEntry& entry : entries_of(prefix_ + path)) {
        pending.push_back(path + '/' + entry.name);
      }
    }
  }
}

void Mirror::make_folder(const std::string& path) {
  if (path.empty()) return;
  make_folder(parent_of(path));
  const State found = fetch(path);
  if (found == State::kBorrowed && type_of(path) == FileType::kFolder) return open_folder(path);
  if (found == State::kFolder || found == State::kPartial) return;
  unlink((prefix_ + path).c_str());
  require_made(mkdir((prefix_ + path).c_str(), kWholeMode), path);
}

void Mirror::hide(const std::string& path) {
  differs_ = true;
  for (std::string folder = path; !folder.empty(); folder = parent_of(folder)) {
    if (hidden_.contains(folder) && state(folder) == State::kAbsent) return;
  }
  make_folder(parent_of(path));
  hidden_.insert(path);
  fs::remove_all(prefix_ + path);
  // git keeps no empty folder.
  const std::string folder = parent_of(path);
  if (folder != tree_ && state(folder) == State::kFolder && fs::is_empty(prefix_ + folder)) {
    hide(folder);
  }
}

void Mirror::show(const std::string& path) {
  if (type_of(prefix_ + path) != FileType::kAbsent) return;
  make_folder(parent_of(path));
  borrow(path, type_of(path));
}

void Mirror::merge(const fs::path& source, const std::string& folder) {
  differs_ = true;
  make_folder(folder);
  for (const auto& [name, type] : entries_of(source)) {
    const std::string path = absl::StrCat(folder, "/", name);
    if (type == FileType::kFolder) {
      merge(source / name, path);
      continue;
    }
    fs::remove_all(prefix_ + path);
    if (const std::string target = link_target(source / name); target.starts_with('/')) {
      fs::create_symlink(prefix_ + target, prefix_ + path);
    } else {
      fs::rename(source / name, prefix_ + path);
    }
  }
}

}  // namespace floe

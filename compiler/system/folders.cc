#include "compiler/system/folders.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <memory>
#include <set>
#include <system_error>

namespace floe {
namespace {

namespace fs = std::filesystem;

FileType type_of_mode(mode_t mode) {
  if (S_ISREG(mode)) return FileType::kFile;
  if (S_ISDIR(mode)) return FileType::kFolder;
  return S_ISLNK(mode) ? FileType::kLink : FileType::kSpecial;
}

// `seen` ends a loop of links.
bool are_same(const fs::path& left, const fs::path& right, std::set<fs::path>& seen) {
  std::error_code ignored;
  const fs::file_type type = fs::status(left, ignored).type();
  if (type != fs::status(right, ignored).type()) return false;
  if (fs::equivalent(left, right, ignored)) return true;
  if (type == fs::file_type::regular) {
    using Bytes = std::istreambuf_iterator<char>;
    std::ifstream first(left);
    std::ifstream second(right);
    return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
  }
  if (type != fs::file_type::directory || !seen.insert(fs::canonical(left)).second) return true;
  std::set<std::string> names;
  for (const fs::path& folder : {left, right}) {
    for (const FolderEntry& entry : list_folder(folder).value_or(std::vector<FolderEntry>())) {
      if (entry.name != "__pycache__") names.insert(entry.name);
    }
  }
  return std::ranges::all_of(
      names, [&](const std::string& name) { return are_same(left / name, right / name, seen); });
}

}  // namespace

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

FileType type_of(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? type_of_mode(status.st_mode) : FileType::kAbsent;
}

std::optional<std::vector<FolderEntry>> list_folder(const std::string& folder, size_t most) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  if (stream == nullptr) return std::nullopt;
  std::vector<FolderEntry> entries;
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (entries.size() == most) return std::nullopt;
    entries.push_back({std::string(name), entry->d_type == DT_UNKNOWN
                                              ? type_of(folder + '/' + entry->d_name)
                                              : type_of_mode(DTTOIF(entry->d_type))});
  }
  return entries;
}

bool have_same_contents(const fs::path& left, const fs::path& right) {
  std::set<fs::path> seen;
  return are_same(left, right, seen);
}

}  // namespace floe

#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/system/folders.h"

namespace floe {

// A copy of the whole file system that is made only as far as it is used. It needs no privilege.
//
// Each file lies in the mirror at its own absolute path, so relative paths hold. An entry there is
// either *borrowed*, as a link to its original, or the mirror's own. An original link is always
// copied, and leads into the mirror. A crowded folder may be *partial*: it lacks the entries that
// nobody has asked for. All of that is on the disk, so another process can go on with a mirror.
//
// Paths are absolute, and those of originals unless a name says otherwise. Any call may throw
// std::filesystem::filesystem_error.
class Mirror {
 public:
  // What a program is about to do with a path.
  enum class Access : uint8_t {
    kRead,
    kList,  // It reads the names in a folder, or enters the folder.
    kScan,  // It reads their types too, which a borrowed entry would misstate.
    kWrite,
    kMove,
  };

  // How much may still be copied.
  struct Budget {
    int64_t entries;
    int64_t bytes;
  };

  // The mirror keeps its files in `folder`. A path that leads to `tree`, from wherever, goes on in
  // the mirror. Both are canonical.
  Mirror(const std::filesystem::path& folder, const std::filesystem::path& tree);

  // What stands before each original's path.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] std::filesystem::path mirrored(const std::filesystem::path& path) const;
  // Any other path is returned as it is.
  [[nodiscard]] std::string original(std::string_view mirrored_path) const;

  // Prepares the mirror for one use of a path, in the mirror or not. Returns the path to use in its
  // place, unless it will do as it is.
  std::optional<std::string> provide(std::string_view path, Access access, bool follows_link);

  // Makes all in a folder right for a program that never calls provide(), as long as it only reads.
  // Returns where the folder is in the mirror, with no link on the way.
  std::filesystem::path include(const std::filesystem::path& folder);
  [[nodiscard]] const std::vector<std::string>& included() const { return included_; }
  // The same for a program that writes too, as far as the budget goes. What is nearest comes first.
  void copy(std::vector<std::string> folders, Budget budget);

  // These make the mirror differ from the original. Their paths have no link on the way.
  void make_folder(const std::string& path);  // Makes it no link, and keeps what it holds.
  void hide(const std::string& path);
  void show(const std::string& path);  // Even if its folder is hidden.
  // Moves all in `source` into `folder`, in place of what has the same names.
  void merge(const std::filesystem::path& source, const std::string& folder);

  // For the next Mirror of this folder.
  void save() const;

 private:
  enum class State : uint8_t { kAbsent, kBorrowed, kLink, kFile, kFolder, kPartial };
  struct Destination {
    std::string path;
    bool is_mirrored;
    bool has_entered;  // It began outside the mirror, or left it on the way.
  };

  Destination follow(std::string_view path, bool follows_last, bool only_reads = false);
  // Empty unless the original is a link. A folder that a path goes through is asked about once.
  std::string outside_link_target(const std::string& path, bool is_passed);
  [[nodiscard]] State state(const std::string& path) const;
  [[nodiscard]] bool is_included(std::string_view path) const;
  // As state(), after a partial folder has got the entry.
  State fetch(const std::string& path);
  void borrow(const std::string& path, FileType type);
  // These replace a borrowed entry.
  void open_folder(const std::string& path);
  void copy_file(const std::string& path);
  // True if the entry is a whole folder of the mirror's own afterwards.
  bool open_whole(const std::string& path);
  void fill(const std::string& folder, size_t most_entries = SIZE_MAX);
  void copy_children(const std::string& folder);
  void find_links(const std::string& folder, bool is_borrowed, std::vector<std::string>& links);

  std::string folder_;
  std::string prefix_;
  std::string tree_;
  std::set<std::string> hidden_;
  std::vector<std::string> included_;
  bool differs_;                         // From the original, before any program has written to it.
  std::set<std::string> plain_folders_;  // Outside the mirror, and no links.
};

// Whether a folder is git's own, or a Python environment. No mirror copies those.
bool is_tool_folder(const std::string& folder);

}  // namespace floe

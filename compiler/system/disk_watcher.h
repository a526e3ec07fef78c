#pragma once

#include <sys/inotify.h>

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "compiler/system/descriptor.h"

namespace floe {

// Hears of files that are saved, renamed or removed. It watches folders, because many editors save
// by putting a new file in the place of the old one. It leaves out hidden files, editors' backups,
// caches and Python environments. Any call may throw CommandError, if the system has no room.
class DiskWatcher {
 public:
  DiskWatcher();

  // A file, or a folder with all that is in it and all that its links lead to. The path need not
  // exist, and may be removed and come back, with any of the folders above it.
  void watch(const std::filesystem::path& path);

  // What has changed since the last call, without symbolic links in its folders. A file that came
  // and went in that time is left out.
  std::vector<std::filesystem::path> take_changes();
  // Returns once there may be a change.
  void wait();
  // It can be read once there may be a change.
  [[nodiscard]] int descriptor() const { return events_.get(); }

 private:
  struct Folder {
    std::filesystem::path path;
    bool is_whole = false;  // If not, it only lies on the way to a root.
  };

  void watch_root(const std::filesystem::path& root, bool is_change);
  void watch_tree(const std::filesystem::path& top, bool is_change);
  Folder* add_watch(const std::filesystem::path& folder);
  void handle(const inotify_event& event);

  Descriptor events_;
  std::map<int, Folder> folders_;  // By watch.
  std::set<std::filesystem::path> roots_;
  // By each folder or link on their way.
  std::map<std::filesystem::path, std::set<std::filesystem::path>> roots_behind_;
  std::map<std::filesystem::path, bool> is_new_by_change_;
};

}  // namespace floe

#pragma once

#include <filesystem>
#include <map>

#include "compiler/daemon/descriptor.h"

namespace floe {

// Hears of files that are saved, renamed or removed. It watches folders, because many editors save
// by putting a new file in the place of the old one.
class SavedFiles {
 public:
  // These throw a CommandError if the system has no room for them.
  SavedFiles();
  // With the folders in it, but for hidden ones, caches and Python environments.
  void watch(const std::filesystem::path& folder);

  // Returns once something is saved and all has been quiet for a moment. Of what was saved since
  // the last call only source files count, as the compile may have written the others.
  void wait();

 private:
  bool watch_one(const std::filesystem::path& folder);
  bool read_events(bool only_sources);

  daemon::Descriptor events_;
  std::map<int, std::filesystem::path> folders_;  // By watch.
};

}  // namespace floe

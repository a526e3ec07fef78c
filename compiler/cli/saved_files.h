#pragma once

#include <cstddef>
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
  // With the folders in it, but for hidden ones, caches and Python environments. Gives whether
  // those that are new hold a source file.
  bool watch(const std::filesystem::path& folder);

  // Of what was saved so far only source files count, as the compile may have written the others.
  // Nor does a source count if it holds what it did when it was last saved during a compile.
  void note_end_of_compile();
  // Returns once something is saved and all has been quiet for a moment.
  void wait();

 private:
  bool watch_one(const std::filesystem::path& folder);
  void read_events(bool only_sources);
  bool has_new_content(const std::filesystem::path& file);

  bool has_changed_ = false;
  Descriptor events_;
  std::map<int, std::filesystem::path> folders_;  // By watch.
  std::map<std::filesystem::path, size_t> hashes_;
};

}  // namespace floe

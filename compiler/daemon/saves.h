#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "compiler/system/descriptor.h"
#include "compiler/system/disk_watcher.h"

namespace floe {

// Tells a user's saves from what a compile writes itself, which must not start the next compile.
// Python lists what it has written in a file that FLOE_WRITTEN_FILES names: see written_files.py.
class Saves {
 public:
  // `outputs` are the files that floe writes. It sets the variable for the compiles to come.
  explicit Saves(const std::vector<std::filesystem::path>& outputs);

  void watch(const std::filesystem::path& path) { disk_.watch(path); }
  // Call it as each compile ends.
  void note_end_of_compile();
  // Returns once something is saved and all has been quiet for a moment.
  void wait();

 private:
  std::set<std::filesystem::path> take_written();

  DiskWatcher disk_;
  std::set<std::filesystem::path> outputs_;
  Descriptor written_list_;
  std::map<std::filesystem::path, size_t> hashes_;  // Of what changed in the last compile.
  int compiles_in_a_row_ = 0;                       // That only files other than sources started.
  bool has_save_ = false;
};

}  // namespace floe

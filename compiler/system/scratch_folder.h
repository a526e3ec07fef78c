#pragma once

#include <filesystem>

#include "compiler/system/signal_cleanup.h"

namespace floe {

// A new folder that only this user can open. It is removed with all in it, after Ctrl-C too.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  // Canonical.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  SignalCleanup cleanup_;
};

}  // namespace floe
